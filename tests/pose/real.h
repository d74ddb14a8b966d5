/* The OpenCL loader's own functions, behind those that the posing layer defines. */
#ifndef CLVIEW_TESTS_POSE_REAL_H
#define CLVIEW_TESTS_POSE_REAL_H

#include <dlfcn.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

#endif
