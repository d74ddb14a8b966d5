"""The sweep's statements. Each is one text that clview, NumPy and JAX all understand.

A case is named FAMILY/WHAT/TYPE, and then /SHAPE if it comes in several. The sizes follow from
`side`: at 2,048, most cases have 2 to 4 million elements.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from clview import DTYPES, Array
from elementwise_reference import ARITY, numpy_result

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Data:
    """Describes an array of uniform random values. Integers include both ends."""

    shape: Shape
    dtype: str = "float32"
    low: float = -2
    high: float = 2
    # Or "sorted"; "distinct" for a permutation of its indices; "dominant" for matrices with a heavy
    # diagonal; or "pivoted" for those with their rows shuffled.
    order: str = "random"


@lru_cache(maxsize=12)
def make_array(data: Data, seed: int) -> Array:
    """Neighbouring cases share the result, so nothing may write to it."""
    random, dtype = np.random.default_rng(seed), np.dtype(data.dtype)
    values: Array
    if data.order == "distinct":
        values = random.permutation(math.prod(data.shape)).reshape(data.shape)
    elif dtype.kind == "b":
        values = random.integers(int(data.low > 0), 1, data.shape, endpoint=True)
    elif dtype.kind in "iu":
        info = np.iinfo(dtype)
        low, high = max(math.ceil(data.low), info.min), min(math.floor(data.high), info.max)
        values = random.integers(low, high, data.shape, endpoint=True)
    else:
        values = random.uniform(data.low, data.high, data.shape)
        if dtype.kind == "c":
            values = values + 1j * random.uniform(data.low, data.high, data.shape)
    if data.order in ("dominant", "pivoted"):
        values += 5 * math.sqrt(data.shape[-2]) * np.eye(data.shape[-2], data.shape[-1])
    if data.order == "pivoted":
        rows = random.random((*data.shape[:-1], 1)).argsort(axis=-2)
        values = np.take_along_axis(values, rows, axis=-2)
    values = (np.sort(values) if data.order == "sorted" else values).astype(dtype)
    values.flags.writeable = False
    return values


@dataclass
class Case:
    """The statement `out[target] = value`. With a target, `out` is among the inputs."""

    name: str
    value: str
    inputs: dict[str, Data]
    target: str = "..."
    in_numpy: str = ""  # a faster statement for NumPy, if there is one
    in_jax: str = ""  # the whole of `out`, if JAX needs another text

    @property
    def statement(self) -> str:
        return f"out[{self.target}] = {self.value}"

    def arrays(self) -> dict[str, Array]:
        numbered = enumerate(self.inputs.items())
        return {name: make_array(data, seed) for seed, (name, data) in numbered}


def matrix_shapes(side: int) -> dict[str, Shape]:
    count = side * side
    return {
        "round": (side, side),
        "tall": (count // 4, 3),
        "wide": (3, count // 4),
        "awkward": (side * 3 // 4 + 7, side - 9),
    }


# Where a function's operands must lie, if not everywhere.
POSITIVE = (0.1, 9)
DOMAINS: dict[str, list[tuple[float, float]]] = {
    **dict.fromkeys(["sqrt", "rsqrt", "reciprocal", "log", "log2", "log10", "log1p"], [POSITIVE]),
    **dict.fromkeys(["arcsin", "arccos", "arctanh"], [(-0.99, 0.99)]),
    **dict.fromkeys(["divide", "floor_divide", "remainder", "fmod"], [(-100, 100), POSITIVE]),
    **dict.fromkeys(["left_shift", "right_shift"], [(-100, 100), (0, 7)]),
    "arccosh": [(1, 9)],
    "gammaln": [POSITIVE],
    "power": [POSITIVE, (0, 3)],
    "clip": [(-9, 9), (-9, 0), (1, 9)],
}


def numpy_takes(function: str, dtype: np.dtype[Any]) -> bool:
    try:
        numpy_result(function, *[np.ones(1, dtype)] * ARITY[function])
    except TypeError:
        return False
    return True


def elementwise(side: int) -> Iterator[Case]:
    shape = (side * side // 2,)
    for dtype, (function, arity) in itertools.product(DTYPES, ARITY.items()):
        if not numpy_takes(function, dtype):
            continue
        domains = DOMAINS.get(function, [(-9, 9)] * arity)
        inputs = {"xyz"[i]: Data(shape, dtype.name, *ends) for i, ends in enumerate(domains)}
        if function == "where":
            inputs["x"] = Data(shape, "bool")
        call = f"{function}({', '.join(inputs)}"
        takes_out = isinstance(getattr(np, function, None), np.ufunc) or function == "clip"
        in_numpy = f"{call}, out=out)" if takes_out else ""
        yield Case(f"map/{function}/{dtype.name}", f"{call})", inputs, in_numpy=in_numpy)


def by_scalars(side: int) -> Iterator[Case]:
    shape = (side * side // 2,)
    for dtype in (dtype.name for dtype in DTYPES if dtype.kind in "iu"):
        inputs = {"x": Data(shape, dtype, -1e9, 1e9)}
        for function in ("floor_divide", "remainder"):
            value, in_numpy = f"{function}(x, 7)", f"{function}(x, 7, out=out)"
            yield Case(f"scalar/{function}/{dtype}", value, inputs, in_numpy=in_numpy)
    for dtype, power in itertools.product(("float32", "float64"), (2, 3, 12, -2, 0.5, -1.5, 2.2)):
        inputs = {"x": Data(shape, dtype, *POSITIVE)}
        yield Case(f"scalar/power{power}/{dtype}", f"x ** {power}", inputs)


def along_axes(name: str, pattern: str, side: int, *data: Any) -> Iterator[Case]:
    """`pattern` on a vector, and along each {axis} of each shape. `data` follows Data's shape."""
    yield Case(f"{name}/flat", pattern.format(axis=0), {"x": Data((side * side,), *data)})
    for (kind, shape), axis in itertools.product(matrix_shapes(side).items(), (0, 1)):
        yield Case(f"{name}/{kind}{axis}", pattern.format(axis=axis), {"x": Data(shape, *data)})


def reductions(side: int) -> Iterator[Case]:
    functions = ["sum", "mean", "var", "std", "min", "max", "argmin", "argmax", "count_nonzero"]
    patterns = {function: function + "(x, axis={axis})" for function in functions}
    # No element decides these, so that nobody can stop early.
    patterns |= {"any": "any(x > 5, axis={axis})", "all": "all(x < 5, axis={axis})"}
    patterns |= {"norm": "norm(x, axis={axis})", "logsumexp": "logsumexp(x, axis={axis})"}
    for function, pattern in patterns.items():
        yield from along_axes(f"reduce/{function}/float32", pattern, side)
    near_one = ("float64", 0.999, 1.001)
    yield from along_axes("reduce/prod/float64", "prod(x, axis={axis})", side, *near_one)
    for function, dtype in itertools.product(("sum", "max"), ("uint8", "int32", "float64")):
        yield from along_axes(f"reduce/{function}/{dtype}", patterns[function], side, dtype, 0, 99)
    yield from along_axes("reduce/sum/complex64", patterns["sum"], side, "complex64")


def scans(side: int) -> Iterator[Case]:
    for dtype in ("float32", "float64", "int32"):
        yield from along_axes(f"scan/cumsum/{dtype}", "cumsum(x, axis={axis})", side, dtype)
    near_one = ("float64", 0.999, 1.001)
    yield from along_axes("scan/cumprod/float64", "cumprod(x, axis={axis})", side, *near_one)


def sorts(side: int) -> Iterator[Case]:
    count = side * side // 2
    patterns = {"sort": "sort(x, axis={axis})", "argsort": "argsort(x, axis={axis}, stable=True)"}
    for function, pattern in patterns.items():
        yield from along_axes(f"sort/{function}/float32", pattern, side)
        for dtype in ("uint8", "int32", "int64", "float64"):
            inputs = {"x": Data((count,), dtype, -1e9, 1e9)}
            yield Case(f"sort/{function}/{dtype}/flat", pattern.format(axis=0), inputs)
        for length in (16, 100):
            inputs = {"x": Data((count // length, length))}
            yield Case(f"sort/{function}/float32/rows{length}", pattern.format(axis=1), inputs)
    for kind, length in (("short", side // 2), ("long", count // 2)):
        inputs = {"edges": Data((length,), order="sorted"), "x": Data((count,))}
        yield Case(f"sort/searchsorted/float32/{kind}", "searchsorted(edges, x)", inputs)
        inputs = {"i": Data((count,), "int32", 0, length - 1)}
        value, in_jax = f"bincount(i, minlength={length})", f"bincount(i, length={length})"
        yield Case(f"sort/bincount/int32/{kind}", value, inputs, in_jax=in_jax)


def statistics(side: int) -> Iterator[Case]:
    vector, matrix = {"x": Data((side * side,))}, {"x": Data((side, side))}
    for kind, inputs in (("flat", vector), ("rows", matrix)):
        yield Case(f"statistics/top_k/float32/{kind}", "top_k(x, 10)[0]", inputs)
    values = {
        "median": "median(x)",
        "quantile": "quantile(x, [0.1, 0.5, 0.9])",
        "nanmean": "nanmean(x)",
        "nanstd": "nanstd(x)",
        "histogram": "histogram(x, 64)[0]",
        "cummax": "maximum.accumulate(x)",
    }
    for function, value in values.items():
        yield Case(f"statistics/{function}/float32/flat", value, vector)
    integers = {"i": Data((side * side,), "int32", 0, side)}
    yield Case("statistics/unique/int32/flat", "unique_counts(i)[1]", integers)
    yield Case("statistics/cov/float32/wide", "cov(x)", {"x": Data((side // 32, side * 32))})


def joins(side: int) -> Iterator[Case]:
    values = {
        "concatenate0": "concatenate([x, y], axis=0)",
        "concatenate1": "concatenate([x, y], axis=1)",
        "stack0": "stack([x, y])",
        "stack2": "stack([x, y], axis=2)",
        "pad": "pad(x, 1)",
        "pad-edge": "pad(x, 1, mode='edge')",
        "tile": "tile(x, (1, 2))",
        "repeat0": "repeat(x, 2, axis=0)",
        "repeat1": "repeat(x, 2, axis=1)",
        "roll": "roll(x, (1, 1), axis=(0, 1))",
        "flip": "flip(x)",
        "transpose": "x.T",
    }
    for (what, value), (kind, shape) in itertools.product(
        values.items(), matrix_shapes(side * 3 // 4).items()
    ):
        inputs = dict.fromkeys("xy" if "y]" in value else "x", Data(shape))
        yield Case(f"join/{what}/float32/{kind}", value, inputs)


def gathers(side: int) -> Iterator[Case]:
    count = side * side // 2
    for kind, length in (("short", side // 2), ("long", count)):
        for dtype in ("uint8", "float32", "float64"):
            indices = Data((count,), "int64", 0, length - 1)
            inputs = {"x": Data((length,), dtype, 0, 99), "i": indices}
            yield Case(f"gather/elements/{dtype}/{kind}", "x[i]", inputs)
    inputs = dict.fromkeys(["out", "x"], Data((count,)))
    inputs["i"] = Data((count,), "int64", order="distinct")
    yield Case("gather/scatter/float32/flat", "x", inputs, target="i")
    for kind, shape in (matrix_shapes(side) | {"embedding": (count // 64, 64)}).items():
        x, (rows, columns) = Data(shape), shape
        for axis, what in enumerate(("rows", "columns")):
            inputs = {"x": x, "i": Data((shape[axis],), "int64", 0, shape[axis] - 1)}
            yield Case(f"gather/{what}/float32/{kind}", f"take(x, i, axis={axis})", inputs)
        inputs = {"x": x, "i": Data(shape, "int64", 0, columns - 1)}
        yield Case(f"gather/along/float32/{kind}", "take_along_axis(x, i, axis=1)", inputs)
        inputs = {"out": x, "x": x, "i": Data((rows,), "int64", order="distinct")}
        yield Case(f"gather/scatter/float32/{kind}", "x", inputs, target="i")


def masks(side: int) -> Iterator[Case]:
    for kind, shape in ({"flat": (side * side,)} | matrix_shapes(side)).items():
        x = Data(shape)
        for what, mask in (("half", "x > 0"), ("few", "x > 1.96")):
            yield Case(f"mask/select-{what}/float32/{kind}", f"x[{mask}]", {"x": x})
        yield Case(f"mask/nonzero/float32/{kind}", "flatnonzero(x > 0)", {"x": x})
        name, in_jax = f"mask/fill/float32/{kind}", "where(x > 0, 1, out)"
        yield Case(name, "1", {"out": x, "x": x}, target="x > 0", in_jax=in_jax)
        if kind in ("round", "tall", "awkward"):
            inputs = {"x": x, "keep": Data(shape[:1], "bool")}
            yield Case(f"mask/rows/float32/{kind}", "x[keep]", inputs)


def stencils(side: int) -> Iterator[Case]:
    def shifted(steps: tuple[int, ...]) -> str:
        return "x[" + ", ".join((":-2", "1:-1", "2:")[step + 1] for step in steps) + "]"

    edge = 2 * round(side ** (2 / 3) / 2)
    grids = {"square": (side, side), "cube": (edge,) * 3, "slab": (side // 2, side // 4 + 1, 7)}
    for (kind, shape), dtype in itertools.product(grids.items(), ("float32", "float64")):
        box = list(itertools.product((-1, 0, 1), repeat=len(shape)))
        star = [steps for steps in box if np.abs(steps).sum() <= 1]
        inputs = dict.fromkeys(["out", "x"], Data(shape, dtype))
        for points in (star, box):
            value = f"({' + '.join(map(shifted, points))}) * {1 / len(points):.3f}"
            inside = ", ".join(["1:-1"] * len(shape))
            yield Case(f"stencil/points{len(points)}/{dtype}/{kind}", value, inputs, target=inside)


def interleaved_bytes(side: int) -> Iterator[Case]:
    for kind, channels in (("rgb", 3), ("rgba", 4)):
        pixels = {"x": Data((side // 2, side // 2, channels), "uint8", 0, 255)}
        red, green, blue = (f"x[..., {channel}]" for channel in range(3))
        grey = f"0.3 * float32({red}) + 0.6 * float32({green}) + 0.1 * float32({blue})"
        yield Case(f"bytes/grey/uint8/{kind}", grey, pixels)
        yield Case(f"bytes/channel/uint8/{kind}", green, pixels)
        yield Case(f"bytes/swap/uint8/{kind}", "x[..., ::-1]", pixels)
        yield Case(f"bytes/planes/uint8/{kind}", "transpose(x, (2, 0, 1))", pixels)
        inputs = {**pixels, "gain": Data((channels,))}
        yield Case(f"bytes/scale/uint8/{kind}", "x * gain", inputs)
        planes = {"x": Data((channels, side // 2, side // 2), "uint8", 0, 255)}
        yield Case(f"bytes/pixels/uint8/{kind}", "transpose(x, (1, 2, 0))", planes)


def products(side: int) -> Iterator[Case]:
    count = side * side
    shapes: dict[tuple[str, str], tuple[Shape, Shape]] = {}
    for length in (side // 4, side * 3 // 8, side // 2 - 1, side // 2, side):
        shapes["square", str(length)] = (length, length), (length, length)
    for kind, (rows, columns) in matrix_shapes(side).items():
        shapes["matvec", kind] = (rows, columns), (columns,)
        shapes["vecmat", kind] = (rows,), (rows, columns)
    shapes["dot", "flat"] = (count,), (count,)
    for width in (3, 16, 64):
        shapes["tall", str(width)] = (count // 2 // width, width), (width, width)
        shapes["gram", str(width)] = (width, count // 2 // width), (count // 2 // width, width)
    shapes["thin", "8"] = (side, side), (side, 8)
    shapes["outer", "8"] = (side, 8), (8, side)
    for length in (3, 4, 8, 32):
        stack = (max(1, count // 2 // length**2), length, length)
        shapes["stack", str(length)] = stack, stack

    def product(what: str, dtype: str, kind: str, left: Shape, right: Shape) -> Case:
        name, inputs = f"product/{what}/{dtype}/{kind}", {"x": Data(left, dtype)}
        inputs["y"] = Data(right, dtype)
        return Case(name, "x @ y", inputs, in_numpy="matmul(x, y, out=out)")

    for dtype, ((what, kind), pair) in itertools.product(("float32", "float64"), shapes.items()):
        yield product(what, dtype, kind, *pair)
    for dtype in ("int32", "complex64"):
        yield product("square", dtype, str(side // 4), *shapes["square", str(side // 4)])


def contractions(side: int) -> Iterator[Case]:
    eighth, half = side // 8, side // 2
    forms: dict[str, tuple[str, list[Shape]]] = {
        "transposed": ("ji,kj->ik", [(half, half), (half, half)]),
        "heads": ("bqhd,bkhd->bhqk", [(4, eighth, 8, 64), (4, eighth, 8, 64)]),
        "rows": ("ij,ij->i", [(side, side), (side, side)]),
        "trace": ("ij,ji->", [(side, side), (side, side)]),
        "bilinear": ("bi,ij,bj->b", [(4 * side, eighth), (eighth, eighth), (4 * side, eighth)]),
        "chain": ("ij,jk,k->i", [(side, side), (side, side), (side,)]),
    }
    for what, (subscripts, shapes) in forms.items():
        inputs = {name: Data(shape) for name, shape in zip("xyz", shapes, strict=False)}
        value = f"einsum('{subscripts}', {', '.join(inputs)}, optimize=True)"
        yield Case(f"einsum/{what}/float32", value, inputs)
    vectors = Data((side * side // 4, 3))
    yield Case("product/cross/float32", "cross(x, y)", {"x": vectors, "y": vectors})
    yield Case(
        "product/kron/float32", "kron(x, y)", {"x": Data((32, 32)), "y": Data((side // 32,) * 2)}
    )
    for taps in (5, 127):
        inputs = {"x": Data((side * side // 4,)), "y": Data((taps,))}
        yield Case(f"convolve/line/float32/{taps}", "convolve(x, y, 'same')", inputs)
    windows = "sliding_window_view(x, (3, 3), axis=(2, 3))"
    yield Case(
        "convolve/layer/float32",
        f"einsum('nchwij,ocij->nohw', {windows}, y, optimize=True)",
        {"x": Data((max(1, side // 64), 16, 34, 34)), "y": Data((32, 16, 3, 3))},
        in_jax="conv(x, y, (1, 1), 'VALID')",
    )


def everyday(side: int) -> Iterator[Case]:
    matrix = Data((side, side // 2))
    values = {
        "diff": "diff(x, 2)",
        "gradient0": "gradient(x, axis=0)",
        "gradient1": "gradient(x, 0.5, axis=1, edge_order=2)",
        "trapezoid": "trapezoid(x)",
        "polyval": "polyval(x[0, :8], x)",
        "tril": "tril(x)",
        "nan_to_num": "nan_to_num(x)",
        "sinc": "sinc(x)",
    }
    for what, value in values.items():
        yield Case(f"everyday/{what}/float32", value, {"x": matrix})
    points = {"p": Data((1000,), "float64", order="sorted"), "f": Data((1000,), "float64")}
    inputs = {"x": Data((side * side // 2,), "float64"), **points}
    yield Case("everyday/interp/float64", "interp(x, p, f)", inputs)


def solves(side: int) -> Iterator[Case]:
    count = 100_000 * side**2 // 2048**2
    stacks = {"4": (count, 4, 4), "32": (max(1, count // 100), 32, 32), "large": (side, side)}
    for (kind, shape), dtype in itertools.product(stacks.items(), ("float32", "float64")):
        x, y = Data(shape, dtype, order="pivoted"), Data((*shape[:-1], 1), dtype)
        yield Case(f"linalg/solve/{dtype}/{kind}", "linalg.solve(x, y)", {"x": x, "y": y})
    for kind, shape in (stacks | {"large": (side // 2, side // 2)}).items():
        inputs = {"x": Data(shape, "float64", order="dominant")}
        for what, part in (("inv", ""), ("slogdet", "[1]"), ("cholesky", ""), ("qr", "[0]")):
            yield Case(f"linalg/{what}/float64/{kind}", f"linalg.{what}(x){part}", inputs)


FAMILIES = (
    *(elementwise, by_scalars, reductions, scans, sorts, statistics, joins, everyday),
    *(gathers, masks, stencils, interleaved_bytes, products, contractions, solves),
)


def all_cases(side: int) -> list[Case]:
    return [case for family in FAMILIES for case in family(side)]
