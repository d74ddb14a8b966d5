"""Seeded random formulas, in NumPy and in clview: views, writes, reductions, joins and products."""

import argparse
import random
import sys
import warnings

import numpy as np
from clview import Array, ClviewError, Context
from random_cases import FAMILIES, Case
from random_views import Maker

# CLV_ERR_ARGUMENT, _SHAPE, _TYPE, _INDEX and _REPEATED. Any other status is never the right one.
REFUSALS = (1, 2, 3, 4, 7)


def agrees(actual: Array, expected: Array, exact: bool) -> bool:
    if actual.dtype != expected.dtype or actual.shape != expected.shape:
        return False
    if exact or expected.dtype.kind not in "fc":
        return np.array_equal(actual, expected, equal_nan=True)
    # NumPy's own sums along outer axes are not pairwise.
    tolerance = float(np.finfo(expected.dtype).eps) * (32 if expected.dtype == np.float16 else 256)
    return bool(np.allclose(actual, expected, tolerance, tolerance, equal_nan=True))


def describe(array: Array) -> str:
    return f"{array.dtype} {array.shape} {array.ravel().tolist()}"


def fault_in(context: Context, maker: Maker, case: Case) -> str | None:
    try:
        actual = context.formula(case.text, maker.inputs)
    except ClviewError as error:
        if case.expected is not None or error.status not in REFUSALS:
            return f"refused: {error}"
    else:
        if case.expected is None:
            return f"not refused: {describe(actual)}"
        if not agrees(actual, case.expected, case.exact):
            return f"clview {describe(actual)}\n  NumPy  {describe(case.expected)}"
    return "a handle was left behind" if context.counter("handles") else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=400, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the number of the first")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each case before it runs")
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    context = Context()
    faults = 0
    for number in range(options.first, options.first + options.cases):
        maker = Maker(random.Random(f"{options.seed} {number}"))
        case = FAMILIES[number % len(FAMILIES)](maker)
        if options.verbose:
            print(number, case.text, flush=True)
            for name, array in maker.inputs.items():
                print(f"  {name} = {describe(array)}", flush=True)
        if fault := fault_in(context, maker, case):
            faults += 1
            print(f"--seed {options.seed} --first {number}: {case.text}\n  {fault}", flush=True)
    context.close()
    print(f"{options.cases - faults} of {options.cases} random formulas agree with NumPy")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
