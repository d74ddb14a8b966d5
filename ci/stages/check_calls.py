#!/usr/bin/env python3
"""Check that no circle of calls runs through the files of a folder of lib.

Usage: check_calls.py BUILD, after building clview there. A file depends on another if its object
file uses a function or a table that the other defines. Includes already order the folders.
"""

import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# For each file, the files that it depends on, each with a symbol that shows it.
Uses = dict[str, dict[str, str]]


def symbols(object_file: Path, option: str) -> list[str]:
    command = ["nm", "--extern-only", "--portability", option, str(object_file)]
    listing = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [line.split()[0] for line in listing.splitlines()]


def uses_within(folder: Path, objects: Path) -> Uses:
    files = {s.name: objects / f"{s.relative_to(ROOT)}.o" for s in sorted(folder.glob("*.c"))}
    homes = {symbol: name for name in files for symbol in symbols(files[name], "--defined-only")}
    uses: Uses = defaultdict(dict)
    for name, object_file in files.items():
        for symbol in symbols(object_file, "--undefined-only"):
            if symbol in homes:
                uses[name].setdefault(homes[symbol], symbol)
    return uses


def shortest_circle(uses: Uses, start: str) -> list[str]:
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        for used in uses.get(path[-1], {}):
            if used == start:
                return [*path, start]
            if used not in seen:
                seen.add(used)
                paths.append([*path, used])
    return []


def faults(build: Path) -> Iterator[str]:
    for folder in sorted({source.parent for source in (ROOT / "lib").rglob("*.c")}):
        if folder.name == "os":  # a build has only one of its files
            continue
        uses = uses_within(folder, build / "CMakeFiles" / "clview_objects.dir")
        circles = {frozenset(c): c for name in uses if (c := shortest_circle(uses, name))}
        for circle in circles.values():
            steps = (f" -> {b} ({uses[a][b]})" for a, b in zip(circle, circle[1:], strict=False))
            yield f"{folder.relative_to(ROOT)}: {circle[0]}{''.join(steps)}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
