"""NumPy's everyday functions: each text runs unchanged in Python and in clview.

A text that NumPy refuses must be refused. The last line gives one array, or several.
"""

import math
import sys
import warnings
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from clview import Array
from verdict import Case, Trial, judge


def make_inputs() -> dict[str, Array]:
    random = np.random.default_rng(3)
    odd = [np.nan, np.inf, -np.inf, -0.0, 1.5]
    return {
        "v": random.normal(size=7),
        "f": random.normal(size=(4, 5)).astype(np.float32),
        "h": random.normal(size=(3, 2, 4)).astype(np.float16),
        "z": random.normal(size=(7, 2)).view(np.complex128)[:, 0],
        "i": random.integers(-99, 99, (4, 5)).astype(np.int8),
        "u": random.integers(0, 20, 6).astype(np.uint8),
        "b": random.random((4, 5)) < 0.5,
        "t": np.cumsum(random.uniform(0.2, 1, 7)),
        "odd": np.array(odd, np.float32),
        "wild": np.array([complex(p, q) for p in odd for q in odd]),
    }


# Their results need no rounding, or are rounded as NumPy's are.
EXACT = """
diff(f.T[::-1] * 2, axis=0)
diff(i, 3)
diff(b)
diff(u, prepend=0)
diff(f, 2, 0, f[:2], 1.5)
diff(v, 0, prepend=1)
diff(v, 9)
diff(v, -1)
diff(v[0])
diff(v, axis=None)
gradient(f)
gradient(f.T, 0.5, 3, axis=(1, -2))
gradient(u[:2])
gradient(h, 0.25, axis=-1)
gradient(v[:2], edge_order=2)
gradient(v, edge_order=3)
gradient(f, 1, 2, 3)
gradient(f, v)
gradient(v, t[1:])
gradient(b)
interp(t, t, v)
interp([-1, 0, 0.5, 1, 1.5, 2, 3, 3.5, 4, 5, nan], [0, 1, 2, 3, 4], [1, inf, inf, 2, nan])
interp([0, 1, 1.5, 2, 3], [1, 1, 2, 2], [5, 6, 7, 8], left=-1)
interp(odd, [1.5], [3], right=9)
interp(odd, [0, 2], [1, 2])
interp(v[:0], t, v)
interp(v, [], [])
interp(v, t, u)
interp(z, t, v)
interp(v, t, v, period=0)
polyval([2, -1, 3], i)
polyval([], f)
polyval(u[:3], 2)
polyval(3, v)
meshgrid(u, u[:2] + 1, u[::2])
meshgrid(f, f[0], indexing='ij')
meshgrid(v, 2.5, sparse=True)[0]
meshgrid(v, indexing='yx')
indices((2, 1, 3))
indices((3, 0), float32)
indices(())
indices((2, 3), uint8, sparse=True)[1]
indices((2, -1))
unravel_index(u, (2, 5, 2))
unravel_index(u.reshape(2, 3), (4, 5), order='F')
f[unravel_index(argmax(f), f.shape)]
unravel_index(u[:0], (2, 2))
unravel_index([3, -1], (2, 2))
unravel_index(4, (2, 2))
unravel_index(v, (9,))
argwhere(h > 0)
argwhere(v[0])
argwhere(v > 9)
flatnonzero(b.T)
tril(f), triu(f), tril(f, -2), triu(f, 3), tril(f, 99), triu(f, 99)
tril(h.mT, 1)
triu(b, -1)
triu(odd)
tril(v[0])
diag(odd)
diag(u, 2), diag(u + 1, -2)
diag(i, -1)
diag(v[:0], 1)
diag(h)
trace(i, 1)
hstack((u, 2.5, v))
hstack([f, i[:, :2]], dtype=float64)
hstack((f, v))
vstack((f, odd, b))
vstack((1, 2))
column_stack((f.T, odd, i[0]))
dstack((f, i))
dstack((v, t))
vstack([])
append(f, 1)
append(i, b[:1], axis=0)
append(f, odd, axis=0)
split(f, 2)
split(f, 2, axis=1)
split(v, 0)
concatenate(split(f, [1, -1, 9, 2], 1)[::-1], axis=1)
split(v, array([2, 5]))[1]
concatenate(array_split(v, 5)[::-1])
hsplit(u, 3)
hsplit(f, 5)
vsplit(f, 4)
vsplit(u, 2)
unstack(h, axis=-2)
unstack(v[0])
broadcast_arrays(f, odd, f[:, :1])
array(broadcast_shapes((2, 1), 3, (4, 1, 1)))
broadcast_shapes((2,), (3,))
w = v + 1; p, q = split(w, [3]); q[0] = 5; w[0] = 6; hstack((p, q, w))
w = f * 2; rows = unstack(w); w += 1; rows[2]
w = f * 2; d = diag(w); w[1, 1] = 0; d
w = v * 2; d = diag(w); d[0, 0] = 0; w[1] = 0; vstack((d, w))
w = v * 2; p, q = meshgrid(w, w); p[0, 0] = 0; vstack((p, q, w))
nan_to_num(odd)
nan_to_num(odd.astype(float16), nan=2)
nan_to_num(odd, nan=inf, posinf=-inf, neginf=nan)
nan_to_num(wild, posinf=inf)
nan_to_num(i, nan=1)
select([b, f > 0, i > 0], [i, f, 7])
select([v > 0], [1], 0.5)
select(b, i, default=-1)
select([i], [f])
select([b, b], [f])
array_equal(f, f + 0), array_equal(f, f.T), array_equal(odd, odd), array_equal(odd, odd, True)
array_equal(u, u[None]), array_equal(v[:0], []), array_equal(v[0], v[0]), array_equal(i, -i)
cumulative_sum(i, axis=0, include_initial=True)
cumulative_prod(u, dtype=uint8, include_initial=True)
cumulative_sum(v[:0], include_initial=True)
cumulative_sum(f)
around(z * 99, -1)
zeros(0, result_type(i, uint8, 1))
zeros(0, result_type(f, 2j))
can_cast(int64, float64), can_cast(i, uint64), can_cast(f, 'c8'), can_cast(int32, float32)
isdtype(i.dtype, 'integral'), isdtype(bool, 'numeric'), isdtype(float32, ('bool', float32))
isdtype(int8, 'whole')
k = finfo(float16); k.eps, k.max, k.min, k.tiny, k.smallest_subnormal
k = finfo(complex64); k.eps, k.max, k.min, k.smallest_normal, k.smallest_subnormal
k = finfo(float64); k.eps, k.max, k.tiny, k.smallest_subnormal
k = finfo(f.dtype); arange(k.bits)[k.nmant], k.minexp, k.maxexp
iinfo(int8).min, iinfo(uint16).max, iinfo(int64).bits, iinfo(uint64).max // 2 ** 60
finfo(int8)
iinfo(float32)
"""

CLOSE = """
gradient(v, t), gradient(v, t, edge_order=2), gradient(v, 0.3, edge_order=2)
gradient(f, 2, u[:5].cumsum() + arange(5), edge_order=2)
gradient(z, t)
gradient(array([1, 2, nan, 8, 16]), arange(5))
trapezoid(v), trapezoid(v, t), trapezoid(v, dx=0.1), trapezoid(v[:1]), trapezoid(v[:0])
trapezoid(f, t[:4], axis=0)
trapezoid(f.T, i.T)
trapezoid(i)
trapezoid(h, dx=2, axis=1)
trapezoid(v[:5], f)
trapezoid(v, u)
interp(f.T * 2 + 2, t, v)
interp(v + 1, t, z, 2j, 3)
interp(2, t, v)
interp(f * 9, v * 5, t, period=-3)
polyval(f[0], f)
polyval(f, v[:5])
polyval(v, z)
angle(wild), angle(wild, deg=True)
angle(odd)
angle(i)
sinc(hstack((v, v / 20, 0, 1e-9, inf)))
sinc(f / 4)
sinc(i)
sinc(hstack((z, z / 30, 0)))
var(v, correction=1), std(v, correction=2, where=v > -1)
var(v, ddof=1, correction=1)
"""

# Functions of a float64 vector, which is x.
DIFFERENTIATED = """
gradient(x[1:], x[0] + 2) + diff(x)
gradient(x[:4], 3 * arange(4) + x[4:], edge_order=2)
trapezoid(x[:4], x[4:]) + polyval(x[:3], x)
interp(3 * x[:2] + 1, 2 * arange(3) + x[2:5], x[5:])
interp(9 * x[:2], x[2:5], x[5:], period=3)
diag(x[:3], -1) + triu(meshgrid(x[:4], x[4:])[0] * x[4:])
select([x > 0], [sinc(x)], nan_to_num(x))
"""


def in_numpy(text: str, inputs: dict[str, Array]) -> Any:
    *statements, last = text.split("; ")
    names = vars(np) | {name: array.copy() for name, array in inputs.items()}
    exec("\n".join(statements), names)
    return eval(last, names)


def value_trials() -> Iterator[Trial]:
    everything = make_inputs()
    for texts, exact in ((EXACT, True), (CLOSE, False)):
        for text in texts.strip().splitlines():
            used = compile(text, "text", "exec").co_names
            inputs = {name: array for name, array in everything.items() if name in used}
            try:
                expected = in_numpy(text, inputs)
            except (ValueError, TypeError, IndexError, ZeroDivisionError):
                yield text, inputs, Case(text, None)
                continue
            if isinstance(expected, list | tuple):
                start, semicolon, last = text.rpartition("; ")
                text = f"{start}{semicolon}stack(({last}))"
            yield text, inputs, Case(text, np.asarray(expected), exact)


def gradient_trials() -> Iterator[Trial]:
    """Against central differences of NumPy's values, rounded to single precision."""
    x = np.random.default_rng(4).uniform(-1, 1, 8)
    step = 1e-6
    for text in DIFFERENTIATED.strip().splitlines():
        loss = f"sum(({text}) ** 2)"
        rises = [
            in_numpy(loss, {"x": x + move}) - in_numpy(loss, {"x": x - move})
            for move in step * np.eye(len(x))
        ]
        expected = (np.array(rises) / (2 * step)).astype(np.float32)
        yield loss, {"x": x}, Case(f"float32(grad({loss}, x))", expected, False)


def gamma_trials() -> Iterator[Trial]:
    """The derivatives of gammaln, from their values at 1/2 and 1 and the recurrence."""
    points = [*np.arange(-5.5, 0), *np.arange(0.5, 4, 0.5), 40.0]
    first, second = [], []
    for point in points:
        start = point % 1 or 1
        steps = np.arange(min(start, point), max(start, point))
        sign = math.copysign(1, point - start)
        first.append(sign * sum(1 / steps) - np.euler_gamma - (start < 1) * math.log(4))
        second.append(np.pi**2 / (2 if start < 1 else 6) - sign * sum(1 / steps**2))
    for dtype in (np.float32, np.float64):
        text = "d = grad(sum(gammaln(x)), x); stack((d, grad(sum(d), x)))"
        expected = np.array([first, second], dtype)
        yield text, {"x": np.array(points, dtype)}, Case(text, expected, False)
    text = "x = -2.5; d = grad(gammaln(x), x); stack((d, grad(d, x)))"
    yield text, {}, Case(text, np.array([first[3], second[3]]), False)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.exit(judge("everyday", chain(value_trials(), gradient_trials(), gamma_trials())))
