"""Seeded solves, factors and norms, in numpy.linalg and in clview.

Small matrices suit Oclgrind. Those of an order over 181, or 64 on a GPU, are cut into panels.
"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from clview import Array
from verdict import Case, Trial, judge

Shape = tuple[int, ...]
Problem = tuple[str, dict[str, Array]]


def solve_triangular(
    a: Array, b: Array, trans: str = "N", lower: bool = False, unit_diagonal: bool = False
) -> Array:
    """SciPy's, which the judges do without."""
    a = np.tril(a) if lower else np.triu(a)
    a = np.where(np.eye(a.shape[-1], dtype=bool), 1, a) if unit_diagonal else a
    return np.linalg.solve({"N": a, "T": a.mT, "C": a.mT.conj()}[trans], b)


NAMES = {**vars(np), **vars(np.linalg), "solve_triangular": solve_triangular}


class Maker:
    """Matrices whose singular values are near 1, so that answers agree to a few epsilons."""

    def __init__(self, seed: int, dtype: str) -> None:
        self.random = np.random.default_rng(seed)
        self.dtype = np.dtype(dtype)

    def noise(self, *shape: int) -> Array:
        values: Any = self.random.uniform(-1, 1, shape)
        if self.dtype.kind == "c":
            values = values + 1j * self.random.uniform(-1, 1, shape)
        return np.asarray(values, self.dtype)

    def dominant(self, *shape: int) -> Array:
        """Positive definite in either triangle, and not symmetric."""
        rows, columns = shape[-2:]
        spread = 0.2 / (1 + max(rows, columns)) ** 0.5
        return np.asarray(np.eye(rows, columns) + spread * self.noise(*shape), self.dtype)

    def shuffled(self, *shape: int) -> Array:
        """Needs pivoting, in another order for each matrix of the stack."""
        order = self.random.random((*shape[:-1], 1)).argsort(axis=-2)
        return np.take_along_axis(self.dominant(*shape), order, axis=-2)


def factorings(make: Maker, stack: Shape, n: int) -> Iterator[Problem]:
    a, b = make.shuffled(*stack, n, n), make.noise(*stack, n, 3)
    yield "solve(a, b)", {"a": a, "b": b}
    for text in ("inv(a)", "det(a)", "slogdet(a)[0]", "slogdet(a)[1]"):
        yield text, {"a": a}
    a = make.dominant(*stack, n, n)
    yield "cholesky(a)", {"a": a}
    yield "solve_triangular(a, b, lower=True)", {"a": a, "b": b}
    yield "solve_triangular(a, b)", {"a": a, "b": b}
    for rows, columns, mode in ((n + 3, n, "complete"), (n, n + 2, "reduced")):
        text = f"concatenate((qr(a, '{mode}')[0].mT, qr(a, '{mode}')[1]), axis=-1)"
        yield text, {"a": make.shuffled(*stack, rows, columns)}


def variations(make: Maker) -> Iterator[Problem]:
    pairs: list[tuple[Shape, Shape]] = [
        ((3, 3), (3,)),
        ((2, 3, 3), (3,)),
        ((3, 3), (9, 3, 2)),
        ((2, 1, 3, 3), (4, 3, 1)),
        ((1, 2, 3, 3), (3, 1, 1, 3, 2)),
        ((0, 3, 3), (3, 2)),
        ((3, 3), (0, 3, 2)),
        ((2, 0, 0), (0, 2)),
        ((2, 3, 3), (2, 3)),
        ((2, 3, 3), (3, 3, 1)),
        ((3, 2), (3,)),
    ]
    for left, right in pairs:
        yield "solve(a, b)", {"a": make.shuffled(*left), "b": make.noise(*right)}
    operands = {"a": make.dominant(2, 4, 4), "b": make.noise(4, 2)}
    for text in (
        "solve(a.mT[::-1, ::-1], b[::-1])",
        "solve(a[[1, 1, 0]] * 2, b + 1)",
        "cholesky(a, upper=True)",
        "solve_triangular(a, b, 'T')",
        "solve_triangular(a, b[:, 0], trans='C', lower=True, unit_diagonal=True)",
        "qr(a[:, :, :3], mode='r')",
        "qr(a * eye(4, dtype=a.dtype))[1]",
        "qr(a[:, :, :0], 'complete')[0]",
        "qr(a[:, :0])[1]",
        "det(a[:, :0, :0])",
        "slogdet(a[:, :0, :0])[1]",
        "slogdet(a * 1e30)[1]",
        "slogdet(a * (arange(4) != 2))[0]",
        *(f"matrix_power(a, {n})" for n in (0, 1, 6, -3)),
        *(f"matrix_norm(a[:, 1:], ord={order})" for order in ("'fro'", 1, -1, "inf", "-inf")),
        "norm(a, 1, (2, 0), True)",
        "norm(b, inf)",
        "norm(a, 1, (1, -2))",
        "matrix_norm(b[:0], ord=inf)",
    ):
        yield text, operands
    for rows, columns, rest in ((5, 3, ()), (2, 4, (2,)), (3, 0, (2,))):
        operands = {"a": make.shuffled(rows, columns), "b": make.noise(rows, *rest)}
        for part in range(3):
            yield f"lstsq(a, b, rcond=None)[{part}]", operands


def types() -> Iterator[Problem]:
    a = np.array([[0, 1], [1, 1]])
    for left, right in (("?", "?"), ("i1", "f4"), ("f4", "c8"), ("f8", "c8"), ("f2", "f4")):
        yield "solve(a, b)", {"a": a.astype(left), "b": a.astype(right)}
    for text in ("det(a)", "matrix_power(a, 13)", "matrix_power(a, -2)", "norm(a, 'fro')"):
        yield text, {"a": a.astype("i1")}


def problems(options: argparse.Namespace) -> Iterator[Problem]:
    makers = [Maker(options.seed, dtype) for dtype in options.dtypes]
    for make in makers:
        for order in options.orders:
            yield from factorings(make, (2,), order)
    if options.variations:
        yield from variations(makers[0])
        yield from types()


def trials(options: argparse.Namespace) -> Iterator[Trial]:
    for text, inputs in problems(options):
        try:
            expected = np.asarray(eval(text, {**NAMES, **inputs}))
        except (ValueError, TypeError):
            expected = None
        shapes = ", ".join(f"{name}: {a.dtype}{list(a.shape)}" for name, a in inputs.items())
        yield f"{text}  # {shapes}", inputs, Case(text, expected, exact=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dtypes", nargs="+", metavar="TYPE", help="the first gets the variations")
    parser.add_argument("--orders", type=int, nargs="*", default=[], help="sizes to factor")
    parser.add_argument("--variations", action="store_true", help="views, options and edge cases")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    return judge("linalg", trials(options))


if __name__ == "__main__":
    sys.exit(main())
