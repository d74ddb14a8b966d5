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
 * Fields and members that hold text, and members that hold Python objects, move and are saved with
 * their record, but clv_field() refuses them. Members that are not arrays are passed over.
 *
 * Fails with CLV_ERR_FILE if the file can't be read, and with CLV_ERR_FORMAT if it is damaged, or
 * is a `.npy` file of Python objects or of nothing but text. */
CLV_API clv_array *clv_load(clv_context *ctx, const char *npy_path);

/** Saves any array, view, expression or record as a `.npy` file.
 *
 * Records and component vectors get a structured type with their names. If the path ends in
 * `.npz`, each field or part becomes a member of an archive instead, so
 * `clv_save(clv_columns(CLV_ARGS(weights, step)), "state.npz")` writes a checkpoint.
 *
 * An existing file is replaced only once the new one is complete. Links are followed, even to a
 * file that is not there yet. A pipe, a device or `/dev/stdout` is written in place. */
CLV_API clv_status clv_save(clv_array *a, const char *npy_path);

/** Saves real numbers as an 8-bit PNG picture with row 0 at the top, with the care of clv_save().
 *
 * A matrix goes through `colour_map`: "grey" (or NULL), "heat", "viridis", "diverging", or a list
 * of evenly spaced colours such as "#000080,#ffffff,#800000". `low` and `high` are the values at
 * the map's two ends. Give NAN for either to take the least or the greatest finite element; for
 * "diverging", that range is widened so that zero is in its middle.
 *
 * An array with a third axis of 3 or 4 holds red, green, blue and opacity, and needs no map. Its
 * range is 0 to 255 for integers and 0 to 1 otherwise, unless one is given.
 *
 * Values outside the range are clipped, and a pixel that holds NaN is transparent. */
CLV_API clv_status clv_save_picture(clv_array *a, const char *colour_map, double low, double high,
                                    const char *png_path);

/** Fails if clv_save_picture() would refuse this array or colour map. It computes nothing. */
CLV_API clv_status clv_picture_check(clv_array *a, const char *colour_map);

/** Saves `bytes` of host memory with the care of clv_save(). */
CLV_API clv_status clv_save_bytes(const void *data, size_t bytes, const char *path);

/** Fails if a save could not start at `path`, and changes nothing. Call it before long work.
 *
 * `target`, unless NULL, receives the absolute path of the file that a save would write, for which
 * PATH_MAX bytes are enough. Two paths that give the same target would overwrite each other. */
CLV_API clv_status clv_save_check(const char *path, char *target, size_t target_bytes);

/** Prints the elements and a newline, laid out as NumPy's `print` does.
 *
 * Above 1,000 elements, only the first and last three along each axis are fetched and shown.
 * Records and component vectors print field by field, with their names. The stream is
 * flushed, and a write that fails is CLV_ERR_FILE. */
CLV_API clv_status clv_print(clv_array *a, FILE *stream);

#endif
