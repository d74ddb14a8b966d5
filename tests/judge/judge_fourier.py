"""Seeded random calls of numpy.fft, in NumPy and in clview, with good and bad arguments."""

import argparse
import random
import sys
import warnings
from collections.abc import Iterator

import numpy as np
from clview import Array
from verdict import Case, Trial, judge

ONE_AXIS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
SEVERAL_AXES = [f"{name}{suffix}" for suffix in "2n" for name in ONE_AXIS[:4]]
SHIFTS = ["fftshift", "ifftshift"]
FREQUENCIES = ["fftfreq", "rfftfreq"]
NAMES = ONE_AXIS + SEVERAL_AXES + SHIFTS + FREQUENCIES
OPERANDS = ["x", "x", "x.T", "x[::-1]", "x[1:]", "x[..., ::2]", "x.real", "x + x", "np.roll(x, 1)"]
# The last two become convolutions.
LENGTHS = [1, 2, 3, 4, 5, 6, 7, 8, 12, 17, 19]


def random_array(rng: random.Random, dtypes: str) -> Array:
    shape = [rng.choice(LENGTHS[:6]) for _ in range(rng.randint(1, 3))]
    shape[rng.randrange(len(shape))] = rng.choice([0, *LENGTHS, *LENGTHS])
    dtype = np.dtype(rng.choice(dtypes))
    real, imaginary = np.random.default_rng(rng.getrandbits(32)).uniform(-1, 1, (2, *shape))
    values = {"c": real + 1j * imaginary, "b": real > 0, "f": real}.get(dtype.kind, 4 * abs(real))
    return np.asarray(values).astype(dtype)


def random_arguments(rng: random.Random, name: str, rank: int) -> dict[str, object]:
    """The keywords of a call. About one call in ten has a wrong one."""

    def axis() -> int:
        return rank if rng.random() < 0.03 else rng.randrange(-rank, rank)

    def length() -> int:
        return rng.choice([0, -1]) if rng.random() < 0.08 else rng.choice(LENGTHS)

    count = 2 if name.endswith("2") and rng.random() < 0.9 else rng.randint(0, 3)
    axes = None if rng.random() < 0.15 else tuple(axis() for _ in range(count))
    norm = rng.choice([None, "backward", "ortho", "forward"])
    if name in SHIFTS:
        return {"axes": rng.choice([axes or None, axis()])}
    if name in ONE_AXIS:
        return {"n": length(), "axis": axis(), "norm": norm}
    return {"s": tuple(length() for _ in range(count)), "axes": axes, "norm": norm}


def random_call(rng: random.Random, name: str) -> tuple[str, dict[str, Array]]:
    if name in FREQUENCIES:
        return f"np.fft.{name}({rng.choice([0, *LENGTHS])}{rng.choice(['', ', d=0.3'])})", {}
    x = random_array(rng, "?hleffddF" if name.startswith(("r", "ih")) else "?BefdFFDD")
    arguments = random_arguments(rng, name, x.ndim)
    keywords = "".join(f", {key}={arguments[key]!r}" for key in arguments if rng.random() < 0.6)
    return f"np.fft.{name}({rng.choice(OPERANDS)}{keywords})", {"x": x}


def numpy_answer(text: str, inputs: dict[str, Array]) -> Array | None:
    try:
        return np.asarray(eval(text, {"np": np, **inputs}))
    except (ValueError, TypeError, IndexError, ZeroDivisionError):
        return None


def trials(seed: int, cases: int) -> Iterator[Trial]:
    for number in range(cases):
        name = NAMES[number % len(NAMES)]
        text, inputs = random_call(random.Random(f"{seed} {number}"), name)
        expected = numpy_answer(text, inputs)
        if expected is not None and inputs and inputs["x"].dtype == np.float16:
            # NumPy rounds the factor of the norm to float16, though it computes in float32.
            exact = numpy_answer(text, {"x": inputs["x"].astype(np.float32)})
            expected = np.asarray(exact, expected.dtype)
        described = "".join(f" for {x.dtype} {x.shape}" for x in inputs.values())
        case = Case(text, expected, exact=name in SHIFTS)
        yield f"case {number} of --seed {seed}: {text}{described}", inputs, case


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2 * len(NAMES), help="how many to run")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    return judge("Fourier", trials(options.seed, options.cases))


if __name__ == "__main__":
    sys.exit(main())
