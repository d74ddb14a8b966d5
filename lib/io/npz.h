/* NumPy's archives: zip files of .npy members. Callers have a scope and a pool mark open. */
#ifndef CLVIEW_IO_NPZ_H
#define CLVIEW_IO_NPZ_H

#include <clview/types.h>

clv_array *npz_load(clv_context *ctx, const char *path);
clv_status npz_save(clv_array *a, const char *path);

#endif
