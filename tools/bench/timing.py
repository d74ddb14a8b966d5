"""Timing contestants in turn, so that a machine's drift falls on all alike."""

import os
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path

WARM_UP_SECONDS = 0.02

Step = Callable[[], object]  # does the work once, and waits for it


def positive(text: str) -> int:
    """An argument that counts something."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


class Crowding:
    """Notices other processes' work. A peer whose threads spin is ten times slower beside it."""

    def __init__(self) -> None:
        self.start = time.perf_counter(), self.others_seconds()

    @staticmethod
    def others_seconds() -> float:
        """The time that this process's cores have given to others, up to a constant."""
        cores = {f"cpu{core}" for core in os.sched_getaffinity(0)}
        rows = (line.split() for line in Path("/proc/stat").read_text().splitlines())
        ticks = sum(int(count) for row in rows if row[0] in cores for count in row[1:4])
        return ticks / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])

    def remark(self) -> str:
        seconds, taken = time.perf_counter() - self.start[0], self.others_seconds() - self.start[1]
        crowded = taken > 0.03 + seconds / 4  # the counts come in ticks of 0.01 s
        return f"(unreliable: other processes used {taken / seconds:.1f} cores)" if crowded else ""


def wait_until_idle() -> None:
    """Waits, for up to a second, until no thread of this process is busy.

    The workers of Numba, JAX and OpenBLAS spin for a while after their work, and would take the
    cores from the next contestant.
    """
    nap = 0.005  # longer than the tick at which Linux counts other threads' time
    for _ in range(round(1 / nap)):
        before = time.process_time()
        time.sleep(nap)
        if time.process_time() - before < nap / 10:
            return


def time_step(step: Step) -> float:
    """In milliseconds."""
    start = time.perf_counter()
    step()
    return 1e3 * (time.perf_counter() - start)


def time_turn(step: Step, runs: int) -> float:
    """The median milliseconds of `runs` steps, after a warm-up.

    Linux takes some milliseconds to spread threads that have slept over the cores.
    """
    wait_until_idle()
    warm = time.perf_counter() + WARM_UP_SECONDS
    step()
    while time.perf_counter() < warm:
        step()
    return statistics.median(time_step(step) for _ in range(runs))


def interleave(timers: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    samples = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in timers}
