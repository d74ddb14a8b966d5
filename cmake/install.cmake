include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clview")

install(TARGETS clview EXPORT clviewTargets)
install(TARGETS clview_static EXPORT clviewStaticTargets)
install(EXPORT clviewTargets NAMESPACE clview:: DESTINATION "${package_dir}")
install(EXPORT clviewStaticTargets NAMESPACE clview:: DESTINATION "${package_dir}")
install(DIRECTORY include/clview TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)

if(TARGET clview_tool)
    file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_target_properties(clview_tool PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
    install(TARGETS clview_tool)
endif()

write_basic_package_version_file("${generated}/clviewConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
install(FILES cmake/clviewConfig.cmake cmake/dependencies.cmake "${generated}/clviewConfigVersion.cmake"
    DESTINATION "${package_dir}")

# Paths are relative to the .pc file, so `cmake --install --prefix` and moved trees both work.
file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/clview.pc.in "${generated}/clview.pc" @ONLY)
install(FILES "${generated}/clview.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
