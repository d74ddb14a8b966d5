#!/usr/bin/env python3
"""Check the README and the manual against the library in a build folder.

A ```c block that defines main is compiled and run. If a ```text block comes straight after it, that
is what it must print. Links must lead somewhere, and each clv_ or CLV_ name must be in a header.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```c\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#]+)[^)]*\)")
NAME = re.compile(r"\b(?:clv|CLV)_\w*[^\W_]\b(?!\*)")


def program_fault(source: str, expected: str | None, build: Path) -> str | None:
    compiler = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}", "main.c"]
    libraries = [f"-L{build}", f"-Wl,-rpath,{build}", "-lclview", "-lOpenCL", "-lm"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.c").write_text(source)
        for command in (compiler + libraries, ["./a.out"]):
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
            if done.returncode != 0:
                return f"{command[0]} ended with status {done.returncode}:\n{done.stderr}"
    if expected is not None and done.stdout != expected:
        return f"the program printed:\n{done.stdout}"
    return None


def page_faults(page: Path, names: set[str], build: Path) -> Iterator[str]:
    text = page.read_text()
    for target in LINK.findall(CODE.sub("", text)):
        if not (page.parent / target).exists():
            yield f"there is no {target}"
    for name in sorted(set(NAME.findall(text)) - names):
        yield f"{name} is in no header"
    for block in BLOCK.finditer(text):
        if "int main(" in block[1]:
            line = text.count("\n", 0, block.start()) + 1
            print(f"running {page.relative_to(ROOT)}:{line}", flush=True)
            if fault := program_fault(block[1], block[2], build):
                yield f"line {line}: {fault}"


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    headers = "".join(header.read_text() for header in (ROOT / "include").rglob("*.h"))
    names = set(NAME.findall(headers))
    faults = [
        f"{page.relative_to(ROOT)}: {fault}"
        for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
        for fault in page_faults(page, names, build)
    ]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
