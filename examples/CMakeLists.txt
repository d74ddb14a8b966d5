# Each NAME.c is one program that checks its own answer, so each is also the test example.NAME.
# Those with mpi in their name are built where MPI is installed, and tested on two ranks.

find_package(MPI QUIET COMPONENTS C)

file(GLOB example_sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS example_sources)
    get_filename_component(name "${source}" NAME_WE)
    set(libraries clview OpenCL::OpenCL m)
    set(command $<TARGET_FILE:${name}>)
    if(name MATCHES "mpi")
        if(NOT MPI_FOUND)
            continue()
        endif()
        list(APPEND libraries MPI::MPI_C)
        list(PREPEND command "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2)
    endif()
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE ${libraries})
    if(COMMAND clview_add_test)
        clview_add_test(example.${name} example COMMAND ${command})
        if(name MATCHES "train_network|spectral_flow|seismic_inversion")
            set_property(TEST example.${name} APPEND PROPERTY LABELS slow)
        endif()
        # Containers run as root, and may have fewer cores than ranks.
        set_property(TEST example.${name} APPEND PROPERTY ENVIRONMENT OMPI_ALLOW_RUN_AS_ROOT=1
            OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1)
    endif()
endforeach()
