"""Seeded reductions over segments, sparse products and extremes at indices, against NumPy."""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator

import numpy as np
from clview import DTYPES, Array
from numpy.random import Generator
from verdict import Case, Trial, judge

Inputs = dict[str, Array]
VIEWS = ("a", "a", "a[::-1]", "a.T", "(a * a)", "roll(a, 3, axis=0)", "a.T.reshape(a.shape)")


def small_numbers(rng: Generator, shape: tuple[int, ...], dtype: np.dtype[np.generic]) -> Array:
    """Their sums and products are exact in any order."""
    values: Array = rng.choice([-1, 1, 1, 2, 0], shape, p=[0.3, 0.3, 0.3, 0.05, 0.05])
    if dtype.kind == "c":
        values = values * rng.choice([1, 1j], shape)
    return (abs(values) if dtype.kind == "u" else values).astype(dtype)


def any_type(rng: Generator) -> np.dtype[np.generic]:
    return DTYPES[rng.integers(len(DTYPES))]


def in_numpy(text: str, inputs: Inputs) -> Case:
    names = {**vars(np), **{name: array.copy() for name, array in inputs.items()}}
    *statements, last = text.split("; ")
    try:
        exec("; ".join(statements), names)
        return Case(text, eval(last, names))
    except IndexError:
        return Case(text, None)


def starts_within(rng: Generator, length: int) -> Array:
    starts = rng.integers(0, length, rng.choice([0, 1, 2, 5, 9]))
    if rng.random() < 0.7:
        starts.sort()
    if len(starts) and rng.random() < 0.08:
        starts[rng.integers(len(starts))] = rng.choice([-1, length])
    return np.asarray(starts, rng.choice(["i2", "i4", "i8"]))


def any_shape(rng: Generator) -> tuple[int, ...]:
    shape = [int(rng.choice([1, 2, 3, 9])) for _ in range(rng.integers(3))]
    shape.insert(rng.integers(len(shape) + 1), int(rng.choice([1, 7, 19, 70])))
    return tuple(shape)


def reduceat(rng: Generator) -> tuple[Inputs, Case]:
    inputs = {"a": small_numbers(rng, any_shape(rng), any_type(rng))}
    name, view = rng.choice(["add", "add", "multiply", "minimum", "maximum"]), rng.choice(VIEWS)
    if inputs["a"].dtype.kind == "f" and rng.random() < 0.3:
        inputs["a"].flat[rng.integers(inputs["a"].size)] = np.nan
    shape = eval(view, {**vars(np), **inputs}).shape
    axis = rng.integers(-len(shape), len(shape))
    inputs["i"] = starts_within(rng, shape[axis])
    dtype = ", dtype=a.dtype" if rng.random() < 0.2 else ""
    return inputs, in_numpy(f"{name}.reduceat({view}, i, axis={axis}{dtype})", inputs)


def gradient(rng: Generator) -> tuple[Inputs, Case]:
    """The sums of an identity matrix are the matrix of the operation."""
    a = small_numbers(rng, any_shape(rng), np.dtype("f4"))
    axis = rng.integers(a.ndim)
    starts = rng.integers(0, a.shape[axis], rng.integers(1, 7))
    starts = np.sort(starts) if rng.random() < 0.5 else starts
    weights = small_numbers(rng, np.add.reduceat(a, starts, axis).shape, a.dtype)
    matrix = np.add.reduceat(np.eye(a.shape[axis], dtype="f4"), starts)
    shares = np.moveaxis(np.tensordot(matrix, weights, (0, axis)), 0, axis)
    text = f"grad(sum(w * add.reduceat(a * a, i, {axis})), a)"
    return {"a": a, "i": starts, "w": weights}, Case(text, 2 * a * shares)


def sparse_product(rng: Generator) -> tuple[Inputs, Case]:
    rows, columns = (int(rng.choice([1, 4, 11])) for _ in range(2))
    counts = rng.choice([0, 0, 1, 3, 20], rows)
    indices = rng.integers(0, columns, counts.sum())
    data = small_numbers(rng, indices.shape, any_type(rng))
    transposed = rng.random() < 0.5
    shape = (rows if transposed else columns, *[(), (3,), (9,)][rng.integers(3)])
    x = small_numbers(rng, shape, data.dtype if rng.random() < 0.7 else np.dtype("f4"))
    dense = np.zeros((rows, columns), np.result_type(data, x))
    np.add.at(dense, (np.repeat(np.arange(rows), counts), indices), data)
    inputs = {"d": data, "i": indices, "p": np.cumsum([0, *counts]), "x": x}
    if transposed:
        return inputs, Case(f"csr_transposed_matmul(d, i, p, {columns}, x)", dense.T @ x)
    return inputs, Case("csr_matmul(d, i, p, x)", dense @ x)


def extremes_at(rng: Generator) -> tuple[Inputs, Case]:
    a = small_numbers(rng, any_shape(rng), any_type(rng))
    view = rng.choice(["a", "a[::-1]", "a.T"])
    shape = eval(view, {"a": a}).shape
    indices = rng.integers(-shape[0], shape[0], rng.choice([0, 1, 4, 30]))
    b = small_numbers(rng, (len(indices), *shape[1:])[rng.integers(2) :], a.dtype)
    if a.dtype.kind == "f" and b.size and rng.random() < 0.3:
        b.flat[0] = np.nan
    inputs = {"a": a, "i": indices, "b": b}
    name = rng.choice(["minimum", "maximum"])
    source = f"{view}[i[::-1]]" if rng.random() < 0.2 else "b"
    return inputs, in_numpy(f"{name}.at({view}, i, {source}); a", inputs)


FAMILIES: list[Callable[[Generator], tuple[Inputs, Case]]] = [
    *(reduceat, reduceat, reduceat),
    *(gradient, sparse_product, sparse_product, extremes_at),
]


def trials(seed: int, count: int) -> Iterator[Trial]:
    for number in range(count):
        inputs, case = FAMILIES[number % len(FAMILIES)](np.random.default_rng([seed, number]))
        types = ", ".join(f"{name} {a.dtype} {a.shape}" for name, a in inputs.items())
        yield f"seed {seed}, case {number}: {case.text}, with {types}", inputs, case


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=56, help="how many to run")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    return judge("segment", trials(options.seed, options.cases))


if __name__ == "__main__":
    sys.exit(main())
