"""Chooses kernels that differ, for when there is no time to compile them all."""

import heapq
import re
from pathlib import Path

# The generator's own variables, such as i12, and plain numbers.
NUMBERED = re.compile(r"\b[a-z]?\d+\b")


def kinds_of_line(kernel: Path) -> set[str]:
    return {line.strip() for line in NUMBERED.sub("#", kernel.read_text()).splitlines()}


def most_varied(kernels: list[Path], count: int) -> list[Path]:
    """Each next kernel is the one with the most kinds of line that no earlier one has."""
    lines = {kernel: kinds_of_line(kernel) for kernel in kernels}
    seen: set[str] = set()
    chosen: list[Path] = []
    # A kernel's gain only falls, so the heap holds bounds that are renewed at its top.
    heap = sorted((-len(kinds), kernel) for kernel, kinds in lines.items())
    while heap and len(chosen) < count:
        bound, kernel = heapq.heappop(heap)
        if (gain := len(lines[kernel] - seen)) < -bound:
            heapq.heappush(heap, (-gain, kernel))
        else:
            chosen.append(kernel)
            seen |= lines[kernel]
    total = len(set().union(*lines.values()))
    print(f"{len(chosen)} of {len(kernels)} kernels have {len(seen)} of {total} kinds of line")
    return chosen
