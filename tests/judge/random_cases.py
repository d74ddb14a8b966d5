"""Families of random formulas, each with NumPy's answer."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
from clview import Array
from random_views import Maker, Shape, numpy_value
from verdict import Case


def evaluated(maker: Maker, text: str, exact: bool = True) -> Case:
    try:
        return Case(text, maker.value(text), exact)
    except (IndexError, ValueError, TypeError):
        return Case(text, None)


def records_with(maker: Maker, base: str) -> str:
    """Structs or columns whose field `a` holds `base`, after a field `key` of any real type."""
    key = maker.name(maker.elements(maker.inputs[base].shape, maker.dtype("biuf"), range(4)))
    records = f"columns(key={key}, a={base})"
    return f"structs({records})" if maker.chance(0.7) else records


def operand(maker: Maker, kinds: str = "biufc", choices: Sequence[float] = range(4)) -> str:
    """A view of an array, a field or an expression, with many ties and at times a NaN."""
    dtype = maker.dtype(kinds)
    if dtype.kind in "ifc":
        choices = [*choices, -1, -2]
    if dtype.kind == "f" and maker.chance(0.2):
        choices = [*choices] * 4 + [math.nan]
    base = maker.array(dtype, choices)
    if maker.chance(0.15):
        return maker.view(f"{maker.view(records_with(maker, base), 2)}['a']", 2)
    return maker.view(f"({base} + {base})" if maker.chance(0.2) else base, 4)


def shaped(maker: Maker, shape: Shape, kinds: str = "biufc") -> str:
    return maker.fitted(maker.array(maker.dtype(kinds), range(4)), shape)


def with_axes(maker: Maker, kinds: str = "biufc") -> tuple[str, Shape]:
    """An operand of rank 1 or more, and its shape."""
    text = operand(maker, kinds)
    text += "" if maker.value(text).ndim else "[None]"
    return text, maker.value(text).shape


def read(maker: Maker) -> Case:
    return evaluated(maker, maker.view(maker.array(maker.dtype()), 10))


def any_subscript(maker: Maker) -> Case:
    """A subscript made for a slightly different shape, so that it is often wrong."""
    view = maker.view(maker.array(maker.dtype()), 2)
    shape = [n + maker.chance(0.3) for n in maker.value(view).shape] + [2] * maker.chance(0.1)
    case = evaluated(maker, f"{view}[{maker.subscript(tuple(shape))}]")
    # NumPy does not check indices where the result is empty.
    return read(maker) if case.expected is not None and case.expected.size == 0 else case


def broadcast(maker: Maker) -> Case:
    left = maker.view(maker.array(maker.dtype("iufc"), range(8)), 4)
    right = shaped(maker, maker.broadcastable(maker.value(left).shape))
    return evaluated(maker, maker.view(f"({left} {maker.rng.choice('+-*')} {right})", 3))


def source_for(maker: Maker, base: str, destination: str) -> str:
    shape = maker.value(destination).shape
    form = maker.rng.randrange(6)
    if form == 0:
        return f"flip({destination}, {maker.axes(len(shape))})"
    if form == 1 and shape:
        return f"roll({destination}, 1, {maker.axis(len(shape))})"
    if form == 2:
        return f"{destination} + {maker.fitted(base, maker.broadcastable(shape))}"
    if form == 3:
        base = maker.array(maker.inputs[base].dtype)
    return maker.fitted(base, maker.broadcastable(shape))


def positions_of(maker: Maker, base: str, view: str) -> Array:
    """Which elements a view shows. NumPy would write into a copy for many of these views."""
    array = maker.inputs[base]
    return numpy_value(view, {**maker.inputs, base: np.arange(array.size).reshape(array.shape)})


def repeats_along_an_axis(positions: Array) -> bool:
    """Windows, once sliced and reshaped, can end with a stride of 0, just as a broadcast does."""
    axes = [axis for axis, length in enumerate(positions.shape) if length > 1]
    return positions.size > 0 and any(not np.diff(positions, axis=axis).any() for axis in axes)


def assign(maker: Maker) -> Case:
    base = maker.array(maker.dtype())
    destinations = [maker.view(base, may_broadcast=False) for _ in range(1 + maker.chance(0.25))]
    sources = [source_for(maker, base, destination) for destination in destinations]
    expected = maker.inputs[base].copy()
    for destination, source in zip(destinations, sources, strict=True):
        positions = positions_of(maker, base, destination)
        values = np.broadcast_to(maker.value(source), positions.shape)
        for position, value in zip(positions.flat, values.flat, strict=True):
            expected.flat[position] = value
    targets = ", ".join(text if text.endswith("]") else f"{text}[...]" for text in destinations)
    repeats = any(repeats_along_an_axis(positions_of(maker, base, view)) for view in destinations)
    return Case(f"{targets} = {', '.join(sources)}; {base}", expected, may_be_broadcast=repeats)


def update(maker: Maker) -> Case:
    base = maker.array(maker.dtype("iufc"), range(20))
    destination = maker.view(base, may_broadcast=False)
    source = source_for(maker, base, destination)
    sign, function = maker.rng.choice([("+", np.add), ("-", np.subtract), ("*", np.multiply)])
    text = f"{destination}[...] {sign}= {source}; {base}"
    positions = positions_of(maker, base, destination)
    if np.unique(positions).size < positions.size:
        return Case(text, None)
    expected = maker.inputs[base].copy()
    expected.flat[positions.ravel()] = function(maker.value(destination), maker.value(source)).flat
    return Case(text, expected)


def accumulate(maker: Maker) -> Case:
    base = maker.array(maker.dtype(), range(3))
    destination = maker.view(base, 5)
    source = source_for(maker, base, destination)
    positions = positions_of(maker, base, destination)
    expected = maker.inputs[base].flatten()
    values = np.broadcast_to(maker.value(source), positions.shape)
    np.add.at(expected, positions.ravel(), values.ravel())
    text = f"accumulate({destination}, {source}); {base}"
    return Case(text, expected.reshape(maker.inputs[base].shape))


def crowd(maker: Maker) -> Case:
    """Many terms added into few elements, which is done another way than few into many."""
    bins, terms = maker.rng.randint(1, 6), maker.rng.randint(100, 200)
    dtype = maker.dtype()
    y, x = (maker.name(maker.elements((n,), dtype, range(3))) for n in (bins, terms))
    at = maker.indices(bins, (terms,))
    expected = maker.inputs[y].copy()
    np.add.at(expected[::-1], maker.value(at), maker.inputs[x])
    return Case(f"accumulate({y}[::-1][{at}], {x}); {y}", expected)


def reorder(maker: Maker) -> Case:
    records = f"{maker.view(records_with(maker, maker.array(maker.dtype())), 3)}.ravel()"
    picks = maker.rng.choice([f"argsort({records}['key'])", f"{records}['key'] > 1"])
    return evaluated(maker, f"{records}[{picks}]['a']")


def compare(maker: Maker) -> Case:
    x = operand(maker)
    other = shaped(maker, maker.broadcastable(maker.value(x).shape))
    function = maker.rng.choice(["allclose", "isclose"])
    slack = f"rtol={maker.rng.choice([0, 0.3])}, atol={maker.rng.choice([0.05, 1.7, 9.1])}"
    return evaluated(maker, f"{function}({x}, {other}, {slack}, equal_nan={maker.chance(0.5)})")


def mask(maker: Maker) -> Case:
    x, shape = with_axes(maker, "iuf")
    axis = maker.rng.randrange(len(shape))
    texts = [f"{x}[{x} > 1]", f"nonzero({x})[{axis}]", f"{x}[any({x} > 2, axis=-1)]"]
    return evaluated(maker, maker.rng.choice(texts))


REDUCTIONS = {
    **dict.fromkeys(["sum", "sum", "prod", "mean", "var", "std", "vector_norm"], "biufc"),
    **dict.fromkeys(["any", "all", "count_nonzero"], "biufc"),
    **dict.fromkeys(["min", "max", "argmin", "argmax"], "biuf"),
    "logsumexp": "f",
}


def reduce(maker: Maker) -> Case:
    function = maker.rng.choice(list(REDUCTIONS))
    x = operand(maker, REDUCTIONS[function], [1] * 30 if function == "prod" else range(4))
    rank = maker.value(x).ndim
    axes: list[Shape | int | None] = [None, maker.axis(rank) if rank else None]
    axes += [] if function.startswith("arg") else [maker.axes(rank)] * 2
    text = f"{function}({x}, axis={maker.rng.choice(axes)}, keepdims={maker.chance(0.3)})"
    case = evaluated(maker, text, exact=function in ("sum", "min", "max"))
    return reduce(maker) if overflows(case) else case


def overflows(case: Case) -> bool:
    """Where a float result overflows, the answer depends on the width of the running value."""
    return case.expected is not None and bool(np.isinf(case.expected).any())


def scan(maker: Maker) -> Case:
    function = maker.rng.choice(["cumsum", "cumprod"])
    x = operand(maker, choices=[1] * 30 if function == "cumprod" else range(4))
    rank = maker.value(x).ndim
    axis = maker.axis(rank) if rank and maker.chance(0.8) else None
    case = evaluated(maker, f"{function}({x}, axis={axis})", exact=function == "cumsum")
    return scan(maker) if overflows(case) else case


def order(maker: Maker) -> Case:
    x, shape = with_axes(maker, "biuf")
    axis = maker.axis(len(shape)) if maker.chance(0.8) else None
    side = maker.rng.choice(["left", "right"])
    form = maker.rng.randrange(6)
    if form < 4:
        return evaluated(maker, f"{'argsort' if form % 2 else 'sort'}({x}, axis={axis})")
    if form == 4:
        values = operand(maker, "biuf")
        return evaluated(maker, f"searchsorted(sort({x}, axis=None), {values}, side='{side}')")
    count = maker.rng.randint(1, 60)
    weights = shaped(maker, (count,), "iuf") if maker.chance(0.5) else None
    bins = f"{shaped(maker, (count,), 'i')}, {weights}, minlength={maker.rng.randint(0, 8)}"
    return evaluated(maker, f"bincount({bins})")


def join(maker: Maker) -> Case:
    rng = maker.rng
    x, shape = with_axes(maker)
    rank = len(shape)
    axis = maker.axis(rank)
    other = tuple(rng.randint(0, 3) if k == axis % rank else n for k, n in enumerate(shape))
    widths = [(rng.randint(0, 6 // rank), rng.randint(0, 6 // rank)) for _ in shape]
    mode = rng.choice(["constant", "edge", "wrap", "reflect", "symmetric"])
    texts: list[Callable[[], str]] = [
        lambda: f"concatenate(({x}, {shaped(maker, other)}, {x}), axis={axis})",
        lambda: f"stack([{shaped(maker, shape)}, {x}], {maker.axis(rank + 1)})",
        lambda: f"pad({x}, {rng.choice([widths, widths, widths[0], 1])}, mode='{mode}')",
        lambda: f"pad({x}, {widths}, constant_values=1)",
        lambda: f"tile({x}, {tuple(rng.choices([0, 1, 1, 2, 2, 3], k=rng.randint(1, 3)))})",
        lambda: f"repeat({x}, {rng.randint(0, 3)}, {rng.choice([axis, None])})",
        lambda: f"repeat({x}, {shaped(maker, (shape[axis],), 'i')}, axis={axis})",
    ]
    case = evaluated(maker, rng.choice(texts)())
    return case if case.expected is None else evaluated(maker, maker.view(case.text, 2))


def product(maker: Maker) -> Case:
    rng = maker.rng
    rows, inner, columns = (rng.choice([0, *[1, 2, 3, 4, 5, 7] * 4]) for _ in range(3))
    batch = tuple(rng.randint(1, 3) for _ in range(rng.choice([0, 0, 1, 2])))
    left = (inner,) if maker.chance(0.2) else (*maker.broadcastable(batch), rows, inner)
    right = (inner,) if maker.chance(0.2) else (*maker.broadcastable(batch), inner, columns)
    a, b = shaped(maker, left), shaped(maker, right)
    texts = [f"({a} @ {b})"] * 3 + [f"dot({a}, {b})", f"outer({a}, {b}[..., :1])"]
    return evaluated(maker, maker.view(rng.choice(texts), 2))


def einsum(maker: Maker) -> Case:
    rng = maker.rng
    lengths = {letter: rng.choice([0, *[1, 2, 2, 3, 4] * 8]) for letter in "Zabcd"}
    stack = tuple(rng.randint(1, 2) for _ in range(rng.choice([0, 0, 1, 2])))
    terms, operands = [], []
    for _ in range(rng.choice([1, 2, 2, 2, 3, 3, 4])):
        letters = rng.choices(list(lengths), k=rng.randint(0, 3))
        shape = [rng.randint(1, 2) if maker.chance(0.04) else lengths[k] for k in letters]
        if stack and maker.chance(0.7):
            place = rng.randint(0, len(letters))
            letters.insert(place, "...")
            shape[place:place] = maker.broadcastable(stack)
        terms.append(rng.choice(["", "", " "]).join(letters))
        operands.append(shaped(maker, tuple(shape)))
    subscripts = rng.choice([",", ", "]).join(terms)
    if maker.chance(0.7):
        known = [letter for letter in lengths if letter in subscripts or maker.chance(0.03)]
        output = rng.sample(known, rng.randint(0, len(known))) + ["..."] * maker.chance(0.9)
        rng.shuffle(output)
        subscripts += "->" + "".join(output)
    text = f"einsum('{subscripts}', {', '.join(operands)})"
    case = evaluated(maker, text)
    # NumPy rounds a sum of float16 at each step, where clview rounds it once.
    case.exact = case.expected is None or case.expected.dtype != np.float16
    return case


def tensor_product(maker: Maker) -> Case:
    rng = maker.rng

    def shape(least: int = 0) -> Shape:
        return tuple(rng.choice([0, *[1, 2, 3] * 12]) for _ in range(rng.randint(least, 3)))

    def pair(left: Shape, right: Shape, kinds: str = "biufc") -> str:
        right = shape() if maker.chance(0.1) else right
        return f"{shaped(maker, left, kinds)}, {shaped(maker, right, kinds)}"

    def vectors() -> Shape:
        return (*maker.broadcastable(left), rng.choice([2, 3, 3, 3]))

    left = shape()
    axes = maker.axes(len(left))
    count = rng.randint(0, len(left))
    lines = (rng.randint(1, 9),), (rng.randint(1, 9),)
    mode = rng.choice(["", ", 'full'", ", 'same'", ", 'same'", ", mode='valid'"])
    paired = (2, *(left[axis] for axis in axes)), (axes, list(range(1, len(axes) + 1)))
    along = rng.choice(["", "", ", axis=0", ", axisc=0", ", 0, -1, 1", ", axis=None"])
    keywords = rng.choice(["", ", axis=0", ", axis=-2", ", keepdims=True"])
    texts: list[Callable[[], str]] = [
        lambda: f"tensordot({pair(left, (*left[count:], 2))}, {len(left) - count})",
        lambda: f"tensordot({pair(left, paired[0])}, {paired[1]})",
        lambda: f"inner({pair(left, shape()[:2] + left[-1:])})",
        lambda: f"vecdot({pair(left, maker.broadcastable(left[:-1]) + left[-1:])}{keywords})",
        lambda: f"vdot({pair(left, rng.choice([left, left[::-1]]))})",
        lambda: f"kron({pair(left, shape())})",
        lambda: f"cross({pair(vectors(), vectors(), 'iufc')}{along})",
        lambda: f"convolve({pair(*lines)}{mode})",
        lambda: f"correlate({pair(*lines)}{mode})",
    ]
    return evaluated(maker, rng.choice(texts)())


def renamed(text: str, name: str, replacement: str) -> str:
    return re.sub(rf"\b{name}\b", replacement, text)


def store(maker: Maker) -> Case:
    """An operation's result assigned into a view, at times of one of its own operands."""
    case = maker.rng.choice([reduce, reduce, scan, order, join, product, product, mask])(maker)
    if case.expected is None:
        return case
    alike = [name for name, array in maker.inputs.items() if array.dtype == case.expected.dtype]
    base = maker.rng.choice(alike) if alike else maker.array(case.expected.dtype)
    destination = maker.fitted(base, case.expected.shape, may_broadcast=False)
    if destination.startswith("ones("):
        return case
    expected = maker.inputs[base].copy()
    positions = positions_of(maker, base, destination)
    for position, value in zip(positions.flat, case.expected.flat, strict=True):
        expected.flat[position] = value
    text = f"{destination}[...] = {case.text}; {base}"
    return Case(text, expected, case.exact, repeats_along_an_axis(positions))


def gradient(maker: Maker) -> Case:
    """The gradient of weighted views of x, or of its square, adds each weight where it points."""
    base = maker.array(np.dtype(maker.rng.choice("fd")), range(-3, 4))
    x = maker.inputs[base]
    expected = np.zeros_like(x)
    terms = []
    for _ in range(maker.rng.randint(1, 3)):
        view = maker.view(base, 5)
        positions = positions_of(maker, base, view)
        weights = maker.elements(positions.shape, x.dtype, range(1, 5))
        totals = np.bincount(positions.ravel(), weights.ravel(), x.size).reshape(x.shape)
        if maker.chance(0.4):
            view, totals = renamed(view, base, f"({base} * {base})"), 2 * x * totals
        expected += totals
        terms.append(f"sum({view} * {maker.name(weights)})")
    variable = base
    if maker.chance(0.3):
        # The last term makes sure that the loss reaches the variable.
        variable = maker.view(base, 3)
        terms.append(f"sum({base})")
        expected = np.asarray((expected.ravel() + 1)[positions_of(maker, base, variable)])
    text = f"grad({' + '.join(terms)}, {variable})"
    if maker.chance(0.3):
        text = f"r = {records_with(maker, base)}; {renamed(text, base, 'r.a')}"
    return Case(text, expected)


def window_gradient(maker: Maker) -> Case:
    """The gradient by the array under windows with steps, which a filter is contracted with."""
    rng, dtype = maker.rng, np.dtype(maker.rng.choice("effd"))
    shape = rng.choice([(rng.randint(9, 24),), (rng.randint(5, 9), rng.randint(5, 9)), (2, 5, 6)])
    base = maker.name(maker.elements(shape, dtype, range(-2, 3)))
    view = maker.view(base, 1) if maker.chance(0.4) else base
    for _ in range(rng.choice([1, 1, 2, 2, 3])):
        dims = maker.value(view).shape
        if 0 < math.prod(dims) < 300 and dims:
            axis = rng.randrange(len(dims))
            width = rng.randint(min(2, dims[axis]), min(7, max(2, dims[axis] - 2), dims[axis]))
            step, spacing = (rng.choice([1, 1, 1, 2, 3, -1, -2]) for _ in range(2))
            steps = f"{':, ' * axis}::{step}, ..., ::{spacing}"
            view = f"sliding_window_view({view}, {width}, {axis})[{steps}]"
    positions = positions_of(maker, base, view)
    x = maker.inputs[base]
    slope = np.ones_like(x)
    if maker.chance(0.3):
        view, slope = renamed(view, base, f"({base} * {base})"), 2 * x
    lengths = dict(zip("abcdefghij", positions.shape, strict=False))
    own = "".join(lengths)
    lengths["o"] = rng.randint(1, 2)
    filtered = "".join(k for k in lengths if maker.chance(0.5))
    output = "".join(k for k in own if k not in filtered or maker.chance(0.1))
    output += "o" * ("o" in filtered)
    kernel = maker.elements(tuple(lengths[k] for k in filtered), dtype, range(-1, 3))
    weights = maker.elements(tuple(lengths[k] for k in output), dtype, range(-1, 3))
    sums = f"einsum('{own},{filtered}->{output}', {view}, {maker.name(kernel)})"
    loss = f"{sums} * {maker.name(weights)}"
    if maker.chance(0.4):
        used = maker.elements(weights.shape, np.dtype(bool), [0, 1])
        loss, weights = f"where({maker.name(used)}, {loss}, 0)", weights * used
    terms = np.einsum(
        f"{own},{filtered},{output}->{own}", np.ones(positions.shape), kernel, weights
    )
    totals = np.bincount(positions.ravel(), terms.ravel(), x.size).reshape(x.shape)
    return Case(f"grad(sum({loss}), {base})", (totals * slope).astype(dtype))


FAMILIES: list[Callable[[Maker], Case]] = [
    *(read, assign, any_subscript, reduce, update, join, read, assign, accumulate, order),
    *(broadcast, reduce, product, assign, scan, mask, any_subscript),
    *(store, crowd, reorder, store, compare, store, gradient, gradient),
    *(einsum, tensor_product, window_gradient),
]
