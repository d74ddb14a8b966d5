#include "formula/numpy_names.h"

#include "base/integer.h"

#include <string.h>

/* Those of NumPy 2.4, with a space on each side. */
static const char *const lines[] = {
    " False_ LinAlgError ScalarType T True_ abs absolute acos acosh add all allclose amax amin ",
    " angle any append apply_along_axis apply_over_axes arange arccos arccosh arcsin arcsinh ",
    " arctan arctan2 arctanh argmax argmin argpartition argsort argwhere around array ",
    " array2string array_equal array_equiv array_repr array_split array_str as_strided ",
    " asanyarray asarray asarray_chkfinite ascontiguousarray asfortranarray asin asinh asmatrix ",
    " astype atan atan2 atanh atleast_1d atleast_2d atleast_3d average bartlett base base_repr ",
    " binary_repr bincount bitwise_and bitwise_count bitwise_invert bitwise_left_shift ",
    " bitwise_not bitwise_or bitwise_right_shift bitwise_xor blackman block bmat bool bool_ ",
    " broadcast broadcast_arrays broadcast_shapes broadcast_to busday_count busday_offset ",
    " busdaycalendar byte bytes_ byteswap c_ can_cast cbrt cdouble ceil char character cholesky ",
    " choose clip clongdouble column_stack common_type complex128 complex256 complex64 ",
    " complexfloating compress concat concatenate cond conj conjugate convolve copy copysign ",
    " copyto core corrcoef correlate cos cosh count_nonzero cov cross csingle ctypes ctypeslib ",
    " cumprod cumsum cumulative_prod cumulative_sum data datetime64 datetime_as_string ",
    " datetime_data deg2rad degrees delete det device diag diag_indices diag_indices_from ",
    " diagflat diagonal diff digitize divide divmod dot double dsplit dstack dtype dtypes dump ",
    " dumps e ediff1d eig eigh eigvals eigvalsh einsum einsum_path emath empty empty_like equal ",
    " errstate euler_gamma exceptions exp exp2 expand_dims expm1 extract eye f2py fabs fft fft2 ",
    " fftfreq fftn fftshift fill fill_diagonal finfo fix flags flat flatiter flatnonzero flatten ",
    " flexible flip fliplr flipud float128 float16 float32 float64 float_power floating floor ",
    " floor_divide fmax fmin fmod format_float_positional format_float_scientific frexp ",
    " from_dlpack frombuffer fromfile fromfunction fromiter frompyfunc fromregex fromstring full ",
    " full_like gcd generic genfromtxt geomspace get_include get_printoptions getbufsize geterr ",
    " geterrcall getfield gradient greater greater_equal half hamming hanning heaviside hfft ",
    " histogram histogram2d histogram_bin_edges histogramdd hsplit hstack hypot i0 identity ifft ",
    " ifft2 ifftn ifftshift ihfft iinfo imag in1d index_exp indices inexact inf info inner ",
    " insert int16 int32 int64 int8 int_ intc integer interp intersect1d intp inv invert irfft ",
    " irfft2 irfftn is_busday isclose iscomplex iscomplexobj isdtype isfinite isfortran isin ",
    " isinf isnan isnat isneginf isposinf isreal isrealobj isscalar issubdtype item itemsize ",
    " iterable ix_ kaiser kron lcm ldexp left_shift less less_equal lexsort lib linalg linspace ",
    " little_endian load loadtxt log log10 log1p log2 logaddexp logaddexp2 logical_and ",
    " logical_not logical_or logical_xor logspace long longdouble longlong lstsq mT ma ",
    " mask_indices matmul matrix matrix_norm matrix_power matrix_rank matrix_transpose matvec ",
    " max maximum may_share_memory mean median memmap meshgrid mgrid min min_scalar_type minimum ",
    " mintypecode mod modf moveaxis multi_dot multiply nan nan_to_num nanargmax nanargmin ",
    " nancumprod nancumsum nanmax nanmean nanmedian nanmin nanpercentile nanprod nanquantile ",
    " nanstd nansum nanvar nbytes ndarray ndenumerate ndim ndindex nditer negative nested_iters ",
    " newaxis nextafter nonzero norm not_equal number object_ ogrid ones ones_like outer ",
    " packbits pad partition percentile permute_dims pi piecewise pinv place poly poly1d polyadd ",
    " polyder polydiv polyfit polyint polymul polynomial polysub polyval positive pow power ",
    " printoptions prod promote_types ptp put put_along_axis putmask qr quantile r_ rad2deg ",
    " radians random ravel ravel_multi_index real real_if_close rec recarray reciprocal record ",
    " remainder repeat require reshape resize result_type rfft rfft2 rfftfreq rfftn right_shift ",
    " rint roll rollaxis roots rot90 round row_stack s_ save savetxt savez savez_compressed ",
    " sctypeDict searchsorted select set_printoptions setbufsize setdiff1d seterr seterrcall ",
    " setfield setflags setxor1d shape shares_memory short show_config show_runtime sign signbit ",
    " signedinteger sin sinc single sinh size sliding_window_view slogdet solve sort ",
    " sort_complex spacing split sqrt square squeeze stack std str_ strides strings subtract sum ",
    " svd svdvals swapaxes take take_along_axis tan tanh tensordot tensorinv tensorsolve test ",
    " testing tile timedelta64 to_device tobytes tofile tolist trace transpose trapezoid trapz ",
    " tri tril tril_indices tril_indices_from trim_zeros triu triu_indices triu_indices_from ",
    " true_divide trunc typecodes typename typing ubyte ufunc uint uint16 uint32 uint64 uint8 ",
    " uintc uintp ulong ulonglong union1d unique unique_all unique_counts unique_inverse ",
    " unique_values unpackbits unravel_index unsignedinteger unstack unwrap ushort vander var ",
    " vdot vecdot vecmat vector_norm vectorize view void vsplit vstack where zeros zeros_like ",
};

/* What to write in place of some of them. */
static const struct {
    const char *names, *cure;
} cures[] = {
    {" c_ ", "write column_stack([a, b])"},
    {" r_ ", "write hstack([a, b])"},
    {" mgrid ogrid ", "write meshgrid(a, b, indexing='ij')"},
    {" load loadtxt genfromtxt fromfile memmap ",
     "pass the array in, with clv_load or the tool's NAME=FILE"},
    {" save savez savez_compressed savetxt tofile ",
     "hand the array back, for clv_save or the tool's -o NAME=FILE"},
    {" tolist ", "an array can be printed, indexed and looped over as it is"},
    {" vectorize frompyfunc apply_along_axis ",
     "call the function on whole arrays, with where(...) in place of if"},
    {" seterr errstate set_printoptions printoptions ",
     "there is nothing to set, so drop this call"},
};

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *found = list; length > 0 && (found = strstr(found + 1, name));)
        if (found[-1] == ' ' && found[length] == ' ')
            return true;
    return false;
}

bool is_numpy_name(const char *name) {
    for (size_t k = 0; k < COUNT_OF(lines); k++)
        if (is_listed(lines[k], name))
            return true;
    return false;
}

clv_status refuse_numpy_name(const char *name) {
    const char *cure = strncmp(name, "random.", strlen("random.")) == 0
                           ? "random numbers come from functions such as normal(size=n, seed=1)"
                           : "";
    for (size_t k = 0; k < COUNT_OF(cures); k++)
        if (is_listed(cures[k].names, name))
            cure = cures[k].cure;
    return error_set(CLV_ERR_NAME, "NumPy's '%s' is not supported in formulas%s%s", name,
                     *cure ? "; " : "", cure);
}
