"""Random arrays, and random stacks of views over them, as text that NumPy and clview both read."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from clview import DTYPES, Array

Shape = tuple[int, ...]

MAX_ELEMENTS = 400
MAX_RANK = 6


def columns(**fields: Array) -> Array:
    """A structured array of fields that have one shape."""
    shape = next(iter(fields.values())).shape
    records = np.empty(shape, [(name, field.dtype) for name, field in fields.items()])
    for name, field in fields.items():
        records[name] = field
    return records


NUMPY_NAMES: dict[str, Any] = {
    **{name: getattr(np, name) for name in np.__all__},
    "columns": columns,
    "structs": lambda records: records,
    "norm": np.linalg.norm,
    "vector_norm": np.linalg.vector_norm,
    "sliding_window_view": np.lib.stride_tricks.sliding_window_view,
    # clview's sort is always stable.
    "argsort": lambda a, axis=-1: np.argsort(a, axis, stable=True),
    "logsumexp": lambda a, **axes: np.log(np.sum(np.exp(a), **axes)),
}


def numpy_value(text: str, inputs: Mapping[str, Array]) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(eval(text, NUMPY_NAMES, dict(inputs)))


class Maker:
    """Makes the parts of one case. `inputs` collects the arrays that its texts name."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.inputs: dict[str, Array] = {}

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def value(self, text: str) -> Array:
        return numpy_value(text, self.inputs)

    def name(self, array: Array) -> str:
        name = f"a{len(self.inputs)}"
        self.inputs[name] = array
        return name

    def dtype(self, kinds: str = "biufc") -> np.dtype[Any]:
        return self.rng.choice([dtype for dtype in DTYPES if dtype.kind in kinds])

    def shape(self) -> Shape:
        rank = self.rng.choice([0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4])
        longest = [1, 150, 19, 7, 4][rank]
        return tuple(0 if self.chance(0.02) else self.rng.randint(1, longest) for _ in range(rank))

    def elements(self, shape: Shape, dtype: np.dtype[Any], choices: Sequence[float]) -> Array:
        def draw() -> Array:
            return np.array(self.rng.choices(choices, k=math.prod(shape))).reshape(shape)

        values = draw() % 2 if dtype.kind == "b" else draw()
        return np.array(values + 1j * draw() if dtype.kind == "c" else values).astype(dtype)

    def array(self, dtype: np.dtype[Any], choices: Sequence[float] = range(60)) -> str:
        return self.name(self.elements(self.shape(), dtype, choices))

    def axis(self, rank: int) -> int:
        return self.rng.randrange(-rank, rank)

    def axes(self, rank: int) -> Shape:
        chosen = self.rng.sample(range(rank), self.rng.randint(0, rank))
        return tuple(axis - rank * self.chance(0.3) for axis in chosen)

    def broadcastable(self, shape: Shape) -> Shape:
        """A shape that broadcasts to `shape`."""
        kept = shape[self.rng.randint(0, len(shape)) :] if self.chance(0.3) else shape
        return tuple(1 if self.chance(0.2) else length for length in kept)

    def constant(self, array: Array) -> str:
        """The array as a list, an input, a view of an input, or an expression."""
        form = self.rng.randrange(5)
        if form == 0 and 0 < array.size <= 12 and array.ndim > 0:
            return str(array.tolist())
        if form == 1:
            return f"{self.name(array.T.copy())}.T"
        if form == 2 and array.ndim > 0:
            return f"{self.name(array[::-1].copy())}[::-1]"
        if form == 3:
            return f"({self.name(array)} | {self.name(np.zeros((), array.dtype))})"
        return self.name(array)

    def indices(self, length: int, shape: Shape) -> str:
        dtype = self.dtype("iu")
        limits = np.iinfo(dtype)
        choices = range(max(-length, limits.min), min(length, limits.max))
        count = math.prod(shape)
        if count <= min(length, limits.max) and self.chance(0.5):
            distinct = self.rng.sample(range(min(length, limits.max)), count)
            return self.constant(np.array(distinct, dtype).reshape(shape))
        return self.constant(self.elements(shape, dtype, choices or [0]))

    def mask(self, shape: Shape) -> str:
        choices = self.rng.choice([[0, 1], [0, 1], [0, 1, 1, 1], [0, 0, 0, 1], [1]])
        return self.constant(self.elements(shape, np.dtype(bool), choices))

    def slice(self, length: int) -> str:
        step = self.rng.choice([1, 1, 1, 2, 3, -1, -1, -2, -3, length + 1])
        ends = sorted(self.rng.randint(0, length + 1) for _ in range(2))
        ends = [end - length - 1 if self.chance(0.2) else end for end in ends]
        start, stop = ("" if self.chance(0.6) else end for end in ends[:: 1 if step > 0 else -1])
        return f"{start}:{stop}" if step == 1 else f"{start}:{stop}:{step}"

    def subscript(self, shape: Shape) -> str:
        joint = tuple(self.rng.randint(1, 4) for _ in range(self.rng.choice([0, 1, 1, 1, 2])))
        advanced = self.rng.choice([0, 0, 0.3, 0.7])
        items: list[str] = []
        axis = 0
        while axis < len(shape) and not (items and self.chance(0.1)):
            length, taken = shape[axis], 1
            if self.chance(0.1):
                items.append("None")
                taken = 0
            elif "..." not in items and self.chance(0.1):
                items.append("...")
                taken = self.rng.randint(0, len(shape) - axis)
            elif self.chance(advanced / 4):
                taken = self.rng.choice([0, 1, 1, 1, 2, 2, 3])
                items.append(self.mask(shape[axis : axis + taken]))
            elif self.chance(advanced):
                # NumPy lets an index into an empty axis pass if the result is empty too.
                items.append(self.indices(length, self.broadcastable(joint) if length else (0,)))
            elif length > 0 and self.chance(0.15):
                items.append(str(self.axis(length)))
            else:
                items.append(self.slice(length))
            axis += taken
        return ", ".join(items) or self.rng.choice(["()", "...", "None", "True"])

    def factors(self, count: int) -> Shape:
        dims: list[int] = []
        for _ in range(self.rng.randint(0, 3)):
            dims.append(self.rng.choice([d for d in range(1, count + 1) if count % d == 0] or [2]))
            count //= dims[-1]
        dims.append(-1 if count and self.chance(0.3) else count)
        self.rng.shuffle(dims)
        return tuple(dims)

    def step(self, x: str, shape: Shape, may_broadcast: bool) -> str:
        """One more view of `x`. It may be one that NumPy refuses."""
        rng, rank = self.rng, len(shape)
        first, second = self.axis(max(rank, 1)), self.axis(max(rank, 1))
        length = shape[first] if rank else 1
        moved = self.axes(rank)
        lines = tuple(rng.randint(1, 3) if k == first % rank else n for k, n in enumerate(shape))
        wider = tuple(rng.randint(1, 3) if n == 1 else n for n in (1, *shape))
        anywhere = range(-2 * length - 1, 2 * length + 2)
        mode = rng.choice(["wrap", "clip"])
        steps: list[Callable[[], str]] = [
            *[lambda: f"{x}[{self.subscript(shape)}]"] * 12,
            *[lambda: f"{x}.reshape({self.factors(math.prod(shape))})"] * 4,
            *[lambda: f"{x}.transpose({tuple(rng.sample(range(rank), rank))})"] * 2,
            lambda: f"{x}.T",
            lambda: f"{x}.ravel()",
            lambda: f"squeeze({x})",
            lambda: f"expand_dims({x}, {self.axes(rank + 1)})",
            lambda: f"flip({x}, {self.axes(rank)})",
            lambda: f"swapaxes({x}, {first}, {second})",
            lambda: f"moveaxis({x}, {moved}, {tuple(rng.sample(range(rank), len(moved)))})",
            lambda: f"roll({x}, {rng.choice(anywhere)}, {rng.choice([first, None, moved])})",
            lambda: f"diagonal({x}, {rng.randint(-2, 2)}, {first}, {second})",
            lambda: f"sliding_window_view({x}, {rng.randint(1, 3)}, {first})",
        ]
        # Along an empty axis, NumPy checks no index of an empty result, and wraps for ever.
        if length:
            steps += [
                lambda: f"take_along_axis({x}, asarray({self.indices(length, lines)}), {first})",
                lambda: f"take({x}, {rng.choices(anywhere, k=4)}, {first}, mode='{mode}')",
            ]
        if may_broadcast:
            steps.append(lambda: f"broadcast_to({x}, {wider})")
        return rng.choice(steps if rank else steps[:14])()

    def view(self, text: str, deepest: int = 8, may_broadcast: bool = True) -> str:
        """A stack of valid views over `text`."""
        shape = self.value(text).shape
        for _ in range(self.rng.randint(1, deepest)):
            known = dict(self.inputs)
            deeper = self.step(text, shape, may_broadcast)
            try:
                result = self.value(deeper)
            except (IndexError, ValueError):
                self.inputs = known
                continue
            # Most stacks would otherwise dwindle to nothing.
            dwindles = result.size < min(3, math.prod(shape)) and self.chance(0.85)
            if dwindles or result.size > MAX_ELEMENTS or result.ndim > MAX_RANK:
                self.inputs = known
            else:
                text, shape = deeper, result.shape
        return text

    def fitted(self, text: str, shape: Shape, may_broadcast: bool = True) -> str:
        """A view of shape `shape` over a random view of `text`."""
        view = self.view(text, 3, may_broadcast)
        have, need = self.value(view).size, math.prod(shape)
        if have == 0:
            return f"ones({shape}, {self.value(view).dtype})"
        if have < need:
            return f"{view}.ravel()[arange({need}) % {have}].reshape({shape})"
        start = self.rng.randint(0, have - need)
        if self.chance(0.5):
            return f"{view}.ravel()[{start}:{start + need}].reshape({shape[::-1]}).T"
        return f"{view}.ravel()[{start}:{start + need}].reshape({shape})"
