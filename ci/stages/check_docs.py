#!/usr/bin/env python3
"""Check the README and the manual against the library in a build folder.

Each page's examples are run in order, in a folder of their own:

- A ```c block that defines main is compiled and run.
- In the tutorial and the guides, a program may also be spread over several blocks, from its first
  #include to the end of main. There, a ```sh block that starts with `clview` is run too.
- A ```text block that comes straight after one of these is what it must print.

Links must lead to a file and a heading that exist, and each clv_ or CLV_ name must be in a header.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = ROOT / "docs/tutorial.md"
TUTORIAL_SOURCE = ROOT / "examples/tutorial/board.c"

BLOCK = re.compile(r"^```(c|sh)\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"```.*?```", re.DOTALL)
CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
NAME = re.compile(r"\b(?:clv|CLV)_\w*[^\W_]\b(?!\*)")


@dataclass
class Example:
    line: int
    language: str
    source: str
    output: str | None

    def is_unfinished(self) -> bool:
        is_open = self.source.count("{") > self.source.count("}")
        return self.language == "c" and (is_open or "int main(" not in self.source)


def examples_of(page: Path) -> list[Example]:
    text = page.read_text()
    teaches = page == TUTORIAL or page.parent.name == "guides"
    examples: list[Example] = []
    for block in BLOCK.finditer(text):
        language, source, output = block.groups()
        if language == "c" and examples and examples[-1].is_unfinished():
            examples[-1].source += source
            examples[-1].output = (examples[-1].output or "") + (output or "")
        elif "int main(" in source or (teaches and source.startswith(("clview ", "#include"))):
            line = text.count("\n", 0, block.start()) + 1
            examples.append(Example(line, language, source, output))
    return examples


def example_fault(example: Example, folder: str, build: Path) -> str | None:
    commands = [["bash", "-e", "-o", "pipefail", "-c", example.source]]
    if example.language == "c":
        Path(folder, "main.c").write_text(example.source)
        compiler = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", f"-I{ROOT / 'include'}"]
        libraries = [f"-L{build}", f"-Wl,-rpath,{build}", "-lclview", "-lOpenCL", "-lm"]
        commands = [[*compiler, "main.c", *libraries], ["./a.out"]]
    environment = os.environ | {"PATH": f"{build / 'tools'}:{os.environ['PATH']}"}
    for command in commands:
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
        )
        if done.returncode != 0:
            return f"{command[0]} ended with status {done.returncode}:\n{done.stderr}"
    if example.output is not None and done.stdout != example.output:
        return f"it printed:\n{done.stdout}{done.stderr}"
    return None


def anchors_of(page: Path) -> set[str]:
    """The names that GitHub gives a page's headings."""
    headings = HEADING.findall(FENCED.sub("", page.read_text()))
    return {re.sub(r"\]\(.*?\)|[^\w -]", "", words).lower().replace(" ", "-") for words in headings}


def page_faults(page: Path, names: set[str], build: Path) -> Iterator[str]:
    text = page.read_text()
    for path, anchor in LINK.findall(CODE.sub("", text)):
        target = page.parent / (path or page.name)
        if not target.exists():
            yield f"there is no {path}"
        elif anchor and anchor not in anchors_of(target):
            yield f"{target.name} has no heading #{anchor}"
    for name in sorted(set(NAME.findall(text)) - names):
        yield f"{name} is in no header"
    examples = examples_of(page)
    if page == TUTORIAL:
        code = TUTORIAL_SOURCE.read_text().partition("*/")[2]
        if examples[-1].source.split() != code.split():
            yield f"the steps differ from {TUTORIAL_SOURCE.relative_to(ROOT)}"
    with tempfile.TemporaryDirectory() as folder:
        for example in examples:
            print(f"running {page.relative_to(ROOT)}:{example.line}\n", end="", flush=True)
            if fault := example_fault(example, folder, build):
                yield f"line {example.line}: {fault}"


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    headers = "".join(header.read_text() for header in (ROOT / "include").rglob("*.h"))
    names = set(NAME.findall(headers))

    def faults_of(page: Path) -> list[str]:
        return [f"{page.relative_to(ROOT)}: {fault}" for fault in page_faults(page, names, build)]

    # The tutorial takes longest, so it starts first.
    others = sorted(set((ROOT / "docs").rglob("*.md")) - {TUTORIAL})
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = pool.map(faults_of, [TUTORIAL, ROOT / "README.md", *others])
    sys.exit("\n".join(fault for faults in found for fault in faults) or None)


if __name__ == "__main__":
    main()
