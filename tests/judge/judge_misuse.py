"""Puts each mistake with handles, contexts, threads and forks to every function in the headers.

The other arguments are valid handles, counts of 1 and zeroed memory, so a function passes only if
it checks its context and its handles before it reads them.
"""

import ctypes
import os
import re
import sys
import threading
from collections.abc import Iterator
from ctypes import CFUNCTYPE, c_double, c_int64, c_void_p
from pathlib import Path
from typing import Any

from clview import Context, Scope

HEADERS = Path(__file__).resolve().parents[2] / "include" / "clview"
HANDLE = re.compile(r"(const )?clv_array \*(const \*)?\w+|clv_program \*\w+")
OWNER = re.compile(r"(const )?clv_context \*\w+|clv_scope \w+")


def declarations() -> Iterator[tuple[str, str, list[str]]]:
    """The result, the name and the parameters of each public function."""
    for header in sorted(HEADERS.glob("*.h")):
        for found in re.finditer(
            r"^CLV_API ([^(]*?)(clv_\w+)\(([^;]*)\);", header.read_text(), re.M
        ):
            parameters = re.sub(
                r"[^,(]*\(\*(\w+)\)\(.*?\)", r" void *\1", " ".join(found[3].split())
            )
            yield found[1].strip(), found[2], [p.strip() for p in parameters.split(",")]


class Trial:
    """Calls every function on one context, and collects those that miss a mistake."""

    def __init__(self) -> None:
        self.context = Context()
        self.library = self.context.library
        self.library.clv_int.restype = c_void_p
        self.scope = self.library.clv_scope_begin(self.context.handle)
        self.live = self.new_handle()
        self.calls = 0
        self.misses: list[str] = []

    def new_handle(self) -> int:
        return int(self.library.clv_int(c_void_p(self.context.handle), c_int64(1)))

    def argument(self, parameter: str, handle: int) -> Any:
        if HANDLE.fullmatch(parameter):
            return (c_void_p * 1)(handle) if "*const *" in parameter else c_void_p(handle)
        if OWNER.fullmatch(parameter):
            return c_void_p(self.context.handle) if "*" in parameter else self.scope
        if "*" in parameter:
            return ctypes.create_string_buffer(4096)
        return c_double(1) if parameter.startswith("double") else c_int64(1)

    def expect(
        self, words: str, declaration: tuple[str, str, list[str]], handles: list[int]
    ) -> None:
        result, name, parameters = declaration
        function = self.library[name]
        function.restype = Scope if result == "clv_scope" else c_void_p
        self.library.clv_clear_error()
        function(*map(self.argument, parameters, handles))
        message = self.library.clv_last_error().decode()
        self.calls += 1
        if words not in message:
            self.misses.append(f"{name} should say '{words}', but says '{message}'")

    def expect_of_all(self, words: str) -> None:
        for declaration in declarations():
            parameters = declaration[2]
            if any(HANDLE.fullmatch(p) or OWNER.fullmatch(p) for p in parameters):
                self.expect(words, declaration, [self.live] * len(parameters))

    def release_each_handle(self) -> None:
        released = self.new_handle()
        self.library.clv_release(c_void_p(released))
        self.new_handle()
        for declaration in declarations():
            parameters = declaration[2]
            for place in (k for k, p in enumerate(parameters) if HANDLE.fullmatch(p)):
                self.scope = self.library.clv_scope_begin(self.context.handle)
                handles = [released if k == place else self.live for k in range(len(parameters))]
                self.expect("the handle was released", declaration, handles)

    def meet_another_thread(self) -> None:
        def operation(_a: int, _b: int) -> None:
            other = threading.Thread(target=self.expect_of_all, args=["another thread"])
            other.start()
            other.join()

        live = c_void_p(self.live)
        self.library.clv_update(live, CFUNCTYPE(c_void_p, c_void_p, c_void_p)(operation), live)

    def fork(self) -> None:
        if (child := os.fork()) == 0:
            self.misses.clear()
            self.expect_of_all("forked")
            print(*self.misses, sep="\n", end="", flush=True)
            os._exit(bool(self.misses))
        if os.waitpid(child, 0)[1] != 0:
            self.misses.append("the forked child failed")


def main() -> None:
    trial = Trial()
    trial.release_each_handle()
    trial.meet_another_thread()
    trial.fork()
    trial.context.close()
    trial.expect_of_all("was released")
    print(f"misuse: {trial.calls - len(trial.misses)} of {trial.calls} calls were refused")
    sys.exit("\n".join(trial.misses) or (None if trial.calls else "no function was found"))


if __name__ == "__main__":
    main()
