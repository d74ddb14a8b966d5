# These tests stand between the library and what it calls. Each function NAME for which their
# sources have a line that starts with WRAP(type, NAME, ...) or FAIL(type, NAME, ...) is redirected.
function(clview_interpose target)
    foreach(source IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
        file(READ "${source}" text)
        string(REGEX MATCHALL "\n(WRAP|FAIL)\\([^,]+, [A-Za-z_]+" lines "${text}")
        list(TRANSFORM lines REPLACE ".*, " "LINKER:--wrap=")
        target_link_options(${target} PRIVATE ${lines})
    endforeach()
endfunction()

target_sources(test_faults PRIVATE interposed/faults.c)
clview_interpose(test_faults interposed/faults.c)
clview_interpose(test_tiny_small_device devices/test_tiny_small_device.c)
clview_interpose(test_host_disk_cache devices/test_host_disk_cache.c)

add_executable(planted_race devices/planted_race.c)
target_link_libraries(planted_race PRIVATE clview_internal)
