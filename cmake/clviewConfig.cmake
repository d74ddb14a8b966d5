# find_package(clview) gives clview::clview.
# find_package(clview COMPONENTS static) adds clview::clview_static, which needs the development
# files of the libraries that clview links.
include("${CMAKE_CURRENT_LIST_DIR}/clviewTargets.cmake")

foreach(clview_component IN LISTS clview_FIND_COMPONENTS)
    if(clview_component STREQUAL "static")
        include("${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake")
        include("${CMAKE_CURRENT_LIST_DIR}/clviewStaticTargets.cmake")
        set(clview_static_FOUND TRUE)
    elseif(clview_FIND_REQUIRED_${clview_component})
        set(clview_FOUND FALSE)
        set(clview_NOT_FOUND_MESSAGE "clview has no component '${clview_component}', only 'static'")
    endif()
endforeach()
