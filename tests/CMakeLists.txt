# Tests lie in a folder for each subject. Each test_*.c is one Check program, and may call the
# library's internals.
# A test that needs special options, or is not a Check program, has a NAME.cmake beside it.

pkg_check_modules(check REQUIRED QUIET IMPORTED_TARGET check)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_compile_options(test_support PRIVATE -ffunction-sections)
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC clview_internal PkgConfig::check ${CMAKE_DL_LIBS})

file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
file(GLOB special_tests CONFIGURE_DEPENDS *.cmake)
if(WIN32)
    # These need no device, and nothing of Linux's such as fork.
    set(portable choice containers footprints fusion large_graphs maps npy_header os pair_order)
    list(JOIN portable | portable)
    list(FILTER test_sources INCLUDE REGEX "/test_host_(${portable})\\.c$")
    set(special_tests os.cmake)
    # Check's header holds formats to Microsoft's old dialect, which lacks %zu.
    target_compile_options(test_support PUBLIC -Wno-format)
endif()

foreach(source IN LISTS test_sources)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE test_support)
    clview_register_test(${name})
endforeach()

foreach(script IN LISTS special_tests)
    include("${script}")
endforeach()
