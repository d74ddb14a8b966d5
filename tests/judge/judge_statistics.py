"""Seeded random calls of the statistics and order functions, in NumPy and in clview."""

import argparse
import random
import sys
import warnings
from collections import namedtuple
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from clview import DTYPES, Array
from verdict import Case, Trial, judge

REALS = [dtype.name for dtype in DTYPES if dtype.kind != "c"]
NUMBERS = [name for name in REALS if name != "bool"]
FLOATS = ["float32", "float64"]
# NumPy subtracts narrow integers in their own type, and rounds each step of float16 work.
WIDE = ["int32", "int64", *FLOATS]
INEXACT = [*FLOATS, "complex64", "complex128"]
ALL = [dtype.name for dtype in DTYPES]
METHODS = (
    *("linear", "lower", "higher", "nearest", "midpoint", "inverted_cdf", "averaged_inverted_cdf"),
    *("closest_observation", "interpolated_inverted_cdf", "hazen", "weibull", "median_unbiased"),
    "normal_unbiased",
)

TopK = namedtuple("TopK", "values indices")


def top_k(a: Array, k: int, axis: int = -1, mode: str = "largest") -> TopK:
    """By a stable sort, with NaN last either way."""
    if k > a.shape[axis]:
        raise ValueError(k)
    keys = a if mode == "smallest" else -a if a.dtype.kind in "fc" else ~a
    indices = np.argsort(keys, axis, stable=True).take(range(k), axis)
    return TopK(np.take_along_axis(a, indices, axis), indices)


NAMES = {**vars(np), "top_k": top_k, "unique_values": lambda x: np.unique(x, equal_nan=False)}


class Call(random.Random):
    """Makes the parts of one formula, and keeps its inputs."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.inputs: dict[str, Array] = {}

    def shape(self, least_rank: int = 0) -> tuple[int, ...]:
        lengths = (0, *(1, 2, 3, 4, 5, 8) * 4)
        return tuple(self.choices(lengths, k=max(least_rank, self.choice((0, 1, 1, 2, 2, 2, 3)))))

    def name(self, array: Array) -> str:
        """An input, a view or an expression with these elements."""
        name, form = f"x{len(self.inputs)}", self.choice(("{}", "{}", "{}.T", "flip({})", "where"))
        self.inputs[name] = {"{}.T": array.T, "flip({})": np.flip(array)}.get(form, array)
        return f"where({name} == 1, {name}, {name})" if form == "where" else form.format(name)

    def array(self, types: list[str], shape: tuple[int, ...], odd: str = "nan inf -inf -0") -> str:
        """Small numbers with ties, and at times some of the `odd` floats."""
        dtype, draw = np.dtype(self.choice(types)), np.random.default_rng(self.getrandbits(32))
        reach = self.choice((2, 9, 120))
        values: Array = np.asarray(draw.integers(-reach * (dtype.kind in "ifc"), reach, shape))
        if dtype.kind in "fc":
            values = values / 4
            if odd:
                chosen = draw.random(shape) < self.choice((0, 0.1, 0.3, 0.8))
                values = np.where(chosen, draw.choice([*map(float, odd.split())], shape), values)
        if dtype.kind == "c":
            values = values + 1j * draw.integers(-2, 2, shape)
        return self.name(np.asarray(values).astype(dtype))

    def axis(self, rank: int) -> int:
        return self.randrange(-rank, rank)

    def axes(self, rank: int, several: bool = True) -> str:
        choices: list[Any] = [None, *[self.axis(rank)] * 2] if rank else [None]
        if several and rank:
            choices.append(tuple(self.sample(range(rank), self.randint(1, rank))))
        return f"axis={self.choice(choices)}, keepdims={self.flag()}"

    def flag(self) -> bool:
        return self.random() < 0.5


def medians(c: Call) -> str:
    shape, function = c.shape(), c.choice(("median", "nanmedian"))
    types = [*REALS, "complex64"] if function == "median" else WIDE
    return f"{function}({c.array(types, shape, 'nan')}, {c.axes(len(shape))})"


def quantiles(c: Call) -> str:
    function = c.choice(("quantile", "percentile", "nanquantile", "nanpercentile"))
    shape, scale = c.shape(), 100 if "percent" in function else 1
    if "nan" in function:  # NumPy drops the levels' axes from an empty result
        shape = tuple(length or 1 for length in shape)
    levels = [scale * q for q in (0, 1, 0.5, 0.25, 0.75, 0.1, 0.3, 1 / 3, 0.625, c.random())]
    q = c.choice((c.choice(levels), c.choice(levels), c.sample(levels, 3), [levels[:5]], 2 * scale))
    # The type of NumPy's result would depend on whether its first line is all NaN.
    types = ["int32", "float64"] if "nan" in function and isinstance(q, list) else WIDE
    method = c.choice(METHODS) if c.random() < 0.7 else "linear"
    options = f"{c.axes(len(shape))}, method='{method}'"
    if isinstance(q, list) and np.ndim(q) > 1 and "nan" in function:
        q = q[0]  # NumPy leaves a second axis of levels among the array's
    return f"{function}({c.array(types, shape)}, {q}, {options})"


def skipping_nan(c: Call) -> str:
    shape = c.shape()
    function = c.choice(("sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax"))
    types = [*INEXACT, "int16"] if function in ("sum", "prod", "mean", "var", "std") else ALL
    if function == "prod":
        types, shape = ["float64", "int8"], shape[:2]
    options = c.axes(len(shape), "arg" not in function)
    options += f", ddof={c.randrange(3)}" * (function in ("var", "std"))
    return f"nan{function}({c.array(types, shape, 'nan')}, {options})"


def running(c: Call) -> str:
    shape = c.choice((c.shape(1), (300,), (70, 2), (2, 90)))
    if c.random() < 0.7 or max(shape) > 9:
        function = c.choice(("minimum", "maximum"))
        return f"{function}.accumulate({c.array(ALL, shape)}, axis={c.axis(len(shape))})"
    options = f"{c.axis(len(shape))}, {c.choice(('None', 'None', 'int64'))}"
    x = c.array(["float64", "uint8"], shape, "nan")
    return f"nancum{c.choice(('sum', 'prod'))}({x}, {options})"


def averages(c: Call) -> str:
    shape = tuple(length or 1 for length in c.shape(1))
    axes = tuple(c.sample(range(len(shape)), c.randint(1, len(shape))))
    own = tuple(shape[axis] for axis in axes)
    weights = c.choice((None, shape, own, own))
    given = c.array([*WIDE, "bool"], weights, "") if weights else None
    options = f"{c.choice((None, axes, axes))}, {given}, True, keepdims={c.flag()}"
    return f"average({c.array([*WIDE, 'complex64'], shape, 'nan')}, {options})[{c.randrange(2)}]"


def covariances(c: Call) -> str:
    count, by_rows = c.randint(4, 16), c.flag()

    def variables() -> str:
        shape = c.choice(((count,), (2, count), (5, count)))
        return c.array([*WIDE, "complex128"], shape if by_rows else shape[::-1], "")

    def weights() -> str:
        return c.name(np.array(c.choices((1, 2, 3) * 9 + (-1,), k=count))) if c.flag() else "None"

    arguments = f"{variables()}, {variables() if c.flag() else None}, {by_rows}"
    if c.random() < 0.3:
        return f"corrcoef({arguments})"
    return f"cov({arguments}, {c.flag()}, {c.choice((None, 0, 2))}, {weights()}, {weights()})"


def edges(c: Call, least: int) -> list[float]:
    chosen = sorted(c.choices((-9, -2, -0.5, 0, 0.25, 1, 1.75, 3, 8), k=c.randint(least, 6)))
    return c.choice((chosen, chosen, chosen, chosen[::-1], c.sample(chosen, len(chosen))))


def histograms(c: Call) -> str:
    shape = c.shape()
    bins = c.choice((1, 3, 7, 10, edges(c, 2)))
    within = c.choice((None, None, (-2, 2), (0.1, 0.7), (1, 1), (-1.5, 30), (2, 1)))
    weights = c.array([*WIDE, "complex64"], shape, "") if c.random() < 0.3 else None
    x = c.array([*WIDE, "uint8", "float16"], shape, "nan" if c.flag() else "")
    density = c.flag() and isinstance(bins, int)
    return f"histogram({x}, {bins}, {within}, {density}, {weights})[{c.choice((0, 0, 1))}]"


def digits(c: Call) -> str:
    return f"digitize({c.array(NUMBERS, c.shape())}, {edges(c, 0)}, {c.flag()})"


def uniques(c: Call) -> str:
    shape = c.shape(1)
    if c.random() < 0.3:
        form = c.choice(("values({})", "counts({}).counts", "inverse({}).inverse_indices"))
        form = c.choice((form, "all({}).indices", "all({}).values"))
        return "unique_" + form.format(c.array(REALS, shape))
    flags = [c.flag(), c.flag(), c.flag()]
    axis = c.choice((None, c.axis(len(shape))))
    if axis is not None:
        shape = tuple(n + 3 if k == axis % len(shape) else min(n, 2) for k, n in enumerate(shape))
    x = c.array(ALL, shape, "") if axis is not None or c.flag() else c.array(REALS, shape)
    item = f"[{c.randint(0, sum(flags))}]" * any(flags)
    return (
        f"unique({x}, {', '.join(map(str, flags))}, {axis}, equal_nan={flags[1] or c.flag()}){item}"
    )


def members(c: Call) -> str:
    among = c.array(ALL, c.choice((c.shape(), (40,))))
    return f"isin({c.array(ALL, c.shape())}, {among}, invert={c.flag()})"


def partitions(c: Call) -> str:
    shape = tuple(length or 1 for length in c.shape(1))
    axis = c.axis(len(shape))
    x, kth = c.array(ALL, shape), c.randint(-shape[axis], shape[axis])
    if c.flag():
        return f"take(partition({x}, {kth}, {axis}), {kth}, {axis})"
    return (
        f"take(take_along_axis({x}, argpartition({x}, [0, {kth}], {axis}), {axis}), {kth}, {axis})"
    )


def tops(c: Call) -> str:
    shape = list(c.shape(1))
    axis = c.axis(len(shape))
    if c.random() < 0.7:
        shape = [min(length, 2) for length in shape]
        shape[axis] = c.choice((64, 131, 200, 263))
    options = f"{c.randint(0, 4)}, axis={axis}, mode='{c.choice(('largest', 'smallest'))}'"
    return f"top_k({c.array(ALL, tuple(shape))}, {options}).{c.choice(TopK._fields)}"


def lexsorts(c: Call) -> str:
    shape = c.shape(1)
    keys = ", ".join(c.array(ALL, shape) for _ in range(c.randint(1, 3)))
    return f"lexsort(({keys},), {c.axis(len(shape))})"


ROUNDED = (
    medians,
    quantiles,
    quantiles,
    skipping_nan,
    skipping_nan,
    running,
    averages,
    covariances,
)
EXACT = (digits, uniques, members, partitions, tops, lexsorts)
FAMILIES: tuple[Callable[[Call], str], ...] = (*ROUNDED, histograms, *EXACT)


def trials(options: argparse.Namespace) -> Iterator[Trial]:
    for number in range(options.first, options.first + options.cases):
        call, family = Call(f"{options.seed} {number}"), FAMILIES[number % len(FAMILIES)]
        text = family(call)
        try:
            expected = np.asarray(eval(text, {**NAMES, **call.inputs}))
        except (ValueError, TypeError, IndexError, ZeroDivisionError):
            expected = None
        inputs = ", ".join(f"{x.dtype}{list(x.shape)}" for x in call.inputs.values())
        title = f"--seed {options.seed} --first {number}: {text} on {inputs}"
        yield title, call.inputs, Case(text, expected, exact=family in EXACT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=60, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the number of the first")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    return judge("statistical", trials(options))


if __name__ == "__main__":
    sys.exit(main())
