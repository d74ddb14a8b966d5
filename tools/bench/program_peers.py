"""What a user would write instead of each of programs.py: parallel loops in Numba, or JAX.

The inner loops run over whole rows with float32 constants, which is what lets LLVM vectorise them.
"""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numba
import numpy as np
from clview import Array
from numba import prange
from numpy import float32
from programs import OPPOSITE, STEP_X, STEP_Y, WEIGHT, Program

Loops = Callable[..., Any]


def parallel(function: Loops) -> Loops:
    options = {"fastmath": True, "error_model": "numpy", "cache": True}
    compiled: Loops = numba.njit(parallel=True, **options)(function)
    return compiled


@parallel
def lattice(cells: Array, wall: Array, out: Array) -> None:
    height, width = wall.shape
    for y in prange(height):
        arrived = np.empty((9, width), float32)
        for k in range(9):
            source, row = cells[k, (y - int(STEP_Y[k])) % height], arrived[k]
            shift = int(STEP_X[k]) % width
            shifted, tail = row[shift:], source[width - shift :]
            for x in range(width - shift):
                shifted[x] = source[x]
            for x in range(shift):
                row[x] = tail[x]
        density = np.empty(width, float32)
        vx, vy, base = np.empty_like(density), np.empty_like(density), np.empty_like(density)
        for x in range(width):
            mass = flow_x = flow_y = float32(0)
            for k in range(9):
                mass += arrived[k, x]
                flow_x += STEP_X[k] * arrived[k, x]
                flow_y += STEP_Y[k] * arrived[k, x]
            u, v = flow_x / mass, flow_y / mass
            density[x], vx[x], vy[x] = mass, u, v
            base[x] = float32(1) - float32(1.5) * (u * u + v * v)
        blocked = wall[y]
        for k in range(9):
            row, opposite, result = arrived[k], arrived[OPPOSITE[k]], out[k, y]
            cx, cy, weight = float32(3) * STEP_X[k], float32(3) * STEP_Y[k], WEIGHT[k]
            for x in range(width):
                along = cx * vx[x] + cy * vy[x]
                settled = weight * density[x] * (base[x] + along + float32(0.5) * along * along)
                collided, bounced = row[x] + float32(1.6) * (settled - row[x]), opposite[x]
                result[x] = bounced if blocked[x] else collided


@parallel
def gravity(xs: Array, ys: Array, zs: Array, masses: Array, out: Array) -> None:
    for body in prange(len(masses)):
        x, y, z = xs[body], ys[body], zs[body]
        pull_x = pull_y = pull_z = float32(0)
        for other in range(len(masses)):
            gap_x, gap_y, gap_z = xs[other] - x, ys[other] - y, zs[other] - z
            softened = gap_x * gap_x + gap_y * gap_y + gap_z * gap_z + float32(0.01)
            strength = masses[other] / (softened * np.sqrt(softened))
            pull_x += strength * gap_x
            pull_y += strength * gap_y
            pull_z += strength * gap_z
        out[body, 0], out[body, 1], out[body, 2] = pull_x, pull_y, pull_z


@parallel
def molecules(atoms: Array, neighbours: Array, out: Array) -> None:
    for atom in prange(len(atoms)):
        x, y, z = atoms[atom, 0], atoms[atom, 1], atoms[atom, 2]
        force_x = force_y = force_z = float32(0)
        for slot in range(neighbours.shape[1]):
            other = neighbours[atom, slot]
            gap_x, gap_y, gap_z = x - atoms[other, 0], y - atoms[other, 1], z - atoms[other, 2]
            squared = gap_x * gap_x + gap_y * gap_y + gap_z * gap_z
            inverse = float32(1) / squared
            cube = inverse * inverse * inverse
            near = cube * inverse * (float32(48) * cube - float32(24))
            strength = near if squared < float32(6.25) else float32(0)
            force_x += strength * gap_x
            force_y += strength * gap_y
            force_z += strength * gap_z
        out[atom, 0], out[atom, 1], out[atom, 2] = force_x, force_y, force_z


@parallel
def tridiagonal(middle: Array, right: Array, upper: Array, out: Array, threads: int) -> None:
    rows, columns = right.shape
    for thread in prange(threads):
        first, end = columns * thread // threads, columns * (thread + 1) // threads
        upper[0, first:end] = float32(-1) / middle[0, first:end]
        out[0, first:end] = right[0, first:end] / middle[0, first:end]
        for row in range(1, rows):
            diagonal, given = middle[row, first:end], right[row, first:end]
            factor, factor_above = upper[row, first:end], upper[row - 1, first:end]
            here, above = out[row, first:end], out[row - 1, first:end]
            for j in range(end - first):
                inverse = float32(1) / (diagonal[j] + factor_above[j])
                factor[j], here[j] = -inverse, (given[j] + above[j]) * inverse
        for row in range(rows - 2, -1, -1):
            factor = upper[row, first:end]
            here, below = out[row, first:end], out[row + 1, first:end]
            for j in range(end - first):
                here[j] -= factor[j] * below[j]


@parallel
def ensemble(origins: Array, out: Array) -> None:
    block = 256  # paths that stay in the cache through all their steps
    sigma, rho, beta = float32(10), float32(28), float32(2.5)
    half, whole = float32(0.002), float32(0.004)
    for number in prange((origins.shape[1] + block - 1) // block):
        first, end = number * block, (number + 1) * block
        out[:, first:end] = origins[:, first:end]
        xs, ys, zs = out[0, first:end], out[1, first:end], out[2, first:end]
        for _ in range(100):
            for i in range(len(xs)):
                x, y, z = xs[i], ys[i], zs[i]
                mid_x = x + half * sigma * (y - x)
                mid_y = y + half * (x * (rho - z) - y)
                mid_z = z + half * (x * y - beta * z)
                xs[i] = x + whole * sigma * (mid_y - mid_x)
                ys[i] = y + whole * (mid_x * (rho - mid_z) - mid_y)
                zs[i] = z + whole * (mid_x * mid_y - beta * mid_z)


@parallel
def sparse(entries: Array, columns: Array, offsets: Array, load: Array, out: Array) -> None:
    count = len(load)
    solution, force = np.zeros(count), np.empty(count)
    residual, direction = load.copy(), load.copy()
    misfit = np.sum(load * load)
    for _ in range(30):
        work = 0.0
        for row in prange(count):
            pull = 0.0
            for entry in range(offsets[row], offsets[row + 1]):
                pull += entries[entry] * direction[columns[entry]]
            force[row] = pull
            work += direction[row] * pull
        stride, left = misfit / work, 0.0
        for row in prange(count):
            solution[row] += stride * direction[row]
            residual[row] -= stride * force[row]
            left += residual[row] ** 2
        turn, misfit = left / misfit, left
        for row in prange(count):
            direction[row] = residual[row] + turn * direction[row]
    out[:] = solution


def heat(initial: Any) -> Any:
    def tick(_: int, plate: Any) -> Any:
        around = plate[2:, 1:-1] + plate[:-2, 1:-1] + plate[1:-1, 2:] + plate[1:-1, :-2]
        plate = plate.at[1:-1, 1:-1].add(0.2 * (around - 4 * plate[1:-1, 1:-1]))
        plate = plate.at[0].set(1)
        plate = plate.at[-1].set(plate[-2])
        plate = plate.at[:, 0].set(plate[:, 1])
        return plate.at[:, -1].set(0)

    return jax.lax.fori_loop(0, 1000, tick, initial)


def predators(guess: Any, counts: Any) -> Any:
    def change(now: Any) -> Any:
        (birth, hunt, death, feed), (hares, foxes) = guess, now
        return jnp.stack(
            [birth * hares - hunt * hares * foxes, feed * hares * foxes - death * foxes]
        )

    def day(now: Any, counted: Any) -> tuple[Any, Any]:
        first = change(now)
        second = change(now + 0.005 * first)
        third = change(now + 0.005 * second)
        now += 0.01 / 6 * (first + 2 * second + 2 * third + change(now + 0.01 * third))
        return now, jnp.sum((now - counted) ** 2)

    return jnp.sum(jax.lax.scan(day, counts[0], counts)[1])


def waves(speed: Any, source: Any, echoes: Any) -> Any:
    def tick(fields: tuple[Any, Any], given: tuple[Any, Any]) -> tuple[tuple[Any, Any], Any]:
        (earlier, field), (push, echo) = fields, given
        inner = field[1:-1, 1:-1]
        around = field[2:, 1:-1] + field[:-2, 1:-1] + field[1:-1, 2:] + field[1:-1, :-2]
        later = 2 * inner - earlier[1:-1, 1:-1] + speed[1:-1, 1:-1] * (around - 4 * inner)
        later = jnp.pad(later, 1).at[8, len(speed) // 2].add(push)
        return (field, later), jnp.sum((later[4, ::4] - echo) ** 2)

    still = jnp.zeros_like(speed)
    roughness = jnp.sum((speed[1:] - speed[:-1]) ** 2)
    return jnp.sum(jax.lax.scan(tick, (still, still), (source, echoes))[1]) + 0.001 * roughness


def convolution(filters: Any, images: Any) -> Any:
    active = jnp.maximum(jax.lax.conv(images, filters, (1, 1), "VALID"), 0)
    batch, channels, side, _ = active.shape
    blocks = active.reshape(batch, channels, side // 2, 2, side // 2, 2)
    return jnp.mean(blocks.max(axis=(3, 5)) ** 2)


def phases(angles: Any, pattern: Any) -> Any:
    return jnp.mean((abs(jnp.fft.fft2(jnp.exp(1j * angles))) / len(angles) - pattern) ** 2)


# Each is differentiated by its first argument.
LOSSES: dict[str, Loops] = {loss.__name__: loss for loss in (predators, waves, convolution, phases)}


def peer_scratch_bytes(name: str, program: Program) -> int:
    """What JAX's gradient of a program needs, besides its arguments and result."""
    compiled = jax.jit(jax.grad(LOSSES[name])).lower(*program.inputs.values()).compile()
    analysis: Any = compiled.memory_analysis()
    return int(analysis.temp_size_in_bytes)


def make_peer(name: str, program: Program) -> tuple[str, Callable[[], Any]]:
    """The peer's library, and a step that returns the answer."""
    inputs = program.inputs
    out = np.zeros(program.out_shape, "f4")

    def in_numba(step: Callable[[], None]) -> tuple[str, Callable[[], Any]]:
        def answer() -> Array:
            step()
            return out

        return "Numba", answer

    def in_jax(function: Loops) -> tuple[str, Callable[[], Any]]:
        compiled, arrays = jax.jit(function), jax.device_put(inputs)
        return "JAX", lambda: compiled(**arrays).block_until_ready()

    def text_in_jax(**arrays: Any) -> Any:
        names = {**vars(jnp), **arrays}
        exec(program.text.replace("out[...] =", "out ="), names)
        return names["out"]

    if name in LOSSES:
        return in_jax(lambda **arrays: jax.grad(LOSSES[name])(*(arrays[key] for key in inputs)))
    match name.partition("/")[0]:
        case "lattice":
            return in_numba(lambda: lattice(inputs["cells"], inputs["wall"], out))
        case "gravity":  # splitting the structs into columns is part of the work
            fields = [*inputs["bodies"]["position"].T, inputs["bodies"]["mass"]]
            return in_numba(lambda: gravity(*(field.copy() for field in fields), out))
        case "molecules":
            return in_numba(lambda: molecules(*inputs.values(), out))
        case "tridiagonal":
            upper, threads = np.zeros_like(out), numba.get_num_threads()
            return in_numba(lambda: tridiagonal(*inputs.values(), upper, out, threads))
        case "ensemble":
            return in_numba(lambda: ensemble(inputs["origins"], out))
        case "sparse":
            return in_numba(lambda: sparse(*inputs.values(), out))
        case "heat":
            return in_jax(heat)
        case "attention":
            return in_jax(text_in_jax)
    raise ValueError(f"no program is named {name}")
