"""Checks the benchmark's GPU kernels as compiled for gfx90a and sm_90, and prints their figures.

No kernel may spill, use scratch memory or divide 64-bit integers, and those that stream through
contiguous operands must do so 16 bytes at a time.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CONTIGUOUS = ("triad", "math", "broadcast", "stencil", "soa", "reduce", "colsum", "softmax")
SCATTERED = ("transpose", "nested", "deep", "aos", "gradient")
KERNEL = re.compile(r"^kernel \d+: .*?moves (\d+) bytes\n(.*?^kernel void run.*?^}$)", re.M | re.S)


@dataclass
class Kernel:
    name: str
    must_be_wide: bool


def write_kernels(program: Path, workload: str, folder: Path) -> list[Kernel]:
    environment = os.environ | {"CLVIEW_SCHEDULE": "gpu"}
    text = subprocess.check_output([program, "--explain", workload], text=True, env=environment)
    found = [(int(moved), source) for moved, source in KERNEL.findall(text)]
    busiest = max(moved for moved, _ in found)
    kernels = []
    for number, (moved, source) in enumerate(found, 1):
        name = f"{workload}-{number}"
        (folder / f"{name}.cl").write_text(source + "\n")
        kernels.append(Kernel(name, workload in CONTIGUOUS and moved == busiest))
    return kernels


def total(pattern: str, text: str) -> int:
    numbers = re.findall(pattern, text)
    if not numbers:
        sys.exit(f"the compiler's report has no {pattern!r}")
    return sum(map(int, numbers))


def check(kernel: Kernel, folder: Path) -> list[str]:
    amd = (folder / f"{kernel.name}.gfx90a.s").read_text()
    ptx = (folder / f"{kernel.name}.ptx").read_text()
    report = folder / f"{kernel.name}.sm_90.txt"
    ptxas = report.read_text() if report.exists() else None
    wide_on_amd = "global_load_dwordx4" in amd
    wide_on_nvidia = "ld.global.v4" in ptx or "ld.global.nc.v4" in ptx
    print(
        f"{kernel.name:14}{total(r'[.]vgpr_count: +([0-9]+)', amd):8}{wide_on_amd!s:>8}"
        f"{total(r'Used ([0-9]+) registers', ptxas) if ptxas else '-':>12}{wide_on_nvidia!s:>8}"
    )
    faults = {
        "scratch on gfx90a": total(r"ScratchSize: (\d+)", amd),
        "spills on gfx90a": total(r"gpr_spill_count: +(\d+)", amd),
        "stack or spills on sm_90": ptxas and total(r"(\d+) bytes (?:stack|spill)", ptxas),
        "64-bit division": re.search(r"\b(div|rem)\.[su]64", ptx),
        "narrow loads on gfx90a": kernel.must_be_wide and not wide_on_amd,
        "narrow loads on sm_90": kernel.must_be_wide and not wide_on_nvidia,
    }
    return [f"{kernel.name}: {fault}" for fault, found in faults.items() if found]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="clview-bench")
    program = parser.parse_args().program
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        kernels = [k for w in CONTIGUOUS + SCATTERED for k in write_kernels(program, w, folder)]
        subprocess.run([Path(__file__).parents[1] / "compile-for-gpus.sh", folder], check=True)
        print(f"{'':14}{'gfx90a':>16}{'sm_90':>20}")
        print(f"{'kernel':14}{'VGPRs':>8}{'wide':>8}{'registers':>12}{'wide':>8}")
        faults = [fault for kernel in kernels for fault in check(kernel, folder)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
