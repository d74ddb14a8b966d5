"""The benchmark's workloads in the libraries that a user might choose instead of clview.

Each library gets its best ordinary form: results go into arrays that already exist, and compilers
see the whole statement. A library leaves out what it can't express.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
TIME_STEP = 0.01


@dataclass
class Problem:
    """One workload's arrays on the host. `out` is the destination before the first step."""

    name: str
    out: Array
    inputs: tuple[Array, ...]


@dataclass
class Runner:
    step: Callable[[], object]  # runs the statement and waits for it
    fetch: Callable[[], Array]  # the destination, on the host


def make_problem(name: str, side: int, dtype: str) -> Problem:
    rng = np.random.default_rng(1)
    count, square = side * side, (side, side)

    def normal(*shape: int) -> Array:
        return rng.standard_normal(shape).astype(dtype)

    def distinct(length: int) -> Array:
        return rng.choice(length, count // 4, replace=False).astype("i4")

    def into(shape: tuple[int, ...], *inputs: Array) -> Problem:
        return Problem(name, np.zeros(shape, dtype), inputs)

    match name:
        case "triad" | "math":
            return into((count,), normal(count), normal(count))
        case "broadcast":
            return into(square, normal(*square), normal(side), normal(side, 1))
        case "transpose":
            return into(square, normal(*square), normal(*square))
        case "stencil" | "softmax":
            return into(square, normal(*square))
        case "nested":
            return into((count,), normal(count), distinct(count // 2), distinct(count))
        case "deep":
            return into((side - 1, side // 2), normal(*square))
        case "aos":  # each row is one struct
            return Problem(name, normal(count // 4, 8), ())
        case "soa":  # each row is one column
            return Problem(name, normal(3, count // 4), (normal(3, count // 4),))
        case "reduce":
            return into((), normal(count), normal(count))
        case "colsum":
            return into((side,), normal(*square), normal(*square))
        case "gradient":
            weights = count // 256
            bins = rng.integers(weights, size=count, dtype="i4")
            return into((weights,), normal(weights), bins, normal(count), normal(count))
    raise ValueError(f"no workload is named {name}")


def neighbours(grid: Array) -> tuple[Array, Array, Array, Array]:
    return grid[:-2, 1:-1], grid[2:, 1:-1], grid[1:-1, :-2], grid[1:-1, 2:]


def average_of_neighbours(grid: Array) -> Array:
    north, south, west, east = neighbours(grid)
    return 0.25 * (north + south + west + east)


def deep_view(xp: Any, x: Array) -> Array:
    cube = x.reshape(len(x) // 16, len(x) // 16, 256).swapaxes(0, 1)
    return xp.flip(cube, (0,)).reshape(x.shape)[1:, ::2]


def eager_step(xp: Any, name: str, y: Array, *inputs: Array) -> None:
    """For NumPy and CuPy."""
    match name, inputs:
        case "triad", (x, z):
            xp.add(xp.multiply(x, 0.5, out=y), z, out=y)
        case "math", (x, z):
            xp.add(xp.exp(-x * x) * xp.sin(z), xp.sqrt(xp.abs(x)), out=y)
        case "broadcast", (x, row, column):
            xp.add(xp.multiply(x, row, out=y), column, out=y)
        case "transpose", (x, z):
            xp.add(x.T, z, out=y)
        case "stencil", (x,):
            y[1:-1, 1:-1] = average_of_neighbours(x)
        case "nested", (x, p, q):
            y[::2][p] = 2 * x[::-1][q]
        case "deep", (x,):
            xp.multiply(deep_view(xp, x), 2, out=y)
        case "aos", ():
            for axis in range(3):
                y[:, axis] += TIME_STEP * y[:, axis + 3]
        case "soa", (velocity,):
            for axis in range(3):
                y[axis] += TIME_STEP * velocity[axis]
        case "reduce", (x, z):
            y[...] = xp.abs(x - z).sum()
        case "colsum", (x, z):
            (x * z).sum(axis=0, out=y)
        case "softmax", (x,):
            xp.exp(xp.subtract(x, x.max(axis=1, keepdims=True), out=y), out=y)
            y /= y.sum(axis=1, keepdims=True)
        case "gradient", (w, bins, x, z):
            y[...] = xp.bincount(bins, 2 * (w[bins] * x - z) * x, len(w))


def numpy_runner(problem: Problem, _gpu: bool) -> Runner:
    y = problem.out.copy()
    return Runner(lambda: eager_step(np, problem.name, y, *problem.inputs), lambda: y)


def cupy_runner(problem: Problem, gpu: bool) -> Runner | None:
    if not gpu:
        return None
    import cupy

    y, *inputs = (cupy.array(a) for a in (problem.out, *problem.inputs))

    def step() -> None:
        eager_step(cupy, problem.name, y, *inputs)
        cupy.cuda.Device().synchronize()

    return Runner(step, y.get)


def numexpr_runner(problem: Problem, _gpu: bool) -> Runner | None:
    import numexpr

    y, inputs = problem.out.copy(), problem.inputs
    number = y.dtype.type  # a Python float would make the whole expression float64
    dt = number(TIME_STEP)
    statements: list[tuple[Array, str, tuple[Array, ...]]]
    match problem.name:
        case "triad":
            statements = [(y, "c*a + b", (*inputs, number(0.5)))]
        case "math":
            statements = [(y, "exp(-a*a)*sin(b) + sqrt(abs(a))", inputs)]
        case "broadcast":
            statements = [(y, "a*b + c", inputs)]
        case "transpose":
            statements = [(y, "a + b", (inputs[0].T, inputs[1]))]
        case "stencil":
            operands = (*neighbours(inputs[0]), number(0.25))
            statements = [(y[1:-1, 1:-1], "e*(a + b + c + d)", operands)]
        case "aos":
            statements = [(y[:, k], "a + c*b", (y[:, k], y[:, k + 3], dt)) for k in range(3)]
        case "soa":
            statements = [(y[k], "a + c*b", (y[k], inputs[0][k], dt)) for k in range(3)]
        case _:
            return None

    def step() -> None:
        for out, text, operands in statements:
            numexpr.evaluate(text, dict(zip("abcde", operands, strict=False)), out=out)

    return Runner(step, lambda: y)


def pyopencl_runner(problem: Problem, gpu: bool) -> Runner | None:
    """Its arrays take part in kernels only when they are contiguous and of one shape."""
    bodies = {
        "triad": "y[i] = (real)0.5 * a[i] + b[i]",
        "math": "y[i] = exp(-a[i] * a[i]) * sin(b[i]) + sqrt(fabs(a[i]))",
        "soa": f"y[i] += (real){TIME_STEP} * a[i]",
        "reduce": "fabs(a[i] - b[i])",
    }
    if problem.name not in bodies:
        return None
    import pyopencl as cl
    from pyopencl import array, elementwise, reduction, tools

    wanted = cl.device_type.GPU if gpu else cl.device_type.CPU
    devices = [d for p in cl.get_platforms() for d in p.get_devices() if d.type & wanted]
    context = cl.Context(devices[:1])
    queue = cl.CommandQueue(context)
    y, *inputs = (array.to_device(queue, a) for a in (problem.out, *problem.inputs))
    real = tools.dtype_to_ctype(y.dtype)
    body = bodies[problem.name].replace("real", real)
    arguments = ", ".join(f"{real} *{name}" for name in "ab"[: len(inputs)])
    if problem.name == "reduce":
        total = reduction.ReductionKernel(context, y.dtype, "0", "a + b", body, arguments)
        return Runner(lambda: (total(*inputs, out=y), queue.finish()), y.get)
    kernel = elementwise.ElementwiseKernel(context, f"{real} *y, {arguments}", body)
    return Runner(lambda: (kernel(y, *inputs), queue.finish()), y.get)


def pure_statements(xp: Any) -> dict[str, Callable[..., Array]]:
    """The destination's next value, for the workloads that JAX and PyTorch spell alike."""
    return {
        "triad": lambda y, x, z: 0.5 * x + z,
        "math": lambda y, x, z: xp.exp(-x * x) * xp.sin(z) + xp.sqrt(abs(x)),
        "broadcast": lambda y, x, row, column: x * row + column,
        "transpose": lambda y, x, z: x.T + z,
        "deep": lambda y, x: 2 * deep_view(xp, x),
        "soa": lambda y, velocity: y + TIME_STEP * velocity,
        "reduce": lambda y, x, z: abs(x - z).sum(),
        "colsum": lambda y, x, z: (x * z).sum(0),
    }


def squared_error(w: Array, bins: Array, x: Array, z: Array) -> Array:
    return ((w[bins] * x - z) ** 2).sum()


def jax_runner(problem: Problem, _gpu: bool) -> Runner:
    # By default JAX claims most of a GPU's memory, and the others need some.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    jax.config.update("jax_enable_x64", problem.out.dtype == np.float64)
    statements = pure_statements(jax.numpy) | {
        "stencil": lambda y, x: y.at[1:-1, 1:-1].set(average_of_neighbours(x)),
        "nested": lambda y, x, p, q: y.at[2 * p].set(2 * x[::-1][q]),
        "aos": lambda y: y.at[:, :3].add(TIME_STEP * y[:, 3:6]),
        "softmax": lambda y, x: jax.nn.softmax(x, axis=1),
        "gradient": lambda y, *inputs: jax.grad(squared_error)(*inputs),
    }
    # Donating the destination lets the result reuse its memory.
    compiled = jax.jit(statements[problem.name], donate_argnums=0, keep_unused=True)
    y, *inputs = (jax.numpy.array(a) for a in (problem.out, *problem.inputs))

    def step() -> None:
        nonlocal y
        y = compiled(y, *inputs).block_until_ready()

    return Runner(step, lambda: np.array(y))


def torch_runner(problem: Problem, gpu: bool) -> Runner | None:
    if not gpu:
        return None
    import torch

    pure = pure_statements(torch) | {
        "softmax": lambda y, x: torch.softmax(x, 1),
        "gradient": lambda y, *inputs: torch.func.grad(squared_error)(*inputs),
    }

    def statement(y: Array, *inputs: Array) -> None:
        match problem.name, inputs:
            case "stencil", (x,):
                y[1:-1, 1:-1] = average_of_neighbours(x)
            case "nested", (x, p, q):
                y[2 * p] = 2 * x.flip(0)[q]
            case "aos", ():
                y[:, :3] += TIME_STEP * y[:, 3:6]
            case _:
                y.copy_(pure[problem.name](y, *inputs))

    torch.compiler.reset()
    compiled = torch.compile(statement, dynamic=False)
    y, *inputs = (torch.tensor(a, device="cuda") for a in (problem.out, *problem.inputs))
    return Runner(lambda: (compiled(y, *inputs), torch.cuda.synchronize()), lambda: y.cpu().numpy())


RIVALS: dict[str, Callable[[Problem, bool], Runner | None]] = {
    "NumPy": numpy_runner,
    "numexpr": numexpr_runner,
    "PyOpenCL": pyopencl_runner,
    "JAX": jax_runner,
    "CuPy": cupy_runner,
    "PyTorch": torch_runner,
}
