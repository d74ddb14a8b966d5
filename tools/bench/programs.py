"""Whole programs, as a user of NumPy would write them. program_peers.py has their peers.

Each text leaves its answer in `out`, and unless it has a gradient is Python too. Each
function here takes `small`, which asks for a size that only serves to check the answer.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from clview import Array


@dataclass
class Program:
    text: str
    inputs: dict[str, Array]
    out_shape: tuple[int, ...]
    loss: str = ""  # the name of what its last line takes the gradient of, if it does

    def forward_text(self) -> str:
        """The same program, which gives that loss in place of its gradient."""
        return f"{self.text.rstrip().rpartition(chr(10))[0]}\nout.ravel()[0] = {self.loss}\n"

    def arrays(self) -> dict[str, Array]:
        return {**self.inputs, "out": np.zeros(self.out_shape, "f4")}

    def numpy_answer(self) -> Array:
        arrays = self.arrays()
        exec(self.text, {**vars(np), **arrays})
        return arrays["out"]


def noise(seed: int, *shape: int) -> Array:
    return np.random.default_rng(seed).standard_normal(shape, dtype="f4")


# The D2Q9 lattice: each direction's step along x and y, its weight, and its opposite.
STEP_X = np.array([0, 1, 0, -1, 0, 1, -1, -1, 1], "f4")
STEP_Y = np.array([0, 0, 1, 0, -1, 1, 1, -1, -1], "f4")
WEIGHT = np.array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4, "f4")
OPPOSITE = np.array([0, 3, 4, 1, 2, 7, 8, 5, 6])


def lattice(small: bool) -> Program:
    """A step of lattice Boltzmann flow past a disc: stream, then collide or bounce."""
    text = """
arrived = stack([cells[0],
    roll(cells[1], 1, axis=1), roll(cells[2], 1, axis=0),
    roll(cells[3], -1, axis=1), roll(cells[4], -1, axis=0),
    roll(cells[5], (1, 1), axis=(0, 1)), roll(cells[6], (1, -1), axis=(0, 1)),
    roll(cells[7], (-1, -1), axis=(0, 1)), roll(cells[8], (-1, 1), axis=(0, 1))])
density = sum(arrived, axis=0)
vx = sum(cx * arrived, axis=0) / density
vy = sum(cy * arrived, axis=0) / density
along = 3 * (cx * vx + cy * vy)
settled = weight * density * (1 - 1.5 * (vx**2 + vy**2) + along + along**2 / 2)
bounced = arrived[[0, 3, 4, 1, 2, 7, 8, 5, 6]]
out[...] = where(wall, bounced, arrived + 1.6 * (settled - arrived))
"""
    height = 24 if small else 512
    cx, cy, weight = (values.reshape(9, 1, 1) for values in (STEP_X, STEP_Y, WEIGHT))
    cells = weight * (1 + 0.05 * noise(1, 9, height, 2 * height))
    y, x = np.indices(cells.shape[1:]) - height // 2
    wall = x * x + y * y < (height // 8) ** 2
    inputs = {"cells": cells, "wall": wall, "cx": cx, "cy": cy, "weight": weight}
    return Program(text, inputs, cells.shape)


def gravity(small: bool, count: int = 4096) -> Program:
    """The softened pull of every body on every other. The bodies are C structs."""
    text = """
gap = bodies["position"] - bodies["position"][:, None]
softened = sum(gap * gap, axis=2, keepdims=True) + 0.01
out[...] = sum(bodies["mass"][:, None] * gap * softened**-1.5, axis=1)
"""
    count = count // 256 + 51 if small else count
    bodies = np.empty(count, [("position", "f4", 3), ("mass", "f4")])
    bodies["position"] = noise(1, count, 3)
    bodies["mass"] = 1 + noise(2, count) ** 2
    return Program(text, {"bodies": bodies}, (count, 3))


def molecules(small: bool) -> Program:
    """Lennard-Jones forces in a shaken cubic crystal, from a list of 56 neighbours an atom."""
    text = """
gap = atoms[:, None] - atoms[neighbours]
squared = sum(gap * gap, axis=2, keepdims=True)
strength = where(squared < 6.25, 48 * squared**-7 - 24 * squared**-4, 0)
out[...] = sum(strength * gap, axis=1)
"""
    box = (6 if small else 32,) * 3
    sites = np.stack(np.unravel_index(np.arange(np.prod(box)), box), axis=1)
    hops = [hop for hop in itertools.product(range(-2, 3), repeat=3) if 0 < np.dot(hop, hop) <= 5]
    lists = [np.ravel_multi_index(tuple((sites + hop).T), box, mode="wrap") for hop in hops]
    atoms = (1.05 * sites + 0.02 * noise(1, *sites.shape)).astype("f4")
    neighbours = np.stack(lists, axis=1).astype("i4")
    return Program(text, {"atoms": atoms, "neighbours": neighbours}, atoms.shape)


def attention(small: bool) -> Program:
    """A transformer's block: layer norm, four heads of attention, and a GELU layer."""
    batch, tokens, width = (2, 12, 32) if small else (8, 128, 256)
    head = width // 4
    text = f"""
centred = x - mean(x, axis=-1, keepdims=True)
normed = centred / sqrt(var(x, axis=-1, keepdims=True) + 1e-5)
heads = (normed @ project).reshape({batch}, {tokens}, 3, 4, {head}).transpose(2, 0, 3, 1, 4)
queries, keys, values = heads[0], heads[1], heads[2]
scores = queries @ keys.mT / 8
weights = exp(scores - max(scores, axis=-1, keepdims=True))
mixed = weights / sum(weights, axis=-1, keepdims=True) @ values
attended = x + mixed.swapaxes(1, 2).reshape({batch}, {tokens}, {width})
hidden = attended @ widen
active = 0.5 * hidden * (1 + tanh(0.8 * (hidden + 0.045 * hidden**3)))
out[...] = attended + active @ narrow
"""
    inputs = {
        "x": noise(1, batch, tokens, width),
        "project": noise(2, width, 3 * width) / 16,
        "widen": noise(3, width, 4 * width) / 16,
        "narrow": noise(4, 4 * width, width) / 32,
    }
    return Program(text, inputs, (batch, tokens, width))


def tridiagonal(small: bool) -> Program:
    """A tridiagonal system down each column, with -1 beside the diagonal."""
    text = """
rows = len(right)
upper = zeros_like(right)
upper[0], out[0] = -1 / middle[0], right[0] / middle[0]
for row in range(1, rows):
    divisor = middle[row] + upper[row - 1]
    upper[row], out[row] = -1 / divisor, (right[row] + out[row - 1]) / divisor
for row in range(rows - 2, -1, -1):
    out[row] -= upper[row] * out[row + 1]
"""
    shape = (20, 36) if small else (1024, 1024)
    return Program(text, {"middle": 3 + noise(1, *shape) ** 2, "right": noise(2, *shape)}, shape)


def ensemble(small: bool) -> Program:
    """Many paths of the Lorenz system, each through 100 steps of the midpoint rule."""
    text = """
def lorenz(x, y, z):
    return 10 * (y - x), x * (28 - z) - y, x * y - 2.5 * z
x, y, z = origins[0], origins[1], origins[2]
for tick in range(100):
    dx, dy, dz = lorenz(x, y, z)
    dx, dy, dz = lorenz(x + 0.002 * dx, y + 0.002 * dy, z + 0.002 * dz)
    x, y, z = x + 0.004 * dx, y + 0.004 * dy, z + 0.004 * dz
out[...] = stack([x, y, z])
"""
    origins = noise(1, 3, 100 if small else 65536)
    return Program(text, {"origins": origins}, origins.shape)


def heat(small: bool) -> Program:
    """1,000 steps of diffusion on a small plate, with a hot, a cold and two insulated edges."""
    text = """
plate = copy(initial)
for tick in range(1000):
    plate[1:-1, 1:-1] += 0.2 * (plate[2:, 1:-1] + plate[:-2, 1:-1]
                                + plate[1:-1, 2:] + plate[1:-1, :-2] - 4 * plate[1:-1, 1:-1])
    plate[0] = 1
    plate[-1] = plate[-2]
    plate[:, 0] = plate[:, 1]
    plate[:, -1] = 0
out[...] = plate
"""
    side = 24 if small else 128
    return Program(text, {"initial": noise(1, side, side)}, (side, side))


def sparse(small: bool) -> Program:
    """30 steps of conjugate gradients in float64, on a network of springs in compressed rows."""
    text = """
solution, residual, direction = zeros_like(load), copy(load), copy(load)
misfit = dot(residual, residual)
for tick in range(30):
    force = add.reduceat(entries * direction[columns], offsets[:-1])
    stride = misfit / dot(direction, force)
    solution += stride * direction
    residual -= stride * force
    earlier, misfit = misfit, dot(residual, residual)
    direction = residual + misfit / earlier * direction
out[...] = solution
"""
    count = 2000 if small else 1 << 18
    rng = np.random.default_rng(1)
    near = rng.integers(count, size=4 * count)
    far = (near + rng.integers(1, 999, len(near))) % count
    nodes, ends = np.arange(count), np.concatenate([near, far])
    rows, columns = np.concatenate([ends, nodes]), np.concatenate([far, near, nodes])
    springs = np.bincount(ends, minlength=count)
    entries = np.concatenate([np.full(len(ends), -1.0), springs + 0.1])
    order = np.lexsort((columns, rows))
    inputs = {
        "entries": entries[order],
        "columns": columns[order].astype("i4"),
        "offsets": np.concatenate([[0], np.cumsum(springs + 1)]).astype("i4"),
        "load": noise(2, count).astype("f8"),
    }
    return Program(text, inputs, (count,))


def predators(small: bool) -> Program:
    """The gradient of a fit of foxes and hares, through steps of RK4 on component vectors."""
    text = """
def change(now, k):
    return components(hares=k.birth * now.hares - k.hunt * now.hares * now.foxes,
                      foxes=k.feed * now.hares * now.foxes - k.death * now.foxes)
rates = components(birth=guess[0], hunt=guess[1], death=guess[2], feed=guess[3])
now = components(hares=counts[0, 0], foxes=counts[0, 1])
misfit = 0
for day in range(len(counts)):
    first = change(now, rates)
    second = change(now + 0.005 * first, rates)
    third = change(now + 0.005 * second, rates)
    fourth = change(now + 0.01 * third, rates)
    now = now + 0.01 / 6 * (first + 2 * second + 2 * third + fourth)
    misfit += sum((now - counts[day]) ** 2)
out[...] = unlabel(grad(misfit, rates))
"""
    counts = 2 + noise(1, 20 if small else 500, 2) / 4
    return Program(
        text, {"guess": np.array([1.5, 1, 3, 1], "f4"), "counts": counts}, (4,), "misfit"
    )


def waves(small: bool) -> Program:
    """The gradient of the misfit of echoes by the squared wave speed, through steps in place."""
    side, steps = (32, 24) if small else (256, 300)
    text = f"""
field, earlier = zeros_like(speed), zeros_like(speed)
misfit = 0.001 * sum((speed[1:] - speed[:-1]) ** 2)
for tick in range(len(source)):
    later = zeros_like(speed)
    later[1:-1, 1:-1] = 2 * field[1:-1, 1:-1] - earlier[1:-1, 1:-1] + speed[1:-1, 1:-1] * (
        field[2:, 1:-1] + field[:-2, 1:-1] + field[1:-1, 2:] + field[1:-1, :-2]
        - 4 * field[1:-1, 1:-1])
    later[8, {side // 2}] += source[tick]
    earlier, field = field, later
    misfit += sum((field[4, ::4] - echoes[tick]) ** 2)
out[...] = grad(misfit, speed)
"""
    inputs = {
        "speed": 0.25 + noise(1, side, side) / 100,
        "source": np.sin(np.arange(steps, dtype="f4") / 4),
        "echoes": noise(2, steps, side // 4) / 9,
    }
    return Program(text, inputs, (side, side), "misfit")


def convolution(small: bool) -> Program:
    """The gradient by the filters of a layer of 3 by 3 convolutions, with ReLU and pooling."""
    batch, channels, half = (2, 4, 3) if small else (32, 16, 16)
    text = f"""
windows = sliding_window_view(images, (3, 3), axis=(2, 3))
features = einsum("nchwij,ocij->nohw", windows, filters)
pooled = maximum(features, 0).reshape({batch}, -1, {half}, 2, {half}, 2).max(axis=(3, 5))
energy = mean(pooled**2)
out[...] = grad(energy, filters)
"""
    filters = noise(1, 2 * channels, channels, 3, 3) / 12
    images = noise(2, batch, channels, 2 * half + 2, 2 * half + 2)
    return Program(text, {"filters": filters, "images": images}, filters.shape, "energy")


def phases(small: bool) -> Program:
    """The gradient of the misfit of a diffraction pattern by the phases of a wavefront."""
    side = 16 if small else 512
    text = f"""
misfit = mean((abs(fft.fft2(exp(1j * angles))) / {side} - pattern) ** 2)
out[...] = grad(misfit, angles)
"""
    inputs = {"angles": noise(1, side, side), "pattern": abs(noise(2, side, side))}
    return Program(text, inputs, (side, side), "misfit")


# This one is about memory. It takes seconds, so it is timed once.
LARGE = "gravity/65536"

PROGRAMS: dict[str, Callable[[bool], Program]] = {
    **{make.__name__: make for make in (lattice, gravity, molecules, attention, sparse)},
    **{make.__name__: make for make in (tridiagonal, ensemble, heat)},
    **{make.__name__: make for make in (predators, waves, convolution, phases)},
    LARGE: partial(gravity, count=65536),
}
