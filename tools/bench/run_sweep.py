#!/usr/bin/env python3
"""Time many everyday statements in clview, NumPy and JAX, after checking each result.

Prints the slowest first. A speed above 1x means that clview is ahead of the better peer. The exit
status is 1 if clview refuses a case or gets it wrong.
"""

import argparse
import json
import os
import statistics
import sys
from dataclasses import asdict, dataclass, field
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

import numpy as np
from clview import Array, ClviewError, Context
from sweep_cases import Case, all_cases
from sweep_peers import agrees, jax_step, numpy_step, right_answer
from timing import Crowding, Step, interleave, positive, time_step, time_turn, wait_until_idle

PEERS = ("NumPy", "JAX")
ROW = "{:<38} {:>8} {:>10} {:>10} {:>10} {:>9} {:>16}"
TURN_MS = 15  # a turn has as many steps as fit in this, up to MOST_RUNS
MOST_RUNS = 5
SLOW_MS = 200  # a step longer than this is timed only once
CLIFF = 0.5


@dataclass
class Result:
    work: str  # the statement and its inputs, since peers' times for other work can't be reused
    ms: float = 0
    peers: dict[str, float] = field(default_factory=dict)  # their milliseconds
    launches: int = 0
    temporary_bytes: int = 0
    failure: str = ""

    @property
    def speed(self) -> float:
        return min(self.peers.values()) / self.ms


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/bench.sh --sweep", description=__doc__)
    add = parser.add_argument
    add(
        "patterns", nargs="*", metavar="PATTERN", help="whole parts of a name, as in 'log*/float32'"
    )
    add("--list", action="store_true", help="only print the cases")
    add("--check", action="store_true", help="only check the results, which fills the caches")
    add("--reuse", action="store_true", help="take the peers' times from the output file")
    add("--below", type=float, metavar="SPEED", help="only cases slower than this in that file")
    add("--side", type=positive, default=2048, help="the side of a round matrix (2048)")
    add("--rounds", type=positive, default=3, help="turns that each library takes (3)")
    builds = os.environ.get("CLVIEW_BUILD_DIR") or Path(__file__).resolve().parents[2] / "build"
    default = Path(builds, "benchmark/sweep.json")
    add("--output", type=Path, default=default, help="keeps each case's latest result, as JSON")
    arguments = parser.parse_args()
    if arguments.side < 32:
        parser.error("--side must be at least 32")

    def matches(case: Case, pattern: str) -> bool:
        return fnmatchcase(f"/{case.name}/", f"*/{pattern.strip('/')}/*")

    cases, patterns = all_cases(arguments.side), arguments.patterns or ["*"]
    for pattern in patterns:
        if not any(matches(case, pattern) for case in cases):
            parser.error(f"no case matches {pattern}; --list prints them")
    arguments.cases = [case for case in cases if any(matches(case, p) for p in patterns)]
    return arguments


def load(path: Path) -> dict[str, Result]:
    entries = json.loads(path.read_text()) if path.exists() else {}
    return {name: Result(**entry) for name, entry in entries.items()}


def save(path: Path, results: dict[str, Result]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps({name: asdict(r) for name, r in results.items()}, indent=1))
    draft.replace(path)


def describe(case: Case) -> str:
    inputs = (f"{name}: {data.dtype}{list(data.shape)}" for name, data in case.inputs.items())
    return f"{case.statement}  # {', '.join(inputs)}"


def time_steps(steps: dict[str, Step], rounds: int) -> dict[str, float]:
    first = {}
    for name, step in steps.items():
        wait_until_idle()
        first[name] = time_step(step)
    runs = {name: min(MOST_RUNS, 1 + int(TURN_MS / ms)) for name, ms in first.items()}
    turns = {
        n: partial(time_turn, step, runs[n]) for n, step in steps.items() if first[n] < SLOW_MS
    }
    return first | interleave(turns, rounds)


def peer_steps(case: Case, expected: Array) -> dict[str, Step]:
    steps = {"NumPy": numpy_step(case, expected), "JAX": jax_step(case, expected)}
    return {name: step for name, step in steps.items() if step}


def measure(context: Context, case: Case, known: dict[str, float], rounds: int) -> Result:
    """Times the peers too, unless their times are `known`. With no rounds, it only checks."""
    result = Result(describe(case), peers=known)
    expected = right_answer(case)
    # Every element of this is wrong, so that one which is left unwritten shows.
    unwritten = np.full_like(expected, np.nan) if expected.dtype.kind in "fc" else ~expected
    try:
        with context.uploaded({"out": unwritten, **case.arrays()}) as arrays:
            ours = partial(arrays.run, case.statement)
            ours()
            if not agrees(arrays.read("out"), expected):
                result.failure = "WRONG"
            elif rounds:
                result.launches, result.temporary_bytes = context.cost(ours)
                peers = {} if known else peer_steps(case, expected)
                times = time_steps({"clview": ours, **peers}, rounds)
                result.ms = times.pop("clview")
                result.peers = known or times
    except ClviewError as error:
        result.failure = f"refused: {str(error).splitlines()[0]}"
    return result


def print_speeds(results: dict[str, Result]) -> None:
    headings = [f"{library} ms" for library in ("clview", *PEERS)]
    print(ROW.format("case", "speed", *headings, "launches", "temporary bytes"))
    families: dict[str, list[float]] = {}
    for name, r in sorted(results.items(), key=lambda item: item[1].speed):
        peers = (f"{r.peers[peer]:.2f}" if peer in r.peers else "-" for peer in PEERS)
        counts = (r.launches, f"{r.temporary_bytes:,}")
        print(ROW.format(name, f"{r.speed:.2f}x", f"{r.ms:.2f}", *peers, *counts))
        families.setdefault(name.partition("/")[0], []).append(r.speed)

    summary = "{:<10} {:>6} {:>15} {:>8} {:>11}"
    print("\n" + summary.format("family", "cases", "geometric mean", "slowest", f"below {CLIFF}x"))
    for family, speeds in (*families.items(), ("all", [r.speed for r in results.values()])):
        figures = (f"{statistics.geometric_mean(speeds):.2f}x", f"{min(speeds):.2f}x")
        print(summary.format(family, len(speeds), *figures, sum(s < CLIFF for s in speeds)))


def main() -> None:
    arguments = parse_arguments()
    stored = load(arguments.output)
    cases: list[Case] = arguments.cases
    earlier = {
        case.name: result
        for case in cases
        if (result := stored.get(case.name)) and result.work == describe(case)
    }
    if arguments.below is not None:
        slow = {name for name, r in earlier.items() if r.failure or r.speed < arguments.below}
        cases = [case for case in cases if case.name in slow]
    if arguments.list:
        print("\n".join(f"{case.name:<38} {describe(case)}" for case in cases))
        return

    np.seterr(all="ignore")
    context, crowding = Context(), Crowding()
    results: dict[str, Result] = {}
    rounds = 0 if arguments.check else arguments.rounds
    try:
        for number, case in enumerate(cases, 1):
            if sys.stderr.isatty():
                print(f"{number}/{len(cases)} {case.name}\033[K", end="\r", file=sys.stderr)
            known = earlier[case.name].peers if arguments.reuse and case.name in earlier else {}
            results[case.name] = measure(context, case, known, rounds)
    except KeyboardInterrupt:
        print(f"\nStopped after {len(results)} of {len(cases)} cases", file=sys.stderr)
    finally:
        if rounds:
            save(arguments.output, stored | results)

    passed = {name: result for name, result in results.items() if not result.failure}
    if rounds and passed:
        print(context.device_name())
        print_speeds(passed)
        print(f"The results are in {arguments.output} {crowding.remark()}".rstrip())
    for name, result in results.items():
        if result.failure:
            print(f"{name:<38} {result.failure}")
    print(f"{len(passed)} of {len(cases)} cases agree with NumPy")
    context.close()
    sys.exit(int(len(passed) < len(cases)))


if __name__ == "__main__":
    main()
