"""Seeded random formulas, in NumPy and in clview: views, writes, operations and gradients."""

import argparse
import random
import sys
import warnings
from collections.abc import Iterator

from random_cases import FAMILIES
from random_loops import loop
from random_programs import program
from random_views import Maker
from verdict import Trial, describe, judge


def trials(options: argparse.Namespace) -> Iterator[Trial]:
    for number in range(options.first, options.first + options.cases):
        maker = Maker(random.Random(f"{options.seed} {number}"))
        families = [program, loop, loop] if options.programs else FAMILIES
        case = families[number % len(families)](maker)
        if options.verbose:
            print(number, case.text, flush=True)
            for name, array in maker.inputs.items():
                print(f"  {name} = {describe(array)}", flush=True)
        flags = f"--seed {options.seed} --first {number}{' --programs' * options.programs}"
        yield f"{flags}: {case.text}", maker.inputs, case


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=400, help="how many to run")
    parser.add_argument("--first", type=int, default=0, help="the number of the first")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", action="store_true", help="make programs with blocks")
    parser.add_argument("--verbose", action="store_true", help="print each case before it runs")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    return judge("random", trials(options))


if __name__ == "__main__":
    sys.exit(main())
