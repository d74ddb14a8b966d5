"""Random programs with writes, aliases and loops, which leave a smooth function in `loss`.

They read x and y, which are 4 by 4, and the number h. Each is both a formula and Python.
"""

import random

NAMES = ["u", "v", "w"]
VIEWS = ["", "", "", ".T", "[::-1]", "[:, ::-1]"]
HEADERS = [
    ["for i in range(4):"],
    ["for i in range(3, -1, -1):"],
    ["for i in range(-4, 4):"],
    ["for i in range(2):"],
    ["for j in range(11):", "    i = j % 4"],
    ["for i, row in enumerate(y):"],
    ["i = -5", "while i < 3:", "    i += 1"],
    ["count = np.zeros(())", "while count < 5:", "    count += 1"],
]


class Writer:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def local(self) -> str:
        return self.rng.choice(NAMES) + self.rng.choice(VIEWS)

    def array(self) -> str:
        return self.rng.choice([*NAMES, *NAMES, "x", "y"]) + self.rng.choice(VIEWS)

    def index(self) -> str:
        return self.rng.choice(["i", "i", "i % 3", "-1 - i", "0", "-1"])

    def line(self, of: str) -> str:
        return of + self.rng.choice([f"[{self.index()}]", f"[:, {self.index()}]"])

    def element(self, of: str) -> str:
        return f"{of}[{self.index()}, {self.index()}]"

    def number(self) -> str:
        return self.rng.choice(["0.5", "h", "(0.1 * i)", "clock", self.element(self.array())])

    def whole(self) -> str:
        a, b = self.array(), self.array()
        return self.rng.choice(
            [
                f"0.5 * {a} + 0.25 * {b}",
                f"np.sin({a} * {b})",
                f"np.tanh({a} + {self.number()})",
                f"{a} * np.cos({self.line(b)})",
                f"np.tanh({a} @ {b})",
                f"{a} - 0.2 * np.sum({b}, axis=0)",
                f"np.roll({a}, 1, axis=0) * 0.75",
                f"np.where(wall, np.sin({a}), {b})",
                f"np.sin({a}[[1, 1, 3, 0]] + row)",
                f"0.3 * np.cumsum({a}, axis=1)",
                f"np.array({a})",
                f"step({a}, {self.number()})",
                f"np.full((4, 4), {self.number()}, float)",
                "np.zeros_like(x)",
            ]
        )

    def simple(self) -> str:
        a, b, c = self.rng.sample(NAMES, 3)
        target, source = self.local(), self.array()
        return self.rng.choice(
            [
                f"{a} = {self.whole()}",
                f"{a} = {self.whole()}",
                f"{a}, {b} = {self.whole()}, {a}",
                f"{a}, {b}, {c} = {b}, {c}, {a}",
                f"{a} = {b}",
                f"{target}[...] = {self.whole()}",
                f"{a} += 0.3 * ({self.whole()})",
                f"{a} *= np.cos({source})",
                f"{self.line(target)} = np.sin({self.line(source)} * {self.line(self.array())})",
                f"{self.line(target)} -= 0.5 * {self.line(source)}",
                f"{self.line(target)} = {self.number()}",
                f"{self.element(target)} += np.sin({self.element(source)})",
                f"{target}[1:, :-1] = {source}[:-1, 1:]",
                f"{a}[1:-1] += 0.2 * ({a}[2:] + {a}[:-2] - 2 * {a}[1:-1]) * y[1:-1]",
                f"{target}[wall] = np.sin({source}[wall])",
                f"{target}[[0, 2, 0]] = np.sin({source}[1:])",
                f"{target}[::2].T[[3, 1]] = {source}[:2, :2] * 0.5",
                f"np.add.at({target}, [0, 2, 0], 0.3 * np.sin({source}[1:]))",
                f"np.maximum.at({target}, [1, 3, 1], np.sin({source}[1:]))",
                f"{a}[0], {b}[-1] = np.sin({source}[1]), np.cos({self.array()}[2])",
                f"row = np.sin({self.line(source)})",
                f"total += np.sum(np.sin({self.line(source)}))",
                f"clock += {self.rng.choice(['0.125', 'h / 4'])}",
            ]
        )

    def statement(self) -> list[str]:
        if self.rng.random() < 0.85:
            return [self.simple()]
        header = self.rng.choice(["if i == 2:", "if i % 2:", "for _ in range(3):"])
        return [header, f"    {self.simple()}"]

    def block(self) -> list[str]:
        lines = [line for _ in range(self.rng.randint(1, 4)) for line in self.statement()]
        if self.rng.random() < 0.3:
            return lines
        return [*self.rng.choice(HEADERS), *(f"    {line}" for line in lines)]


def program(rng: random.Random) -> str:
    writer = Writer(rng)
    kept = rng.sample([*NAMES, *NAMES, "row", "total", "clock * u"], rng.randint(1, 4))
    lines = [
        "def step(p, n):",
        "    q = np.zeros_like(p)",
        "    q[1:] = np.sin(p[:-1] + n)",
        "    return q",
        f"u, v, w = x * y, {rng.choice(['np.array(x.T)', 'x + h'])}, np.zeros_like(x)",
        "row, total, clock, i = y[0] * x[1], 0, 0.25, 1",
        "_ = u, v, w, row, total, clock, i, wall",
        *(line for _ in range(rng.randint(1, 2)) for line in writer.block()),
        "terms = " + " + ".join(f"np.sum(np.sin({name} + y))" for name in kept),
        "loss = terms + h * np.sum(np.cos(x * y * h))",
    ]
    return "\n".join(lines)
