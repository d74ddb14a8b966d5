# The posing layer: see pose/pose.h.
add_library(pose SHARED pose/cards.c pose/commands.c pose/devices.c)
target_link_libraries(pose PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

# The layer must come before the OpenCL loader among a program's libraries.
function(clview_pose target)
    set_property(TARGET ${target} PROPERTY LINK_LIBRARIES pose test_support)
endfunction()

clview_pose(test_host_posed)
clview_pose(test_host_traffic)
clview_pose(test_host_tuning)
clview_pose(test_host_geometry)

# ci/stages/products.sh runs this once for each card.
add_executable(posed_products products/posed_products.c)
clview_pose(posed_products)
