"""The benchmark's results as Markdown tables, a list of targets, and a chart."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Result
from rivals import RIVALS

WORKLOADS = (
    *("triad", "math", "broadcast", "transpose", "stencil", "nested", "deep", "aos", "soa"),
    *("reduce", "colsum", "softmax", "gradient"),
)
STREAMING = ("triad", "broadcast", "stencil", "soa", "reduce", "colsum")
AWKWARD = ("odd", "offset", "nx3", "3xn")

# A case, the case that it is held against, and the most that their ratio of times may be.
TWINS = (
    ("stacked", "slice", 1.05),
    ("small", "small-bare", 1.3),
    ("small-formula", "small-bare", 1.3),
    ("small-replay", "small-bare", 1.3),
    ("matmul", "matmul-bare", 1.05),
    ("fft", "fft-bare", 1.1),
)


@dataclass
class Target:
    what: str
    value: float
    bound: float
    at_least: bool

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.at_least else self.value <= self.bound


def round_twin(case: str) -> str | None:
    """The plain case that an awkward one is held against."""
    workload, _, variant = case.partition("/")
    return "broadcast" if case == "rank6" else workload if variant in AWKWARD else None


def targets(results: dict[str, Result], startup: dict[str, float], gpu: bool) -> Iterator[Target]:
    """Each target that the measured cases can decide."""
    contested = [results[name] for name in WORKLOADS if name in results and results[name].rivals]
    for result in contested:
        yield Target(f"{result.name}: speed against {result.best_rival}", result.lead, 1, True)
    if len(contested) == len(WORKLOADS) and not gpu:
        mean = statistics.geometric_mean(result.lead for result in contested)
        yield Target("geometric mean of those speeds", mean, 2, True)
    for name in filter(results.__contains__, STREAMING):
        share = results[name].copy_share
        yield Target(
            f"{name}: share of the best copy's bandwidth", share, 0.9 if gpu else 0.8, True
        )
    for name, result in results.items():
        if (twin := round_twin(name)) and twin in results:
            cost = results[twin].rate / result.rate
            yield Target(f"{name}: cost per byte against {twin}", cost, 1.5, False)
    tenfold = tuple((f"{name}/x10", name, 12) for name in STREAMING)
    for name, other, bound in TWINS + tenfold:
        if name in results and other in results:
            ratio = results[name].ms / results[other].ms
            yield Target(f"{name}: time against {other}", ratio, bound, False)
    # Partial sums take a little memory. A stored operand would take a third of the traffic.
    if large := [results[n] for n in results if n.removesuffix("/x10") in WORKLOADS]:
        worst = max(large, key=lambda result: result.temporary_bytes / result.bytes)
        share = worst.temporary_bytes / worst.bytes
        yield Target(f"most temporary memory per byte moved ({worst.name})", share, 0.05, False)
    if startup:
        what = f"start-up with the cache: {startup['on']:.0f} ms against {startup['off']:.0f} ms"
        yield Target(what, startup["off"] / startup["on"], 3, True)


def table(headings: list[str], rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]

    def line(cells: list[str]) -> str:
        padded = [cells[0].ljust(widths[0]), *map(str.rjust, cells[1:], widths[1:])]
        return f"| {' | '.join(padded)} |\n"

    return "".join(map(line, [headings, rule, *rows]))


def figure(value: float) -> str:
    return f"{value:.3g}" if value < 1000 else f"{value:.0f}"


def results_table(results: list[Result]) -> str:
    rivals = [name for name in RIVALS if any(name in result.rivals for result in results)]

    def row(result: Result) -> list[str]:
        own = [result.name, figure(result.ms), figure(result.rate)]
        own += [f"{result.copy_share:.0%}", f"{result.bare_copy_share:.0%}"]
        others = [figure(result.rivals[n]) if n in result.rivals else "" for n in rivals]
        return own + others + ([f"{result.lead:.2f}x"] if result.rivals else [""] * bool(rivals))

    headings = ["Case", "clview, ms", "GB/s", "Of the best copy", "Of a plain copy"]
    headings += [f"{name}, ms" for name in rivals]
    return table(headings + ["Against the best"] * bool(rivals), list(map(row, results)))


def targets_table(decided: list[Target]) -> str:
    def row(target: Target) -> list[str]:
        bound = f"at {'least' if target.at_least else 'most'} {target.bound:g}"
        return [target.what, f"{target.value:.2f}", bound, "met" if target.met else "missed"]

    return table(["Target", "Measured", "Bound", "Outcome"], list(map(row, decided)))


def draw_chart(results: list[Result], device: str, path: Path) -> None:
    """A bar for each workload: how many times faster than its best rival clview is."""
    from matplotlib.figure import Figure

    chart = Figure(figsize=(8, 1.3 + 0.32 * len(results)), layout="constrained")
    axes = chart.subplots()
    bars = axes.barh(
        [result.name for result in results],
        [result.lead for result in results],
        color=["#2a6f97" if result.lead >= 1 else "#c8553d" for result in results],
    )
    axes.bar_label(bars, [f"{r.lead:.1f}x {r.best_rival}" for r in results], padding=4)
    axes.axvline(1, color="#333333", linewidth=1, linestyle="--", zorder=0)
    axes.invert_yaxis()
    axes.margins(x=0.22, y=0.02)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("clview's speed, as a multiple of the fastest other library's")
    axes.set_title(device.partition(",")[0], fontsize=9, loc="left")
    chart.savefig(path, dpi=110)
