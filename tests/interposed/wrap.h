/* Standing between the library and a function that it calls: see interposed.cmake. */
#ifndef CLVIEW_TESTS_WRAP_H
#define CLVIEW_TESTS_WRAP_H

/* Begins the definition that the library reaches. REAL(name) is the original. */
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

#define REAL(name) __real_##name

#endif
