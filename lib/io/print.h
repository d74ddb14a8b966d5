/* Arrays as text. */
#ifndef CLVIEW_IO_PRINT_H
#define CLVIEW_IO_PRINT_H

#include <clview/types.h>

/* What clv_print would write, in pool memory, or NULL. */
const char *print_to_string(clv_array *a);

#endif
