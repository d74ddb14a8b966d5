"""Operands for the elementwise functions, their right answers, and how near a result must be."""

# ruff: noqa: SIM905

import ctypes
import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from clview import Array

DType = np.dtype[Any]

UNARY = """negative positive absolute sign square reciprocal sqrt rsqrt cbrt floor ceil trunc round
    exp exp2 expm1 log log2 log10 log1p erf sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh
    arccosh arctanh real imag conjugate isnan isinf isfinite signbit logical_not invert
    sigmoid softplus erfc gammaln deg2rad rad2deg""".split()
BINARY = """add subtract multiply divide floor_divide remainder fmod power hypot minimum maximum
    copysign nextafter logaddexp arctan2 equal not_equal less less_equal greater greater_equal
    logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor left_shift
    right_shift""".split()
TERNARY = ["where", "clip"]
ARITY = {name: n for n, names in enumerate((UNARY, BINARY, TERNARY), 1) for name in names}

# The bounds of OpenCL 1.2, in units in the last place. The other functions must be exact.
ULPS: dict[str, float] = {
    **dict.fromkeys(["rsqrt", "cbrt", "log1p"], 2),
    **dict.fromkeys(["divide", "reciprocal"], 2.5),
    **dict.fromkeys(["sqrt", "exp", "exp2", "expm1", "log", "log2", "log10"], 3),
    **dict.fromkeys("hypot sin cos arcsin arccos sinh cosh arcsinh arccosh".split(), 4),
    **dict.fromkeys(["tan", "arctan", "tanh", "arctanh"], 5),
    **dict.fromkeys(["arctan2", "logaddexp", "sigmoid", "softplus"], 6),
    **dict.fromkeys(["power", "erf", "erfc"], 16),
    "gammaln": 16,  # OpenCL sets it no bound
}

# Complex results are held to this many epsilons of their modulus.
COMPLEX_EPSILONS = 16

# What these give past the range of the type depends on how they round on the way.
COMPLEX_IN_OWN_TYPE = {"divide", "reciprocal", "power", "exp2", "expm1"}
COMPLEX_INEXACT = {"absolute", "sign", *ULPS}


def real_specials(dtype: DType) -> list[Any]:
    info = np.finfo(dtype)
    tiny, eps = info.smallest_normal, info.eps
    sizes = [0, info.smallest_subnormal, tiny, eps, 0.1, 0.5, 1 - eps, 1, 1 + eps, 1.5, 2, 2.5, 3]
    sizes += [np.pi / 2, np.pi, 7, 100, 1 / eps, np.sqrt(info.max) * 2, info.max, np.inf]
    sizes += [np.log(info.max) + 0.5, 11.5 - np.log(tiny)]
    return [np.nan] + [sign * float(size) for size in sizes for sign in (1, -1)]


def specials(dtype: DType) -> Array:
    """Signed zeros, infinities, NaN, extremes, and the edges of the functions' domains."""
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind == "f":
        return np.array(real_specials(dtype), dtype)
    if dtype.kind == "c":
        parts = [np.nan] + [s * size for size in (0.0, 0.5, 1, 2, np.inf) for s in (1, -1)]
        return np.array([complex(*pair) for pair in itertools.product(parts, parts)], dtype)
    info, bits = np.iinfo(dtype), 8 * dtype.itemsize
    values = [0, 1, 2, 3, 7, 39, bits - 1, bits, bits + 1, -1, -2, -3, -7]
    values += [info.max, info.max - 1, info.max // 2 + 1, info.min, info.min + 1]
    return np.array([value for value in values if info.min <= value <= info.max], dtype)


def random_reals(dtype: DType, count: int, random: np.random.Generator, wide: bool) -> Array:
    """Of every size that the type holds, if `wide`, but mostly of the sizes in common use."""
    limit = np.finfo(dtype).maxexp if wide else 4
    exponents = random.choice([2, 5, min(22, limit), limit], count) * random.uniform(-1, 1, count)
    return np.asarray(random.choice([-1, 1], count) * np.exp2(exponents), dtype)


def random_values(dtype: DType, count: int, random: np.random.Generator, wide: bool) -> Array:
    if dtype.kind == "f":
        return random_reals(dtype, count, random, wide)
    if dtype.kind == "c":
        return random_reals(np.finfo(dtype).dtype, 2 * count, random, wide).view(dtype)
    bits = np.frombuffer(random.bytes(8 * count), np.int64) >> random.integers(0, 64, count)
    return (bits & 1 if dtype.kind == "b" else bits).astype(dtype)


def operands(*dtypes: DType) -> list[Array]:
    """Every pair of special values, then random ones, shuffled so that vectors hold a mixture."""
    random = np.random.default_rng(1)
    pair = [grid.ravel() for grid in np.meshgrid(*map(specials, dtypes[:2]))]
    pair += [random.choice(specials(dtype), len(pair[0])) for dtype in dtypes[2:]]
    columns = [
        np.concatenate([special, random_values(dtype, 8001, random, dtype.kind != "c")])
        for special, dtype in zip(pair, dtypes, strict=True)
    ]
    order = random.permutation(len(columns[0]))
    return [column[order] for column in columns]


def division_operands(dtype: DType) -> list[Array]:
    """Every pair of bytes. For wider types, multiples of each divisor and their neighbours."""
    if dtype.itemsize == 1:
        values = np.arange(256).astype(dtype)
        return [grid.ravel() for grid in np.meshgrid(values, values)]
    random = np.random.default_rng(2)
    count = 1 << 16
    divisors = random_values(dtype, count, random, True)
    anything = np.frombuffer(random.bytes(count * dtype.itemsize), dtype)
    multiples = anything - numpy_result("fmod", anything, divisors)
    return [multiples + random.integers(-1, 2, count).astype(dtype), divisors]


def exact_cases(dtype: DType) -> dict[str, tuple[list[Array], Array]]:
    """Formulas, with operands whose results need no rounding, and those results."""
    info = np.finfo(dtype)
    limit = 2 << info.nmant
    powers = [(a, b, a**b) for a in range(-99, 100) for b in range(54) if abs(a**b) < limit]
    bases, exponents, results = np.array(powers, dtype).T
    twos = np.arange(info.minexp - info.nmant, info.maxexp)
    powers_of_two = np.ldexp(dtype.type(1), twos)
    tens = np.array([k for k in range(23) if 5**k < limit])
    roots = np.arange(-255, 256)
    return {
        "power(a, b)": ([bases, exponents], results),
        "exp2(a)": ([twos.astype(dtype)], powers_of_two),
        "log2(a)": ([powers_of_two], twos),
        "log10(a)": ([np.array([float(10 ** int(k)) for k in tens], dtype)], tens),
        "cbrt(a)": ([(roots**3).astype(dtype)], roots),
    }


def power(a: Any, b: Any) -> Any:
    """Negative powers of integers truncate, where NumPy refuses them."""
    if np.result_type(a, b).kind != "i":
        return np.power(a, b)
    negative = np.asarray(b) < 0
    result = np.power(a, b) if not negative.any() else np.power(a, np.where(negative, b & 1, b))
    return np.where(negative & (a != 1) & (a != -1), 0, result).astype(result.dtype)


def reciprocal(a: Any) -> Any:
    """An integer divided by 0 gives 0."""
    result = np.reciprocal(a)
    return np.where(a == 0, 0, result).astype(result.dtype) if result.dtype.kind in "iu" else result


def rsqrt(a: Any) -> Any:
    return np.reciprocal(np.sqrt(a)).astype(np.cbrt(a).dtype)


def erf(a: Any) -> Any:
    dtype = np.cbrt(a).dtype
    return np.vectorize(math.erf, otypes=[np.float64])(a).astype(dtype)


def from_libm(name: str, a: Any) -> Any:
    """Python's own forms raise errors at poles, and are less accurate."""
    dtype = np.cbrt(a).dtype
    function = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)((name, ctypes.CDLL("libm.so.6")))
    return np.vectorize(function, otypes=[np.float64])(np.asarray(a, np.float64)).astype(dtype)


def erfc(a: Any) -> Any:
    return from_libm("erfc", a)


def gammaln(a: Any) -> Any:
    return from_libm("lgamma", a)


def sigmoid(a: Any) -> Any:
    dtype = np.cbrt(a).dtype
    return np.asarray(1 / (1 + np.exp(-np.asarray(a, np.longdouble))), dtype)


def softplus(a: Any) -> Any:
    dtype = np.cbrt(a).dtype
    return np.asarray(np.logaddexp(np.asarray(a, np.longdouble), 0), dtype)


def clip(a: Any, low: Any, high: Any) -> Any:
    """As NumPy documents it. Its own loop for complex numbers overlooks a NaN in a bound."""
    result = np.clip(a, low, high)
    if result.dtype.kind != "c":
        return result
    return np.minimum(np.maximum(a, low), high).astype(result.dtype)


OWN: dict[str, Callable[..., Any]] = {
    f.__name__: f for f in (power, reciprocal, rsqrt, erf, erfc, gammaln, sigmoid, softplus, clip)
}


def numpy_result(name: str, *arguments: Any) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray((OWN.get(name) or getattr(np, name))(*arguments))


def cast(values: Array, dtype: DType) -> Array:
    """astype, except that floats saturate and NaN gives 0."""
    if values.dtype.kind != "f" or dtype.kind not in "iu":
        with np.errstate(all="ignore"):
            return values.astype(dtype)
    info = np.iinfo(dtype)
    whole = np.nan_to_num(values.astype(np.longdouble), nan=0)
    return np.asarray(np.clip(whole, info.min, info.max), dtype)


def differs(got: Array, want: Array, signed_zeros: bool = True) -> Array:
    """Where two arrays of one type are not the same number. Every NaN is the same."""
    if want.dtype.kind == "c":
        real = differs(got.real, want.real, signed_zeros)
        return np.asarray(real | differs(got.imag, want.imag, signed_zeros))
    wrong = got != want
    if want.dtype.kind == "f":
        wrong |= signed_zeros & (np.signbit(got) != np.signbit(want))
        wrong &= ~(np.isnan(got) & np.isnan(want))
    return np.asarray(wrong)


def real_faults(name: str, got: Array, arguments: list[Array]) -> Array:
    exact = numpy_result(name, *(a.astype(np.longdouble) for a in arguments))
    want = exact.astype(got.dtype)
    # These are sums that can cancel, so their error is that of the larger term.
    size = np.maximum(np.abs(want), 0.5) if name in ("logaddexp", "gammaln") else np.abs(want)
    largest = np.nextafter(np.finfo(got.dtype).max, 0)
    ulps = 1 if got.dtype == np.float16 else ULPS[name]
    near = np.abs(got - exact) <= ulps * np.spacing(np.minimum(size, largest)).astype(exact.dtype)
    if name == "sigmoid" and got.dtype != np.float16:
        near |= (got == 0) & (exact < np.finfo(got.dtype).smallest_normal)
    return np.asarray(differs(got, want) & ~(near & (exact != 0)))


def complex_faults(name: str, got: Array, arguments: list[Array]) -> Array:
    wide = arguments if name in COMPLEX_IN_OWN_TYPE else [a.astype("G") for a in arguments]
    want = numpy_result(name, *wide).astype(got.dtype)
    info = np.finfo(got.dtype)
    size = np.hypot(*(np.where(np.isfinite(p), p, 0) for p in (want.real, want.imag)))
    if name in ("power", "exp2"):
        # They round an exponent, whose error the exponential then magnifies.
        logarithm = np.log(arguments[0]) if name == "power" else 1
        size = size * np.nan_to_num(1 + np.abs(arguments[-1] * logarithm), nan=1, posinf=1)
    if name == "expm1":
        size = size + np.minimum(np.abs(arguments[0]), 1)
    slack = COMPLEX_EPSILONS * (info.eps * np.nan_to_num(size) + info.smallest_subnormal)
    # Annex G of the C standard leaves some signs open when an operand is not finite.
    finite = np.isfinite(arguments).all(axis=0)
    faults = np.zeros(got.shape, bool)
    for ours, theirs in ((got.real, want.real), (got.imag, want.imag)):
        near = (np.abs(ours - theirs) <= slack) & ((ours != 0) | (theirs != 0))
        near |= (np.abs(ours) == np.abs(theirs)) & ~finite & ((ours == 0) | np.isnan(want))
        faults |= differs(ours, theirs, name != "power") & ~near
    return faults


def faults(name: str, got: Array, arguments: list[Array]) -> Array:
    """Where `got` is not an acceptable value of the function."""
    with np.errstate(all="ignore"):
        if any(a.dtype.kind == "c" for a in arguments):
            if name in COMPLEX_INEXACT:
                return complex_faults(name, got, arguments)
            if name in ("multiply", "square"):
                return differs(got, unfused_product(arguments[0], arguments[-1]))
        elif name in ULPS and got.dtype.kind == "f":
            return real_faults(name, got, [a.astype(got.dtype) for a in arguments])
        # Which of two equal operands these return differs between NumPy's own loops.
        picks = name in ("minimum", "maximum", "clip", "nextafter")
        return differs(got, numpy_result(name, *arguments), not picks)


def unfused_product(a: Array, b: Array) -> Array:
    """NumPy's own complex product uses fused multiply-adds on processors that have them."""
    product = np.empty_like(a)
    product.real = a.real * b.real - a.imag * b.imag
    product.imag = a.real * b.imag + a.imag * b.real
    return product
