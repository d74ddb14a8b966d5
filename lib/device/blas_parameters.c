/* CLBlast's C interface can set parameters but not read them. The temporary memory that it asks for
 * gives them away, and asking costs no compilation. */
#include "device/blas_parameters.h"

#include "base/dtype.h"
#include "base/integer.h"
#include "device/state.h"

#include <clblast_c.h>

/* For column-major matrices, with B transposed and all three at `offset`. GEMMK=0 reads that form
 * in place, if the offset is 0 and the sizes are multiples of its tiles. */
static cl_int temporary_bytes(const Device *device, const BlasProduct *p, size_t offset,
                              size_t *bytes) {
    __typeof__(CLBlastSGemmTempBufferSize) *ask = p->dtype == CLV_F32   ? CLBlastSGemmTempBufferSize
                                                  : p->dtype == CLV_F64 ? CLBlastDGemmTempBufferSize
                                                  : p->dtype == CLV_C64
                                                      ? CLBlastCGemmTempBufferSize
                                                      : CLBlastZGemmTempBufferSize;
    cl_command_queue queue = device->queue.handle;
    size_t m = (size_t)p->m, n = (size_t)p->n;
    return ask(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeYes, m, n, (size_t)p->k,
               offset, m, offset, n, offset, m, &queue, bytes);
}

/* Tiles of 64 by 64 floats, or 32 by 32 of the wider types, for groups of 64. They take at most
 * 16 KiB of local memory. */
static cl_int replace_parameters(Device *device, clv_dtype dtype) {
    size_t size = (size_t)dtypes[dtype].size, tile = size == 4 ? 64 : 32, lanes = 16 / size;
    const struct {
        const char *name;
        size_t value;
    } set[] = {{"GEMMK", 0}, {"KREG", 1},   {"KWG", 16},    {"KWI", 2},
               {"MDIMA", 8}, {"MDIMC", 8},  {"MWG", tile},  {"NDIMB", 8},
               {"NDIMC", 8}, {"NWG", tile}, {"SA", 1},      {"SB", 1},
               {"STRM", 0},  {"STRN", 0},   {"VWM", lanes}, {"VWN", lanes}};
    const char *names[COUNT_OF(set)];
    size_t values[COUNT_OF(set)];
    for (size_t k = 0; k < COUNT_OF(set); k++) {
        names[k] = set[k].name;
        values[k] = set[k].value;
    }
    CLBlastPrecision precision = dtype == CLV_F32   ? CLBlastPrecisionSingle
                                 : dtype == CLV_F64 ? CLBlastPrecisionDouble
                                 : dtype == CLV_C64 ? CLBlastPrecisionComplexSingle
                                                    : CLBlastPrecisionComplexDouble;
    log_write(&device->log, CLV_LOG_INFO,
              "replacing CLBlast's GEMMK=1 parameters for %s products, which can be wrong",
              dtypes[dtype].name);
    return CLBlastOverrideParameters(device->properties.id, "Xgemm", precision, COUNT_OF(set),
                                     names, values);
}

/* Asks each time, since the application may override the parameters too. */
static cl_int avoid_faulty_kernel(Device *device, clv_dtype dtype) {
    enum { SIDE = 15 << 14 }; /* past any threshold, and a multiple of any tile */
    BlasProduct probe = {.dtype = dtype, .m = SIDE, .n = SIDE, .k = SIDE};
    size_t bytes = 0;
    cl_int code = temporary_bytes(device, &probe, 0, &bytes);
    return code == CL_SUCCESS && bytes > 0 ? replace_parameters(device, dtype) : code;
}

cl_int blas_padded_elements(Device *device, const BlasProduct *product, int64_t *elements) {
    size_t bytes = 0;
    cl_int code = avoid_faulty_kernel(device, product->dtype);
    if (code == CL_SUCCESS)
        code = temporary_bytes(device, product, 1, &bytes);
    *elements = (int64_t)bytes / dtypes[product->dtype].size;
    return code;
}
