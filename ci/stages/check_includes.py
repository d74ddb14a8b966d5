#!/usr/bin/env python3
"""Check that each folder of lib includes only those before it, and that others stay outside lib."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ORDER = [
    *("os", "base", "device", "view", "syntax", "graph", "simplify", "grad", "journal"),
    *("group", "plan", "codegen", "command", "exec", "api", "io", "formula"),
]
WITHOUT_DEVICE = ORDER[ORDER.index("view") : ORDER.index("exec")]
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def allowed_folders(folder: str) -> set[str]:
    earlier = set(ORDER[: ORDER.index(folder) + 1])
    return earlier - {"device"} if folder in WITHOUT_DEVICE else earlier


def fault(path: Path, header: str) -> str | None:
    top, folder = path.parts[:2]
    target = header.split("/")[0]
    if ".." in header:
        return "includes are written from lib or include"
    if top == "tools" and target == "os":
        return None
    if top != "lib":
        return "only lib and tests may include lib" if target in ORDER else None
    if folder not in ORDER:
        return f"lib/{folder} has no place in {Path(__file__).name}"
    if target in ORDER and target not in allowed_folders(folder):
        return f"lib/{folder} may not use lib/{target}"
    if header.startswith(("CL/", "clblast", "vkFFT")) and folder != "device":
        return "only lib/device uses OpenCL"
    return None


def faults() -> Iterator[str]:
    for top in ("lib", "include", "tools", "examples"):
        for path in sorted((ROOT / top).rglob("*.[ch]")):
            relative = path.relative_to(ROOT)
            for number, line in enumerate(path.read_text().splitlines(), 1):
                if (include := INCLUDE.match(line)) and (why := fault(relative, include[1])):
                    yield f"{relative}:{number}: {include[1]}: {why}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
