#!/usr/bin/env python3
"""Time whole programs in clview beside hand-written peers, after checking each answer.

A speed above 1x means that clview is ahead. A program that clview refuses is listed with the
message. The exit status is 1 if an answer is wrong.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
from clview import Array, ClviewError, Context
from programs import LARGE, PROGRAMS
from timing import Crowding, Step, interleave, positive, time_step, time_turn

ROW = "{:<14} {:>10} {:>10} {:<6} {:>7} {:>9} {:>16} {:>13} {:>7}"
HEADINGS = ("program", "clview ms", "peer ms", "peer", "speed", "launches", "temporary bytes")
TOLERANCE = 1e-4  # of the answer's norm


class WrongAnswer(Exception):
    pass


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ci/bench.sh --programs", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"of {', '.join(PROGRAMS)}; none means all")
    add("--rounds", type=positive, default=5, help="turns that each side takes (5)")
    add("--runs", type=positive, default=3, help="timed runs in each turn (3)")
    add("--cold", action="store_true", help="also time a first result, with empty kernel caches")
    add("--check", action="store_true", help="only check small sizes against NumPy")
    add("--text", action="store_true", help="only print the programs")
    add("--first-result", action="store_true", help=argparse.SUPPRESS)  # the child of --cold
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in PROGRAMS]:
        parser.error(f"{unknown[0]} is not one of: {' '.join(PROGRAMS)}")
    arguments.names = arguments.names or list(PROGRAMS)
    return arguments


def require_agreement(got: Array, expected: Array) -> None:
    error = np.linalg.norm(got - expected) / np.linalg.norm(expected)
    if not error <= TOLERANCE:
        raise WrongAnswer(f"the relative error is {error:.2g}")


def check(context: Context, name: str) -> str:
    program = PROGRAMS[name](True)
    if program.loss:
        return f"{name:<14} has a gradient, which NumPy can't check"
    expected = program.numpy_answer()
    with context.uploaded(program.arrays()) as arrays:
        arrays.run(program.text)
        require_agreement(arrays.read("out"), expected)
    return f"{name:<14} agrees with NumPy"


def first_result(context: Context, name: str) -> str:
    program = PROGRAMS[name](False)
    with context.uploaded(program.arrays()) as arrays:
        return f"{time_step(partial(arrays.run, program.text)) / 1e3:.2f}"


def cold_seconds(name: str) -> str:
    """A new process's time from the call to its result, with no kernel in any cache."""
    with tempfile.TemporaryDirectory() as folder:
        caches = ("XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")
        environment = {**os.environ, **dict.fromkeys(caches, folder)}
        command = [sys.executable, "-B", __file__, "--first-result", name]
        return subprocess.check_output(command, env=environment, text=True).strip()


def race(context: Context, name: str, arguments: argparse.Namespace) -> str:
    from program_peers import make_peer, peer_scratch_bytes  # only they need Numba and JAX

    program = PROGRAMS[name](False)
    with context.uploaded(program.arrays()) as arrays:
        ours = partial(arrays.run, program.text)
        ours()
        library, peer = make_peer(name, program)
        expected = np.array(peer())
        require_agreement(arrays.read("out"), expected)

        launches, allocated = context.cost(ours)
        crowding = Crowding()
        steps: dict[str, Step] = {"clview": ours, "peer": peer}
        if program.loss:
            steps["forward"] = partial(arrays.run, program.forward_text())
            steps["forward"]()
        if name == LARGE:
            times = {side: time_step(step) for side, step in steps.items()}
        else:
            turns = {side: partial(time_turn, step, arguments.runs) for side, step in steps.items()}
            times = interleave(turns, arguments.rounds)
        remark = crowding.remark()
        if program.loss:
            remark += f" {times['clview'] / times.pop('forward'):.1f} times its forward program;"
            remark += f" JAX's scratch is {peer_scratch_bytes(name, program):,} bytes"
            ours()
        require_agreement(arrays.read("out"), expected)  # later runs take cached paths

    speed = f"{times['peer'] / times['clview']:.2f}x"
    counts = (f"{count:,}" for count in (launches, allocated, expected.nbytes))
    cold = cold_seconds(name) if arguments.cold else ""
    both = (f"{ms:.2f}" for ms in times.values())
    return f"{ROW.format(name, *both, library, speed, *counts, cold)} {remark}"


def main() -> None:
    arguments = parse_arguments()
    if arguments.text:
        print("\n".join(f"# {name}{PROGRAMS[name](False).text}" for name in arguments.names))
        return
    context = Context()
    if arguments.first_result:
        print(first_result(context, arguments.names[0]))
        return
    if not arguments.check:
        print(context.device_name())
        print(ROW.format(*HEADINGS, "output bytes", "cold s" * arguments.cold).rstrip())
    wrong = False
    for name in arguments.names:
        try:
            line = check(context, name) if arguments.check else race(context, name, arguments)
        except ClviewError as error:
            line = f"{name:<14} refused: {str(error).splitlines()[0]}"
        except WrongAnswer as error:
            line, wrong = f"{name:<14} WRONG: {error}", True
        print(line.rstrip(), flush=True)
    context.close()
    sys.exit(int(wrong))


if __name__ == "__main__":
    main()
