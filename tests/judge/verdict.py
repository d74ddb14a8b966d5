"""Runs one formula in clview, and says how its answer differs from NumPy's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from clview import Array, ClviewError, Context

# CLV_ERR_ARGUMENT, _SHAPE, _TYPE, _INDEX and _REPEATED. Any other status is never the right one.
REPEATED = 7
REFUSALS = (1, 2, 3, 4, REPEATED)
CAPTURE = 22


@dataclass
class Case:
    text: str
    expected: Array | None  # None where the formula must be refused
    exact: bool = True
    may_be_broadcast: bool = False  # a destination shows one element all along an axis
    is_program: bool = False  # its last line is an expression, and it is captured too


def describe(array: Array) -> str:
    return f"{array.dtype} {array.shape} {array.ravel()[:400].tolist()}"


def difference(actual: Array, expected: Array, exact: bool) -> str | None:
    if actual.dtype != expected.dtype or actual.shape != expected.shape:
        return f"{actual.dtype} {actual.shape}, not {expected.dtype} {expected.shape}"
    right = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    if not exact and expected.dtype.kind in "fc":
        # NumPy's own sums along outer axes are not pairwise.
        slack = float(np.finfo(expected.dtype).eps) * (32 if expected.dtype == np.float16 else 256)
        right |= np.isclose(actual, expected, slack, slack)
    wrong = [tuple(map(int, position)) for position in np.argwhere(~right)[:4]]
    examples = "; ".join(f"at {at} {actual[at]!s}, not {expected[at]!s}" for at in wrong)
    return f"{np.count_nonzero(~right)} of {right.size} wrong: {examples}" if wrong else None


def fault_in_capture(context: Context, inputs: Mapping[str, Array], case: Case) -> str | None:
    """Two runs of the captured text must leave what two direct ones do."""
    assert case.expected is not None
    statements, _, last = case.text.rpartition("\n")
    text = f"{statements}\nout[...] = {last}"
    inputs = {**inputs, "out": np.zeros_like(case.expected)}
    with context.uploaded(inputs) as direct, context.uploaded(inputs) as replayed:
        try:
            with replayed.captured(text) as run:
                for _ in range(2):
                    run()
                    direct.run(text)
        except ClviewError as error:
            return None if error.status == CAPTURE else f"refused in a capture: {error}"
        fault = difference(replayed.read("out"), direct.read("out"), exact=True)
    return fault and f"captured: {fault}"


def fault_in(context: Context, inputs: Mapping[str, Array], case: Case) -> str | None:
    try:
        actual = context.formula(case.text, inputs)
    except ClviewError as error:
        excused = case.may_be_broadcast and error.status == REPEATED
        if not excused and (case.expected is not None or error.status not in REFUSALS):
            return f"refused: {error}"
    else:
        if case.expected is None:
            return f"not refused: {describe(actual)}"
        if fault := difference(actual, case.expected, case.exact):
            return fault
        if case.is_program and (fault := fault_in_capture(context, inputs, case)):
            return fault
    return "a handle was left behind" if context.counter("handles") else None


# A title that says how to run it again, the inputs, and the case.
Trial = tuple[str, Mapping[str, Array], Case]


def judge(kind: str, trials: Iterable[Trial]) -> int:
    """Prints each fault and a tally, and returns the exit status."""
    context = Context()
    count = faults = 0
    for title, inputs, case in trials:
        count += 1
        if fault := fault_in(context, inputs, case):
            faults += 1
            print(f"{title}\n  {fault}", flush=True)
    context.close()
    print(f"{count - faults} of {count} {kind} formulas agree with NumPy")
    return 1 if faults else 0
