# What libclview links. The installed package reads this file too, for the static library.
find_package(OpenCL REQUIRED)
find_package(CLBlast CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(clview_packages REQUIRED QUIET IMPORTED_TARGET libzip libpng libxxhash libutf8proc)

set(clview_dependencies OpenCL::OpenCL clblast PkgConfig::clview_packages Threads::Threads m)
