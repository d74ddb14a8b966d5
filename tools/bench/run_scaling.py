#!/usr/bin/env python3
"""Measure the host's time and memory for graphs, records and texts, at a size and at ten times it.

Each text is explained, not run: it is parsed, built, planned and turned into kernel source, and the
driver's compiler stays out of the figures. Every measurement has a process of its own. Memory is
the growth of that process's peak resident size, so this part needs Linux.
"""

import argparse
import ctypes
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from clview import Array, ClviewError, Context, DeviceArrays
from timing import positive, time_step

MOST_GROWTH = 15
LEAST_BYTES = 1 << 20  # the allocator's slack hides anything less
ROW = "{:<14} {:>9} {:>10} {:>7} {:>9} {:>9} {:>7}  {}"


@dataclass
class Case:
    text: str
    inputs: dict[str, Array]
    cached: str = ""  # a formula that is computed beforehand, and passed to the text as `cached`


def vectors(count: int) -> dict[str, Array]:
    return {"x": np.ones(64, "f4"), "y": np.zeros(64, "f4"), "rows": np.zeros((count, 64), "f4")}


def lines(pattern: str, count: int) -> str:
    """`pattern` for each {i} below `count`. {next} is one more."""
    return "".join(pattern.format(i=i, next=i + 1) + "\n" for i in range(count))


def structs(count: int) -> Array:
    return np.zeros(4, [(f"field{i}", "f4") for i in range(count)])


def long_chain(count: int) -> str:
    return "t = -x\n" + lines("t = t * 0.5 + x", count)


def chain(count: int) -> Case:
    """One expression, as deep as it is long."""
    return Case(long_chain(count) + "y[...] = t", vectors(1))


def reductions(count: int) -> Case:
    """One statement that needs many different sums."""
    text = "t = -x\n" + lines("t = t + sum(rows[{i}] * x)", count)
    return Case(text + "y[...] = t", vectors(count))


def cached_sum(count: int) -> Case:
    """Many statements that use one sum of a long expression."""
    uses = lines("rows[{i}] = x * cached", count)
    return Case(uses, vectors(count), long_chain(count) + "sum(t)")


def gradient(count: int) -> Case:
    """A gradient by many variables."""
    variables = "".join(f"v{i}, " for i in range(count))
    text = "t = -x\n" + lines("v{i} = rows[{i}]; t = t * v{i}", count)
    return Case(text + f"y[...] = grad(sum(t), ({variables}))[0]", vectors(count))


def record_update(count: int) -> Case:
    """One statement on every field of a struct."""
    return Case("r += 1", {"r": structs(count)})


def record_fields(count: int) -> Case:
    """A statement for each field of a struct."""
    return Case(lines("r.field{i} = 2", count), {"r": structs(count)})


def statements(count: int) -> Case:
    """A text of many independent writes."""
    return Case(lines("rows[{i}] = x + {i}", count), vectors(count))


def live_locals(count: int) -> Case:
    """A text whose many locals each build on the last, and stay alive through many writes."""
    text = "t0 = -x\n" + lines("t{next} = t{i} + x; rows[{i}] = x", count)
    return Case(text + f"y[...] = t{count}", vectors(count))


CASES: dict[str, Callable[[int], Case]] = {
    "chain": chain,
    "reductions": reductions,
    "cached-sum": cached_sum,
    "gradient": gradient,
    "record-update": record_update,
    "record-fields": record_fields,
    "statements": statements,
    "locals": live_locals,
}


def peak_bytes() -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    assert found
    return 1024 * int(found[1])


def measure_here(name: str, size: int) -> tuple[float, int]:
    libc = ctypes.CDLL(None)
    libc.fopen.restype = ctypes.c_void_p
    nowhere = libc.fopen(os.fsencode(os.devnull), b"w")
    context = Context()

    def measure(case: Case) -> tuple[float, int]:
        with context.uploaded(case.inputs) as arrays:
            if case.cached:
                cached = context.checked(arrays.call("clv_formula", case.cached))
                context.read(cached)
                arrays = DeviceArrays(context, {**arrays.handles, "cached": cached})
            libc.malloc_trim(0)  # or memory that was freed earlier would be reused unseen
            Path("/proc/self/clear_refs").write_text("5")  # resets the peak
            before = peak_bytes()
            explain = ("clv_explain_formula", case.text, nowhere)
            ms = time_step(lambda: context.checked(arrays.call(*explain) == 0))
            return ms, peak_bytes() - before

    measure(CASES[name](2))  # pays for what happens only once
    return measure(CASES[name](size))


def measure_apart(name: str, size: int, arguments: argparse.Namespace) -> tuple[float, float]:
    """The least milliseconds and bytes of several processes."""
    command = [sys.executable, "-B", __file__, "--here", f"--size={size}", name]
    samples = []
    for _ in range(arguments.rounds):
        child = subprocess.run(command, capture_output=True, text=True, timeout=arguments.limit)
        if child.returncode:
            raise ChildProcessError(child.stderr.strip() or f"status {child.returncode}")
        samples.append([float(word) for word in child.stdout.split()])
    ms, peak = np.min(samples, axis=0)
    return ms, max(peak, LEAST_BYTES)


def compare(name: str, arguments: argparse.Namespace) -> str:
    try:
        ms, peak = measure_apart(name, arguments.size, arguments)
        ms_10, peak_10 = measure_apart(name, 10 * arguments.size, arguments)
    except subprocess.TimeoutExpired:
        return f"{name:<14} took more than {arguments.limit} s"
    except ChildProcessError as error:
        return f"{name:<14} failed: {error}"
    times = (f"{ms:.1f}", f"{ms_10:.1f}", f"{ms_10 / ms:.1f}x")
    memory = (f"{peak / 1e6:.1f}", f"{peak_10 / 1e6:.1f}", f"{peak_10 / peak:.1f}x")
    linear = max(ms_10 / ms, peak_10 / peak) <= MOST_GROWTH
    return ROW.format(name, *times, *memory, "linear" if linear else f"over {MOST_GROWTH}x")


def main() -> None:
    parser = argparse.ArgumentParser(prog="ci/bench.sh --scaling", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"of {', '.join(CASES)}; none means all")
    add("--size", type=positive, default=1000, help="the smaller size (1000)")
    add("--rounds", type=positive, default=3, help="processes for each size; the least counts (3)")
    add("--limit", type=positive, default=90, help="the seconds that a process may take (90)")
    add("--here", action="store_true", help="measure one size in this process, as for a profiler")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in CASES]:
        parser.error(f"{unknown[0]} is not one of: {' '.join(CASES)}")

    if not arguments.here:
        print(f"Sizes {arguments.size:,} and {10 * arguments.size:,}")
        print(ROW.format("case", "ms", "ms x10", "growth", "MB", "MB x10", "growth", "").rstrip())
    for name in arguments.names or CASES:
        if not arguments.here:
            print(compare(name, arguments), flush=True)
            continue
        try:
            print(*measure_here(name, arguments.size))
        except ClviewError as error:
            sys.exit(str(error).splitlines()[0])


if __name__ == "__main__":
    main()
