"""Compiles kernels for each target. ci/vendors.sh runs it, and describes its options."""

import argparse
import hashlib
import importlib
import json
import multiprocessing
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from compiler import Code, Rejected
from variety import most_varied

ROOT = Path(os.environ["VENDORS_ROOT"])  # where the compilers are unpacked
TARGETS = "sm_90,gfx942,gfx1201,pvc"


def vendor_of(target: str) -> str:
    return "nvidia" if target.startswith("sm_") else "amd" if target.startswith("gfx") else "intel"


def digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:24]


class Memory:
    """The figures of the kernels that a target's compiler has accepted, by their contents."""

    def __init__(self, target: str) -> None:
        here = Path(__file__).parent
        version = digest(ROOT / "versions", here / "compiler.py", here / f"{vendor_of(target)}.py")
        self.file = ROOT.parent / f"accepted-{target}-{version}.jsonl"
        self.file.touch()
        self.figures = dict(map(json.loads, self.file.read_text().splitlines()))

    def recall(self, kernel: Path) -> Code | None:
        figures = self.figures.get(digest(kernel))
        return Code("", *figures) if figures else None

    def keep(self, kernel: Path, code: Code) -> None:
        with self.file.open("a") as file:
            entry = [digest(kernel), [code.registers, code.spilled, code.scratch, code.parked]]
            file.write(json.dumps(entry) + "\n")


def compile_kernel(kernel: Path, target: str) -> Code:
    # Only a worker loads a compiler, since each brings an LLVM of its own.
    code: Code = importlib.import_module(vendor_of(target)).compile_for(kernel.read_text(), target)
    return code


def outcomes(
    kernels: list[Path], target: str, afresh: bool
) -> Iterator[tuple[Path, Code | Rejected]]:
    """One worker compiles them all, unless a kernel crashes it."""
    memory, fork = Memory(target), multiprocessing.get_context("fork")
    worker = ProcessPoolExecutor(1, fork)
    for kernel in kernels:
        try:
            if afresh or not (code := memory.recall(kernel)):
                code = worker.submit(compile_kernel, kernel, target).result()
                memory.keep(kernel, code)
            yield kernel, code
        except Rejected as rejection:
            yield kernel, rejection
        except BrokenProcessPool:
            yield kernel, Rejected("the compiler crashed")
            worker = ProcessPoolExecutor(1, fork)
    worker.shutdown()


def check(kernels: list[Path], target: str, arguments: argparse.Namespace) -> bool:
    rejected = spilling = parking = registers = 0
    for kernel, code in outcomes(kernels, target, arguments.listings):
        if isinstance(code, Rejected):
            rejected += 1
            print(f"{kernel}: rejected for {target}:\n{str(code).strip()[-2000:]}", flush=True)
            continue
        registers = max(registers, code.registers)
        in_memory = bool(code.spilled or code.scratch)
        spilling += in_memory
        parking += bool(code.parked)
        if arguments.listings:
            kernel.with_suffix(f".{target}.txt").write_text(code.listing)
        if arguments.listings or (in_memory and arguments.no_spills):
            print(
                f"{kernel}: {target}: {code.registers} registers, {code.spilled} bytes spilled, "
                f"{code.scratch} of scratch",
                flush=True,
            )
    print(
        f"{target}: {len(kernels)} kernels, {rejected} rejected, {spilling} with spills or "
        f"scratch, at most {registers} registers"
        + (f"; {parking} keep scalars in vector registers" if parking else ""),
        flush=True,
    )
    return not rejected and not (spilling and arguments.no_spills)


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/vendors.sh")
    parser.add_argument("paths", type=Path, nargs="+", metavar="FOLDER|FILE")
    parser.add_argument("--every", type=int, default=1, metavar="N")
    parser.add_argument("--varied", type=int, metavar="N")
    parser.add_argument("--targets", default=TARGETS, metavar="LIST")
    parser.add_argument("--no-spills", action="store_true")
    parser.add_argument("--listings", action="store_true")
    arguments = parser.parse_args()
    if arguments.every < 1 or (arguments.varied is not None and arguments.varied < 1):
        parser.error("N must be at least 1")
    kernels = []
    for path in arguments.paths:
        found = [path] if path.is_file() else sorted(path.glob("*.cl"))
        if not found:
            parser.error(f"{path} holds no kernels")
        kernels += found[:: arguments.every]
    if arguments.varied:
        kernels = most_varied(kernels, arguments.varied)
    os.environ["AMD_COMGR_CACHE"] = os.environ["NEO_CACHE_PERSISTENT"] = "0"
    passed = [check(kernels, target, arguments) for target in arguments.targets.split(",")]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
