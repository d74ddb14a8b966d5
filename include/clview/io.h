/** @file
 * Printing, and NumPy's files.
 */
#ifndef CLVIEW_IO_H
#define CLVIEW_IO_H

#include <clview/types.h>

/** Prints any array, view, expression or record, abridged like NumPy's output, and a newline.
 * Only the elements shown are fetched. */
CLV_API clv_status clv_print(clv_array *a, FILE *stream);

/** Loads a `.npy` file. A structured type gives structs. */
CLV_API clv_array *clv_load(clv_context *ctx, const char *npy_path);

/** Saves a `.npy` file. A failed save leaves an existing file whole. */
CLV_API clv_status clv_save(clv_array *a, const char *npy_path);

/** Loads a `.npz` file as columns, with one field for each of its arrays. */
CLV_API clv_array *clv_load_npz(clv_context *ctx, const char *npz_path);

/** Saves each field of a record or component vector as one array of a `.npz` file. */
CLV_API clv_status clv_save_npz(clv_array *a, const char *npz_path);

#endif
