# The library is compiled once, into clview_objects, and linked three ways:
#   clview           shared, exporting only clv_*
#   clview_static    static, with every other symbol made local
#   clview_internal  an archive with all symbols reachable, for tests

set(generated "${PROJECT_BINARY_DIR}/generated")

# cl_kernels/NAME.cl becomes the string cl_NAME, declared in cl_kernels.h.
file(GLOB kernel_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/cl_kernels/*.cl")
set(kernel_sources "")
set(kernel_declarations "")
foreach(kernel IN LISTS kernel_files)
    get_filename_component(name "${kernel}" NAME_WE)
    add_custom_command(
        OUTPUT "${generated}/cl_${name}.c"
        COMMAND "${CMAKE_COMMAND}" "-DINPUT=${kernel}" "-DOUTPUT=${generated}/cl_${name}.c"
                "-DSYMBOL=cl_${name}" -P "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
        DEPENDS "${kernel}" "${CMAKE_CURRENT_LIST_DIR}/embed.cmake"
        VERBATIM)
    list(APPEND kernel_sources "${generated}/cl_${name}.c")
    string(APPEND kernel_declarations "extern const char cl_${name}[];\n")
endforeach()
file(CONFIGURE OUTPUT "${generated}/cl_kernels.h" CONTENT "#pragma once\n${kernel_declarations}")

set(internal_includes "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/lib" "${generated}")
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/lib/*.c")
list(FILTER library_sources EXCLUDE REGEX "/lib/os/[a-z_]+\\.c$")
set(os_sources "${PROJECT_SOURCE_DIR}/lib/os/posix.c")
if(WIN32)
    set(os_sources "${PROJECT_SOURCE_DIR}/lib/os/windows.c" "${PROJECT_SOURCE_DIR}/lib/os/windows_printf.c")
endif()
add_library(clview_objects OBJECT ${library_sources} ${os_sources} ${kernel_sources})
target_include_directories(clview_objects PRIVATE ${internal_includes})
target_link_libraries(clview_objects PRIVATE ${clview_dependencies})
target_compile_definitions(clview_objects PRIVATE CLVIEW_BUILDING)
# objcopy cannot hide symbols in LTO bytecode, and one section per function lets a program that
# links statically drop what it never calls.
target_compile_options(clview_objects PRIVATE -fno-lto -ffunction-sections -fdata-sections)
set_target_properties(clview_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# VkFFT is one large header that writes kernels. Optimising it takes minutes, and gains nothing.
find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT VkFFT REQUIRED)
target_include_directories(clview_objects SYSTEM PRIVATE "${VKFFT_INCLUDE_DIR}")
set_source_files_properties("${PROJECT_SOURCE_DIR}/lib/device/fourier.c" PROPERTIES COMPILE_OPTIONS -O0)

# The table of operations leaves out the parts of a derivative that are NULL, and Clang warns of that.
set_source_files_properties("${PROJECT_SOURCE_DIR}/lib/base/ops.c"
    PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)

add_library(clview SHARED $<TARGET_OBJECTS:clview_objects>)
set_target_properties(clview PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
# A driver may call back after the last context has closed, so dlclose must leave the code in place.
target_link_options(clview PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)

# Windows objects have no hidden symbols, and list their exports in a section, which would make a
# program export them too.
set(hiding --localize-hidden)
if(WIN32)
    set(hiding --wildcard "--keep-global-symbol=clv_*" --remove-section=.drectve)
endif()
add_custom_command(
    OUTPUT "${generated}/clview.o"
    COMMAND "${CMAKE_LINKER}" -r -o "${generated}/clview.o" $<TARGET_OBJECTS:clview_objects>
    COMMAND "${CMAKE_OBJCOPY}" ${hiding} "${generated}/clview.o"
    DEPENDS clview_objects $<TARGET_OBJECTS:clview_objects>
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(clview_static STATIC "${generated}/clview.o")
set_target_properties(clview_static PROPERTIES OUTPUT_NAME clview LINKER_LANGUAGE C)
target_compile_definitions(clview_static INTERFACE CLVIEW_STATIC)

foreach(library clview clview_static)
    add_library(clview::${library} ALIAS ${library})
    target_link_libraries(${library} PRIVATE ${clview_dependencies})
    target_include_directories(${library} INTERFACE
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()

add_library(clview_internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:clview_objects>)
target_include_directories(clview_internal INTERFACE ${internal_includes})
target_compile_definitions(clview_internal INTERFACE CLVIEW_STATIC)
target_link_libraries(clview_internal INTERFACE ${clview_dependencies})
target_link_options(clview_internal INTERFACE LINKER:--gc-sections)
