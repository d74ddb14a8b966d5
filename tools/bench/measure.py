"""Timing clview-bench and its rivals in turn, so that a machine's drift falls on all alike."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from rivals import RIVALS, Runner, make_problem, numpy_runner
from timing import interleave, time_turn, wait_until_idle

COPIES = ("copy", "copy-bare")


@dataclass
class Settings:
    program: Path
    side: int
    rounds: int
    runs: int
    rivals: list[str]


@dataclass
class Result:
    """One of clview-bench's cases."""

    name: str
    ms: float
    bytes: int
    launches: int
    temporary_bytes: int
    copy_rates: dict[str, float] = field(default_factory=dict)  # GB/s, in the same rounds
    rivals: dict[str, float] = field(default_factory=dict)  # their milliseconds

    @property
    def rate(self) -> float:
        return 1e-6 * self.bytes / self.ms

    @property
    def copy_share(self) -> float:
        """Against the faster copy, which on a CPU is usually clview's, past the cache."""
        return self.rate / max(self.copy_rates.values())

    @property
    def bare_copy_share(self) -> float:
        return self.rate / self.copy_rates["copy-bare"]

    @property
    def best_rival(self) -> str:
        return min(self.rivals, key=self.rivals.__getitem__)

    @property
    def lead(self) -> float:
        return self.rivals[self.best_rival] / self.ms


class Server:
    """A clview-bench process that keeps its arrays between timings."""

    def __init__(self, settings: Settings) -> None:
        options = ["--serve", f"--side={settings.side}", f"--runs={settings.runs}"]
        self.process = subprocess.Popen(
            [str(settings.program), *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.device = self.read_line().removeprefix("# ")
        self.read_line()  # the column headings
        self.latest: dict[str, Result] = {}

    def read_line(self) -> str:
        assert self.process.stdout
        line: str = self.process.stdout.readline()
        if not line:
            sys.exit(f"clview-bench ended with status {self.process.wait()}")
        return line.strip()

    def time(self, name: str) -> float:
        wait_until_idle()
        print(name, file=self.process.stdin, flush=True)
        _, ms, _, moved, launches, temporary = self.read_line().split()
        self.latest[name] = Result(name, float(ms), int(moved), int(launches), int(temporary))
        return float(ms)

    def close(self) -> None:
        self.process.communicate()


def checked_runners(case: str, settings: Settings, gpu: bool) -> dict[str, Runner]:
    """Each rival that can run the case, after a first step that must agree with NumPy's."""
    workload, _, variant = case.partition("/")
    problem = make_problem(workload, settings.side, "f8" if variant == "f64" else "f4")
    judge = numpy_runner(problem, gpu)
    judge.step()
    expected = judge.fetch()
    runners = {}
    for rival in list(settings.rivals):
        try:
            runner = RIVALS[rival](problem, gpu)
        except ImportError as missing:
            print(f"{rival} is left out: {missing}", file=sys.stderr)
            settings.rivals.remove(rival)
            continue
        if runner:
            runner.step()
            if not np.linalg.norm(runner.fetch() - expected) <= 1e-3 * np.linalg.norm(expected):
                sys.exit(f"{case}: {rival} disagrees with NumPy")
            runners[rival] = runner
    return runners


def measure_group(
    cases: list[str], with_rivals: bool, copier: Server, settings: Settings
) -> list[Result]:
    """Times cases that are to be compared with one another. Rivals run the first of them."""
    gpu = copier.device.startswith("gpu")
    runners = checked_runners(cases[0], settings, gpu) if with_rivals else {}
    server = Server(settings)
    # A copy may be among the cases too, so these have keys of their own.
    timers: dict[str, Callable[[], float]] = {f"={c}": partial(copier.time, c) for c in COPIES}
    timers |= {name: partial(server.time, name) for name in cases}
    timers |= {name: partial(time_turn, r.step, settings.runs) for name, r in runners.items()}
    times = interleave(timers, settings.rounds)
    server.close()

    results = [server.latest[name] for name in cases]
    for result in results:
        result.ms = times[result.name]
        result.copy_rates = {c: 1e-6 * copier.latest[c].bytes / times[f"={c}"] for c in COPIES}
    results[0].rivals = {name: times[name] for name in runners}
    return results


def measure_startup(settings: Settings) -> dict[str, float]:
    """A later process's milliseconds to its first results, with clview's cache "on" and "off"."""
    with tempfile.TemporaryDirectory() as folder:

        def start(cache: str) -> float:
            environment = {**os.environ, "XDG_CACHE_HOME": f"{folder}/{cache}"}
            environment.pop("CLVIEW_CACHE", None)
            if cache == "off":
                environment["CLVIEW_CACHE"] = "off"
            return float(subprocess.check_output([settings.program, "--startup"], env=environment))

        timers: dict[str, Callable[[], float]] = {c: partial(start, c) for c in ("on", "off")}
        interleave(timers, 1)  # the first process fills the caches
        return interleave(timers, settings.rounds)
