/* The OpenCL C around a user's function: its module, its arrays, and a call for each lane. */
#ifndef CLVIEW_CODEGEN_USER_H
#define CLVIEW_CODEGEN_USER_H

#include "base/function.h"
#include "codegen/template.h"

/* Defines the module unless the program has it, with `preface` just before its first line. */
void user_define_module(Templates *templates, const UserModule *module, const char *preface);

/* Defines `name`, of a vector for each scalar parameter and a struct for each array. It returns a
 * single result. Several go to its last parameter, which points to a `name`_results: there, result
 * k is the array `rk`, with an element for each lane. */
void user_define(Templates *templates, const UserFunction *user, const char *name);

#endif
