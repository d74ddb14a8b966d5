"""Formulas on arrays large enough for whole vectors, tails, several tiles and several passes.

Each formula stands for one path through the planner. The seed picks its types and lengths, and the
elements are small integers, so that most results are exact in any order of summation.
"""

import argparse
import random
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from clview import Array
from random_views import NUMPY_NAMES
from verdict import Case, Trial, judge

ANY, REAL, SUMMABLE, FLOAT = "bBhiIlefdFD", "bBhiIlefd", "bBhiIlffdd", "fd"


@dataclass
class Path:
    """`x`, `y` and `z` have the given axes. `i` holds positions in `x`, and `p` permutes them."""

    axes: str
    text: str
    types: str = ANY
    exact: bool = True


PATHS = [
    # Streams: peeled heads, tails, steps and conversions.
    Path("N", "x + y * z"),
    Path("N", "z[3:-2] = x[:-5] - y[5:]; z"),
    Path("N", "z[::-1] += x; z"),
    Path("N", "z[1::3] = x[1::3] * y[::-1][1::3]; z"),
    Path("N", "x[:-1:2] + x[1::2]"),
    Path("N", "x[1:] += x[:-1]; x"),
    Path("N", "x, y = x + y, x - y; x * y"),
    Path("N", "where(x > 1, y, z * 0.5)", REAL),
    Path("N", "exp(-x * x) * sin(y) + sqrt(abs(z))", FLOAT, exact=False),
    Path("HUGE", "z[1:] = x[:-1] + y[1:]; z", FLOAT),
    # Rows.
    Path("A B", "x * y[:, :1] + z[0]"),
    Path("A B", "z[1:-1, 1:-1] = x[2:, 1:-1] + x[:-2, 1:-1] - x[1:-1, 2:] * x[1:-1, :-2]; z"),
    Path("A B", "roll(x, 1, 0) + roll(y, -3, 1)"),
    Path("A B", "pad(x, ((1, 2), (3, 1)), mode='reflect') * 2"),
    Path("A B", "concatenate((x, y[:, 1::2], z), axis=1)"),
    Path("TALL FEW", "x * y[0] + z[:, :1]"),
    Path("TALL FEW", "z[:, 1] = x[:, 0] * y[:, -1]; z"),
    Path("FEW TALL", "x[::-1] - y[:, :1]"),
    Path("FEW FEW C FEW FEW C", "x[:, ::-1, :, :, :, 1:] + y[..., :-1] * z[:1, :, :1, :, :1, 1:]"),
    # Transposed tiles, and reshapes that need a second layer.
    Path("A B", "copy(x.T) + y.T"),
    Path("A A", "x + y.T - z[::-1].T"),
    Path("A A", "x += x.T; x"),
    Path("A A", "z.T[1:, :-1] = x[:-1, 1:]; z"),
    Path("TALL FEW", "x.T + y.reshape(x.shape[::-1])"),
    Path("FEW TALL", "x.T + y.reshape(x.shape[::-1])"),
    Path("C D E", "x.transpose((0, 2, 1)) + y.transpose((2, 1, 0)).reshape(len(x), -1, len(x[0]))"),
    Path("A B", "x[:, 1:].ravel()[5:] + y[:, 1:].T.ravel()[:-5]"),
    # Structs.
    Path("N", "r = structs(columns(a=x, b=y, c=z)); r['a'] += r['b'] ** 2; r['a'] - r['c']", REAL),
    Path("N", "r = structs(columns(a=x, n=i)); r['a'], r['n'] = 1, r['n'] * 2; r['a'] + r['n']"),
    Path("N", "r = structs(columns(a=x, n=i)); r[...] = r[argsort(r['n'])]; r['a']"),
    # Index arrays and masks.
    Path("N", "x[i] + y"),
    Path("N", "z[p] = x + y; z"),
    Path("N", "z[i] = x; z"),
    Path("A B", "z[p, 1:] += x[i, :-1]; z"),
    Path("B A", "x.T[:, i][::2] * 2"),
    Path("N", "z[x > 1] = y[x > 1]; z", REAL),
    Path("A B", "nonzero(x > 2)[1]", REAL),
    Path("N", "add_at(z, i, x); z"),
    Path("N", "add_at(z, i % 37, x); z", SUMMABLE),
    Path("A B", "add_at(z, i, x); z"),
    Path("N", "bincount(i % 5003, x)", SUMMABLE),
    # Reductions.
    Path("N", "sum(abs(x[1:] - y[:-1]))", SUMMABLE),
    Path("HUGE", "sum(x)", SUMMABLE),
    Path("N", "dot(x[::-3], y[::3])", FLOAT),
    Path("A B", "sum(x * y, axis=0)", SUMMABLE + "FD"),
    Path("A B", "sum(x[:, 1:], axis=1)", SUMMABLE + "FD"),
    Path("A A", "sum(x * y.T)", SUMMABLE),
    Path("TALL FEW", "sum(x, axis=0)", SUMMABLE),
    Path("TALL FEW", "max(x, axis=1)", REAL),
    Path("FEW TALL", "sum(x, axis=1)", SUMMABLE),
    Path("FEW TALL", "argmin(x, axis=0)", REAL),
    Path("C D E", "sum(x[:, ::2], axis=(0, 2))", SUMMABLE),
    Path("C D E", "min(x * y + z, axis=1, keepdims=True)", REAL),
    Path("N", "argmax(p % 1000 + x)", REAL),
    Path("A B", "argmax((x * y + z).T, axis=1)", REAL),
    Path("N", "argmax(where(p < 3, nan, x))", FLOAT),
    Path("A B", "min(where(x + y + z == 9, nan, x), axis=0)", FLOAT),
    Path("N", "any(p == len(p) - 1) & all(p >= 0) & ~all(p > 0)"),
    Path("A B", "var(x, axis=0) + mean(y)", SUMMABLE, exact=False),
    Path("A B", "x - max(x + y, axis=1, keepdims=True) + sum(z, axis=0)", SUMMABLE),
    Path("A B", "e = exp(x - max(x, 1, keepdims=True)); e / sum(e, 1, keepdims=True)", "fd", False),
    Path("FEW TALL", "x / sum(abs(x), axis=1, keepdims=True) * 1000", FLOAT, exact=False),
    Path("A B", "x -= max(x, axis=1, keepdims=True); x", REAL),
    Path("TALL FEW", "z[...] = x - sum(x * y, axis=1, keepdims=True); z", SUMMABLE),
    Path("FEW TALL", "x, y = x - min(x, axis=0), y + max(x, axis=0); x * y", REAL),
    # Short axes, unrolled within other work.
    Path("TALL FEW", "x[...] = concatenate((x[:, 1:], y[:, :1] * z[:, -1:]), axis=1) - x; x"),
    Path("N", "sum(stack((x, roll(y, 1), x * z))[[2, 0, 0, 1]], axis=0)", SUMMABLE),
    Path("A FEW", "d = x - y[:, None]; sum(d * max(d, axis=2, keepdims=True), axis=1)", "ilfd"),
    Path("A FEW", "argmin(sum((x - y[:, None]) ** 2, axis=2), axis=1)", "ilfd"),
    # Scans, order and generated products.
    Path("N", "cumsum(x[::-1])", SUMMABLE),
    Path("A B", "cumsum(x, axis=0) - cumsum(y, axis=1)", SUMMABLE),
    Path("N", "argsort(x * y + z)", REAL),
    Path("N", "argsort(where(y > 2, nan, x * z))", FLOAT),
    Path("A B", "sort(x * y + z, axis=0)", REAL),
    Path("N", "searchsorted(sort(i), p)"),
    Path("N", "maximum.accumulate(p * x)", "il"),
    Path("D E", "x @ y.T", "bhil"),
    Path("A A", "z += x.T[::-1] @ y[p]; z", "ifd"),
    Path("D D", "x.T[1:, 2:] = (x @ y)[1:, 2:] * 2 - z[0, 2:]; x", "ilfd"),
    Path("D D", "z[p] = (x @ y).T + (y @ z); z", "fdF"),
    Path("C D D", "einsum('bij,bkj->kbi', x, y[::-1]) + z[0, :, :1, None]", "ifd"),
    Path("A A", "x[:, :84].reshape(-1, 6, 7) @ y[::-1, :70].reshape(-1, 7, 5)", "ifdF"),
    Path("TALL C", "x.T @ where(y > 0, y, z)", "hfd"),
]

LENGTHS = {
    "HUGE": (4_200_000, 4_400_000),
    "N": (40_000, 300_000),
    "TALL": (9_000, 70_000),
    "A": (130, 700),
    "B": (130, 1_100),
    "C": (5, 20),
    "D": (40, 150),
    "E": (40, 300),
}


def draw_inputs(path: Path, rng: random.Random) -> dict[str, Array]:
    lengths = {axis: rng.randint(*bounds) | 1 for axis, bounds in LENGTHS.items()}
    if rng.random() < 0.25:
        # Aligned rows take other paths than odd ones.
        lengths = {axis: -(-length // 16) * 16 for axis, length in lengths.items()}
    shape = [rng.randint(2, 5) if axis == "FEW" else lengths[axis] for axis in path.axes.split()]
    dtype = np.dtype(rng.choice(path.types))
    generator = np.random.default_rng(rng.getrandbits(32))

    def draw(name: str) -> Array:
        if name in "ip":
            length = shape[0]
            return (
                generator.integers(0, length, length)
                if name == "i"
                else generator.permutation(length)
            )
        real, imaginary = generator.integers(-3 * (dtype.kind != "u"), 4, (2, *shape), np.int8)
        return np.asarray(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)

    return {name: draw(name) for name in sorted(set(re.findall(r"\b[xyzip]\b", path.text)))}


def make_case(path: Path, inputs: dict[str, Array]) -> Case:
    """add_at(a, i, b) is NumPy's add.at, and clview's accumulate(a[i], b)."""
    *statements, last = path.text.split("; ")
    names = {name: array.copy() for name, array in inputs.items()} | NUMPY_NAMES
    names["add_at"] = np.add.at
    exec("\n".join(statements), names)
    text = re.sub(r"add_at\((\w), (.*), ", r"accumulate(\1[\2], ", path.text)
    return Case(text, np.asarray(eval(last, names)), path.exact)


def trials(options: argparse.Namespace) -> Iterator[Trial]:
    for path in (path for path in PATHS if options.only in path.text):
        inputs = draw_inputs(path, random.Random(f"{options.seed} {path.axes} {path.text}"))
        first = inputs.get("x", next(iter(inputs.values())))
        title = f"--seed {options.seed}, {first.dtype} {first.shape}: {path.text}"
        if options.verbose:
            print(title, flush=True)
        yield title, inputs, make_case(path, inputs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="run the formulas that hold this text")
    parser.add_argument("--verbose", action="store_true", help="print each case before it runs")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    return judge("large", trials(options))


if __name__ == "__main__":
    sys.exit(main())
