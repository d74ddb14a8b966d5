"""A case of the sweep in NumPy and in JAX, and its right answer.

SciPy and JAX are imported where they are used, so that checking most cases needs only NumPy.
"""

from functools import partial
from typing import Any

import numpy as np
from clview import Array
from elementwise_reference import OWN
from sweep_cases import Case
from timing import Step

# By the bytes of a real result. A result may be off by this much of itself plus a typical one.
TOLERANCES = {2: 4e-3, 4: 1e-4, 8: 1e-9}

# The functions that come from SciPy.
SPECIAL = ("erf", "erfc", "gammaln")


def special(name: str, x: Array) -> Array:
    import scipy.special

    # SciPy has no float16, and widens small integers further than NumPy's functions do.
    return np.asarray(getattr(scipy.special, name)(x), np.result_type(x, np.float16))


def logsumexp(x: Array, axis: int) -> Array:
    top = x.max(axis, keepdims=True)
    return np.asarray(np.log(np.exp(x - top).sum(axis)) + top.squeeze(axis))


def top_values(x: Array, k: int) -> Array:
    """The quickest way in NumPy, which does not find the positions."""
    return np.sort(np.partition(x, -k)[..., -k:])[..., ::-1]


def floats(x: Array) -> Array:
    """In the type that NumPy's own functions, such as exp, compute in."""
    return np.asarray(x, np.result_type(x, np.float16))


# The judge's forms of what NumPy lacks are exact but slow, so the quick ones come last and win.
NUMPY_NAMES = {
    **OWN,
    **vars(np),
    **{name: partial(special, name) for name in SPECIAL},
    "logsumexp": logsumexp,
    "norm": np.linalg.norm,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sliding_window_view": np.lib.stride_tricks.sliding_window_view,
    "sigmoid": lambda x: 1 / (1 + np.exp(-floats(x))),
    "top_k": lambda x, k: (top_values(x, k),),
    "softplus": lambda x: np.log1p(np.exp(-np.abs(floats(x)))) + np.maximum(x, x.dtype.type(0)),
}


def numpy_answer(case: Case, arrays: dict[str, Array]) -> Array:
    names = {**NUMPY_NAMES, **arrays}
    if "out" not in arrays:
        return np.asarray(eval(case.value, names))
    out = names["out"] = arrays["out"].copy()
    exec(case.statement, names)
    return out


def right_answer(case: Case) -> Array:
    """NumPy's, but with long sums in float64, since it adds most of them one term at a time."""
    arrays = case.arrays()
    answer = numpy_answer(case, arrays)
    if case.name.startswith(("reduce/", "scan/")) and answer.dtype.char in "fF":
        wide = {name: a.astype(np.result_type(a, np.float64)) for name, a in arrays.items()}
        return numpy_answer(case, wide).astype(answer.dtype)
    return answer


def agrees(got: Array, expected: Array) -> bool:
    if got.shape != expected.shape:
        return False
    if np.array_equal(got, expected):
        return True
    if expected.dtype.kind not in "fc":
        return False
    tolerance = TOLERANCES[expected.real.itemsize]
    sample = np.abs(expected.ravel()[:: 1 + expected.size // 1000])
    typical = float(np.median(np.nan_to_num(sample, posinf=0)))
    return np.allclose(got, expected, tolerance, tolerance * typical, equal_nan=True)


def numpy_step(case: Case, expected: Array) -> Step:
    """Writes into an existing array where NumPy can do so without another pass."""
    arrays = case.arrays()
    is_view = any(np.may_share_memory(expected, array) for array in arrays.values())
    text = case.in_numpy or (case.statement if is_view or "out" in arrays else case.value)
    code = compile(text, case.name, "exec")
    names = {**NUMPY_NAMES, **arrays, "out": np.array(expected, order="C")}
    return lambda: exec(code, names)


def jax_step(case: Case, expected: Array) -> Step | None:
    """Compiled, with the old result's memory given for the new. None if JAX refuses or differs."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    names = {**vars(jnp), "logsumexp": jax.nn.logsumexp}
    names |= {name: getattr(jax.scipy.special, name) for name in SPECIAL}
    names |= {"norm": jnp.linalg.norm, "rsqrt": lambda x: 1 / jnp.sqrt(x)}
    names |= {"sigmoid": jax.nn.sigmoid, "softplus": jax.nn.softplus, "conv": jax.lax.conv}
    names["top_k"] = jax.lax.top_k
    partial_write = f"out.at[{case.target}].set({case.value})"
    text = case.in_jax or (partial_write if "out" in case.inputs else case.value)

    def compute(out: Any, inputs: dict[str, Any]) -> Any:
        # JAX would take the sine of an int32 in float32, which is less work than NumPy's float64.
        if case.name.startswith("map/") and expected.dtype.kind == "f":
            inputs = {
                n: a.astype(out.dtype) if a.dtype.kind in "iu" else a for n, a in inputs.items()
            }
        return eval(text, {**names, **inputs, "out": out}).astype(out.dtype)

    compiled = jax.jit(compute, donate_argnums=0, keep_unused=True)
    inputs = {name: jnp.array(array) for name, array in case.arrays().items()}
    out = inputs.pop("out") if "out" in inputs else jnp.zeros(expected.shape, expected.dtype)

    def step() -> None:
        nonlocal out
        out = compiled(out, inputs).block_until_ready()

    try:
        step()
    except (TypeError, ValueError, IndexError, NameError, NotImplementedError):
        return None  # a function or type that it lacks, or a shape that depends on the data
    return step if agrees(np.array(out), expected) else None
