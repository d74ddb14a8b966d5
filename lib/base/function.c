#include "base/function.h"

#include <string.h>

UserFunction *function_find(UserFunction *newest, const char *name) {
    while (newest && strcmp(newest->name, name) != 0)
        newest = newest->older;
    return newest;
}
