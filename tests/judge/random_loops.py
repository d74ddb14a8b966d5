"""Random loops whose bodies use their index, carry numbers and arrays, and rotate their names.

Most are planned once and replayed. Arrays are 8 by 8 and hold integers, so the comparison is exact.
"""

from typing import Any

import numpy as np
from random_views import Maker
from verdict import Case

NAMES = ["u", "v", "w"]
VIEWS = ["", "", "", "", ".T", "[::-1]", "[:, ::-1]"]
HEADERS = [
    ["for i in range(8):"],
    ["for i in range(1, 7):"],
    ["for i in range(7, -1, -1):"],
    ["for i in range(-6, 6, 2):"],
    ["for i in reversed(range(7)):"],
    ["for i, row in enumerate(table):"],
    ["for row, i in zip(reversed(table), range(1, 8)):"],
    ["i = -1", "while i < 6:", "    i += 1"],
]


class Body:
    def __init__(self, maker: Maker, inputs: list[str]) -> None:
        self.maker, self.rng, self.inputs = maker, maker.rng, inputs

    def array(self) -> str:
        return self.rng.choice(NAMES * 2 + self.inputs) + self.rng.choice(VIEWS)

    def index(self) -> str:
        return self.rng.choice(["i", "i", "i", "i - 1", "-i", "i % 3", "k % 8", "0", "-1"])

    def number(self) -> str:
        return self.rng.choice(["1", "2", "i", "k", "(i * i)", "(2 * i - k)", "abs(i)", "pair[0]"])

    def line(self) -> str:
        index = self.index()
        return self.array() + self.rng.choice([f"[{index}]", f"[{index}]", f"[:, {index}]"])

    def element(self) -> str:
        return f"{self.array()}[{self.index()}, {self.index()}]"

    def whole(self) -> str:
        a, b, n = self.array(), self.array(), self.number()
        return self.rng.choice(
            [
                f"({a} + {b}) % 11",
                f"({a} * {n} + 1) % 13",
                f"({a} + {self.line()}) % 7",
                f"({a} - np.sum({b}, axis=0)) % 7",
                f"np.where({a} > {n}, {b}, {n})",
                f"np.roll({a}, 1, axis=0) + 1",
                f"({a} + {self.element()} + before) % 17",
                f"{a}[order] + 1",
                f"{a}[[1, 0, 3, 2, 5, 4, 7, 6]] + row",
                f"np.cumsum({a}, axis=1) % 5",
                f"{a}.copy()",
                f"step({a}, {n})",
            ]
        )

    def simple(self) -> str:
        a, b, c = self.rng.sample(NAMES, 3)
        return self.rng.choice(
            [
                f"{a} = {self.whole()}",
                f"{a} = {self.whole()}",
                f"{a}, {b} = {self.whole()}, {a}",
                f"{a}, {b}, {c} = {b}, {c}, {a}",
                f"{a} = {b}",
                f"{a} += {self.rng.choice([self.number(), self.whole()])}",
                f"{self.line()} = ({self.line()} + {self.line()}) % 19",
                f"{self.line()} -= {self.line()}",
                f"{self.line()} = {self.number()}",
                f"{self.element()} += {self.element()} % 3",
                f"{self.array()}[1:, :-1] = {self.array()}[:-1, 1:] + 1",
                f"{a}[{self.array()} % 2 == 0] = {self.number()}",
                f"{self.array()}[i % 4 :: 4] += 1",
                f"np.add.at({self.array()}, [0, 2, 0], 1)",
                f"row = {self.line()}",
                f"total += np.sum({self.line()})",
                f"k = (k + {self.number()}) % 23",
                f"pair = pair[1], {self.number()} % 9",
                "k += 1",
                "order[...] = order[::-1].copy()",
                f"made = np.array([1, 2]); made[0] += {self.element()}; total += made[0] % 5",
            ]
        )

    def statement(self) -> list[str]:
        if self.maker.chance(0.85):
            return [self.simple()]
        header = self.rng.choice(
            ["if i == 4:", "if i % 3:", "if 1 < i < 6:", "if k > 5:", "for _ in range(2):"]
        )
        leaving = ["break", "continue"] if header == "if i == 4:" else []
        return [header, f"    {self.rng.choice([self.simple(), *leaving])}"]


def loop(maker: Maker) -> Case:
    rng = maker.rng
    x, y = inputs = [maker.name(maker.elements((8, 8), np.dtype("i8"), range(9))) for _ in range(2)]
    body = Body(maker, inputs)
    lines = [
        "def step(p, n):",
        "    return (p + n) % 29",
        f"u, v, w = {x} + 1, {rng.choice([f'{y}.T', f'{y} * 2'])}, {x}.copy()",
        f"table, before, row = {y}.copy(), {x} * 3, {y}[0] + 1",
        "order = np.array([3, 1, 2, 0, 7, 5, 6, 4])",
        "k, pair, total = 0, (1, 2), 0",
        "_ = u, v, w, table, before, row, order, k, pair, total, step(0, 0)",
        *rng.choice(HEADERS),
        *(f"    {line}" for _ in range(rng.randint(1, 5)) for line in body.statement()),
    ]
    kept = [*NAMES, f"{x} * 0 + row", f"{x} * 0 + total", f"{x} * 0 + i + 9 * k + 99 * pair[1]"]
    last = f"np.stack([{', '.join(inputs + rng.sample(kept, rng.randint(1, 5)))}])"
    text = "\n".join(lines)
    scope: dict[str, Any] = {"np": np} | {name: maker.inputs[name].copy() for name in inputs}
    exec(text, scope)
    return Case(f"{text}\n{last}", eval(last, scope), is_program=True)
