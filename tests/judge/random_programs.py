"""Random programs with blocks, aliased views and writes, each with the answer that Python gives.

Every array is 3 by 3, so any expression fits anywhere. Integers keep the comparison exact.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from random_views import Maker
from verdict import Case

WHOLE_VIEWS = ["", "", ".T", "[::-1]", "[:, ::-1]", "[...]", ".swapaxes(0, 1)", "[None][0]"]
PARTS = ["[0]", "[1:]", "[:, 2]", "[::2, 1:]", "[1, 1]", "[[2, 0]]", "[-1, ::-1]", "[...]"]


class Writer:
    """Writes the statements of the main text, or of one function."""

    def __init__(
        self, maker: Maker, locals_: list[str], outer: list[str], functions: list[str]
    ) -> None:
        self.maker, self.rng = maker, maker.rng
        self.locals, self.outer, self.functions = locals_, outer, functions
        self.counters: list[str] = []
        self.loops = 0

    def view(self) -> str:
        name = self.rng.choice(self.locals * 2 + self.outer)
        return name + self.rng.choice(WHOLE_VIEWS[2 if name in self.outer else 0 :])

    def number(self) -> str:
        return self.rng.choice(["1", "2", "3", *self.counters * 3])

    def condition(self) -> str:
        a, b, n = self.view(), self.view(), self.number()
        simple = [f"{n} % 2", f"{a}[0, 1] > {b}[2, 0]", f"0 < np.sum({a}) % 4 < 3", f"{n} == 1"]
        first, second = self.rng.choices(simple, k=2)
        return self.rng.choice([first, first, f"{first} and {second}", f"not {first} or {second}"])

    def computed(self) -> str:
        a, b, n = self.view(), self.view(), self.number()
        return self.rng.choice(
            [
                f"({a} + {b}) % 11",
                f"({a} * {n} + 1) % 13",
                f"({a} - np.sum({b}, axis=0)) % 7",
                f"np.where({a} > 3, {b}, {n})",
                f"np.tile({a}[{n} % 3] + 1, (3, 1))",
                f"np.maximum.accumulate({a})",
                f"{a}.copy()",
            ]
        )

    def value(self) -> str:
        if self.functions and self.maker.chance(0.2):
            call = f"{self.rng.choice(self.functions)}({self.view()}, {self.computed()})"
            return self.rng.choice([call, f"({self.computed()} + {call}) % 9"])
        if self.maker.chance(0.1):
            return f"({self.view()} if {self.condition()} else {self.computed()})"
        return self.view() if self.maker.chance(0.35) else self.computed()

    def simple(self) -> str:
        a, b = self.rng.sample(self.locals, 2)
        part, row = self.rng.choice(PARTS), f"[{self.number()} % 3]"
        texts: list[Callable[[], str]] = [
            lambda: f"{a} = {self.value()}",
            lambda: f"{a} = {self.value()}",
            lambda: f"{a}, {b} = {self.value()}, {a}",
            lambda: f"{a} = {b} = {self.value()}",
            lambda: f"{a} += {self.computed()}",
            lambda: f"{self.view()}{part} = ({self.computed()}){part}",
            lambda: f"{self.view()}{part} -= {self.view()}{part}",
            lambda: f"{self.view()}{row} = {self.view()}[1] + 1",
            lambda: f"{a}[{self.view()} % 2 == 0] = {self.number()}",
            lambda: f"{self.view()}{row}.fill({self.number()})",
            lambda: f"np.add.at({self.view()}, [0, 2, 0], {self.number()})",
            lambda: f"np.add({self.view()}, 1, out={self.view()}, where={self.view()} > 2)",
        ]
        return self.rng.choice(texts)()

    def loop(self, depth: int) -> list[str]:
        counter = f"i{depth}"
        a, b = self.rng.sample(self.locals, 2)
        header = self.rng.choice(
            [
                [f"for {counter} in range({self.rng.choice(['0', '2', '3', '4, 0, -2'])}):"],
                [f"for {counter}, {a} in enumerate(({self.value()}, {self.value()})):"],
                [f"for {counter}, {b} in zip((2, 1), [{self.view()}] * 3):"],
                [f"{counter} = 0", f"while {counter} < 2:", f"    {counter} += 1"],
            ]
        )
        self.counters.append(counter)
        self.loops += 1
        body = self.block(depth + 1)
        self.counters.pop()
        self.loops -= 1
        return (
            header + body + (["else:", *self.block(depth + 1)] if self.maker.chance(0.15) else [])
        )

    def branch(self, depth: int) -> list[str]:
        lines = [f"if {self.condition()}:", *self.block(depth + 1)]
        exits = ["break", "continue"] * bool(self.loops)
        exits += [f"return {self.value()}"] * ("p" in self.locals)
        if exits and self.maker.chance(0.6):
            lines.append(f"    {self.rng.choice(exits)}")
        if self.maker.chance(0.3):
            lines += [f"elif {self.condition()}:", *self.block(depth + 1)]
        return lines + (["else:", *self.block(depth + 1)] if self.maker.chance(0.4) else [])

    def statements(self, count: int, depth: int) -> list[str]:
        lines = []
        for _ in range(count):
            compound = depth < 2 and self.maker.chance(0.3)
            lines += (
                self.rng.choice([self.loop, self.branch])(depth) if compound else [self.simple()]
            )
        return lines

    def block(self, depth: int) -> list[str]:
        return [f"    {line}" for line in self.statements(self.rng.randint(1, 3), depth)]


def program(maker: Maker) -> Case:
    rng = maker.rng
    inputs = [maker.name(maker.elements((3, 3), np.dtype("i8"), range(9))) for _ in range(2)]
    names = ["u", "v", "w"]
    lines = [f"u, v, w = {inputs[0]} + 1, {inputs[1]}.T, {inputs[0]} * {inputs[1]}"]
    functions: list[str] = []
    for name in "fg"[: rng.randint(0, 2)]:
        inner = Writer(maker, ["p", "q"], [*inputs, "w"], functions.copy())
        lines += [f"def {name}(p, q):", *inner.block(1), f"    return {inner.value()}"]
        functions.append(name)
    lines += [
        "_ = u, v, w",
        *Writer(maker, names, inputs, functions).statements(rng.randint(3, 7), 0),
    ]
    last = f"np.stack([{', '.join(inputs + rng.sample(names, rng.randint(0, 3)))}])"
    text = "\n".join(lines)
    scope: dict[str, Any] = {"np": np} | {name: maker.inputs[name].copy() for name in inputs}
    exec(text, scope)
    return Case(f"{text}\n{last}", eval(last, scope), is_program=True)
