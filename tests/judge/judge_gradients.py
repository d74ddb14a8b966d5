#!/usr/bin/env python3
"""Check derivatives against central differences of NumPy's float64 answers.

Each text is differentiated in reverse, forwards and twice; again with checkpoints; and in a
capture.
"""

import argparse
import os
import random
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from clview import Array, ClviewError, Context
from gradient_cases import EXPRESSIONS, FORCE, PROGRAMS
from random_gradients import program
from verdict import CAPTURE

STEP = 1e-6
WIDE_STEP = 1e-4  # for second differences
H = 0.375


@dataclass
class Trial:
    title: str
    text: str  # it sets `loss`
    variables: list[str]
    rng: np.random.Generator

    def __post_init__(self) -> None:
        x, y, real, imaginary, coins = self.rng.uniform(-0.9, 0.9, (5, 4, 4))
        self.inputs = {"x": x, "y": y, "z": real + 1j * imaginary, "wall": coins > 0.2}
        self.directions = {name: self.direction(name) for name in self.variables}

    def direction(self, name: str) -> Array:
        real, imaginary = self.rng.uniform(-1, 1, (2, *np.shape(self.inputs.get(name, H))))
        return np.asarray(real + 1j * imaginary if name == "z" else real)

    def loss_at(self, distance: float, names: list[str]) -> float:
        scope: dict[str, Any] = {"np": np, "h": H, **self.inputs}
        for name in names:
            scope[name] = scope[name] + distance * self.directions[name]
        exec(FORCE["python"] + self.text, scope)
        return float(scope["loss"])

    def slope(self, names: list[str]) -> float:
        return (self.loss_at(STEP, names) - self.loss_at(-STEP, names)) / (2 * STEP)

    def curvature(self, name: str) -> float:
        ahead, here, behind = (self.loss_at(k * WIDE_STEP, [name]) for k in (1, 0, -1))
        return (ahead - 2 * here + behind) / WIDE_STEP**2

    def formula(self, last: str) -> str:
        force = FORCE["formula"] if "force" in self.text else ""
        return f"h = {H}; _ = h\n{force}{self.text}\n{last}"

    def arrays(self) -> dict[str, Array]:
        return self.inputs | {f"d{name}": value for name, value in self.directions.items()}


def along(gradient: str, name: str) -> str:
    return f"np.sum(np.real({gradient} * np.conj(d{name})))"


def compare(what: str, got: Array, expected: list[float], tolerance: float) -> Iterator[str]:
    if not np.allclose(got, expected, tolerance, tolerance):
        yield f"{what} gives {got}, and differences {expected}"


def captured(context: Context, trial: Trial, slopes: str) -> Array | None:
    inputs = trial.arrays() | {"found": np.zeros(len(trial.variables))}
    try:
        text = trial.formula(slopes.replace("np.stack(", "found[...] = np.stack("))
        with context.uploaded(inputs) as arrays, arrays.captured(text) as run:
            run()
            run()
            return arrays.read("found")
    except ClviewError as error:
        if error.status != CAPTURE:
            raise
    return None


def faults_in(roomy: Context, tight: Context, trial: Trial) -> Iterator[str]:
    names, first = trial.variables, trial.variables[0]
    wrt, tangents = (f"({', '.join(prefix + n for n in names)},)" for prefix in ("", "d"))
    terms = ", ".join(along(f"g[{k}]", name) for k, name in enumerate(names))
    slopes = f"g = grad(loss, {wrt})\nnp.stack([{terms}])"
    expected = [trial.slope([name]) for name in names]
    yield from compare("grad", roomy.formula(trial.formula(slopes), trial.arrays()), expected, 1e-6)
    if "for " in trial.text:
        got = tight.formula(trial.formula(slopes), trial.arrays())
        yield from compare("grad with checkpoints", got, expected, 1e-6)
    if trial.text.count("=") > 2 and (replayed := captured(roomy, trial, slopes)) is not None:
        yield from compare("a captured grad", replayed, expected, 1e-6)
    got = roomy.formula(trial.formula(f"jvp(loss, {wrt}, {tangents})"), trial.arrays())
    yield from compare("jvp", got, [trial.slope(names)], 1e-6)
    orders = [
        f"hvp(loss, {first}, d{first})",
        f"jvp(grad(loss, {first}), {first}, d{first})",
        f"grad({along(f'grad(loss, {first})', first)}, {first})",
    ]
    order = orders[trial.rng.integers(len(orders))]
    context = tight if trial.rng.random() < 0.3 else roomy
    got = context.formula(trial.formula(along(order, first)), trial.arrays())
    yield from compare(order, got, [trial.curvature(first)], 2e-4)


def listed_trials(share: int, shares: int) -> Iterator[Trial]:
    texts = [f"out = {expression}" for expression in EXPRESSIONS] + PROGRAMS
    for number, text in list(enumerate(texts))[share::shares]:
        words = compile(text, "", "exec").co_names
        variables = [name for name in "zxyh" if name in words]
        loss = "loss = np.sum(np.sin(np.real(out * (0.3 + 0.2j)) + 0.5))"
        yield Trial(f"listed {number}", f"{text}\n{loss}", variables, np.random.default_rng(number))


def random_trials(seed: int, numbers: list[int]) -> Iterator[Trial]:
    for number in numbers:
        rng = random.Random(f"{seed} {number}")
        text = program(rng)
        variables = rng.sample(["x", "y"], rng.randint(1, 2)) + ["h"] * (rng.random() < 0.3)
        title = f"--seed {seed} --only {number}"
        yield Trial(title, text, variables, np.random.default_rng([seed, number]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20, help="how many random programs to run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", type=int, nargs="+", help="the numbers of the programs to run")
    parser.add_argument(
        "--listed", type=int, nargs=2, metavar=("K", "N"), help="every Nth listed text, from K"
    )
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    trials = list(random_trials(options.seed, options.only or list(range(options.cases))))
    trials += listed_trials(*options.listed) if options.listed else []
    roomy = Context()
    os.environ["CLVIEW_GRADIENT_MEMORY"] = "0"
    tight = Context()
    right = 0
    for trial in trials:
        try:
            faults = list(faults_in(roomy, tight, trial))
        except ClviewError as error:
            faults = [f"refused: {error}"]
        right += not faults
        if faults:
            print(
                f"{trial.title}, by {trial.variables}:", trial.text, *faults, sep="\n", flush=True
            )
    roomy.close()
    tight.close()
    print(f"{right} of {len(trials)} derivatives agree with differences")
    return int(right < len(trials))


if __name__ == "__main__":
    sys.exit(main())
