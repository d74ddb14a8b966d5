# `cpack` in the build folder makes one .deb with the libraries, the headers and the tool.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clview developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev, libdlpack-dev")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A C library in which any stack of views and fields is an operand or a destination,\nand the elementwise work of a statement runs as one generated kernel.")
include(CPack)
