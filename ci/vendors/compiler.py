"""What the drivers of the three compilers have in common."""

import re
from dataclasses import dataclass


class Rejected(Exception):
    """Holds the compiler's log."""


@dataclass
class Code:
    listing: str
    registers: int
    spilled: int  # bytes
    scratch: int  # bytes of private memory: an item's, or on Intel a hardware thread's
    parked: int = 0  # AMD's scalar registers that wait in lanes of vector ones, and not in memory


def build_options(source: str) -> list[str]:
    """Those of lib/device/compiler.c."""
    quiet = [] if source.startswith("#pragma clang diagnostic") else ["-w"]
    # A kernel uses each of these only where the compiler has it for the target.
    extras = ["-DHAS_SUB_GROUPS", "-DHAS_FLOAT_ATOMICS", "-DHAS_DOUBLE_ATOMICS"]
    return ["-cl-std=CL1.2", "-cl-fp32-correctly-rounded-divide-sqrt", *quiet, *extras]


def figure(pattern: str, report: str, default: int | None = None) -> int:
    """The largest number that matches. A report in a new form must not pass for a clean one."""
    number = max(map(int, re.findall(pattern, report)), default=default)
    if number is None:
        raise Rejected(f"the compiler's report has no {pattern!r}")
    return number
