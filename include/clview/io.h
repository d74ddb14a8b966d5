/** @file
 * Loading, saving and printing.
 */
#ifndef CLVIEW_IO_H
#define CLVIEW_IO_H

#include <clview/types.h>

/** Loads a NumPy `.npy` or `.npz` file; its contents decide which, not its name.
 *
 * A `.npy` file may be of version 1 to 3, in either byte order, and row- or column-major.
 * Structured types load as structs, and datetimes as CLV_I64. An `.npz` file loads as a record of
 * columns, one for each member. A component vector that clv_save() wrote loads as one again.
 *
 * Fails with CLV_ERR_FILE if the file can't be read, and with CLV_ERR_FORMAT if it is damaged or
 * holds strings or Python objects. */
CLV_API clv_array *clv_load(clv_context *ctx, const char *npy_path);

/** Saves any array, view, expression or record as a `.npy` file.
 *
 * Records and component vectors get a structured type with their names. If the path ends in
 * `.npz`, each field or part becomes a member of an archive instead, so
 * `clv_save(clv_columns(CLV_ARGS(weights, step)), "state.npz")` writes a checkpoint.
 *
 * An existing file is replaced only once the new one is complete. */
CLV_API clv_status clv_save(clv_array *a, const char *npy_path);

/** Prints the elements and a newline, laid out as NumPy's `print` does.
 *
 * Above 1,000 elements, only the first and last three along each axis are fetched and shown.
 * Records and component vectors print field by field, with their names. */
CLV_API clv_status clv_print(clv_array *a, FILE *stream);

#endif
