"""Each elementwise function and conversion over each type, and every result type, against NumPy.

The functions of one type share one statement, and so a few kernels. Arguments, if any, name the
parts to check: "types", "signs", or a type such as "float32".
"""

import itertools
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from clview import DTYPES, Array, ClviewError, Context
from elementwise_reference import (
    ARITY,
    ULPS,
    DType,
    cast,
    differs,
    division_operands,
    exact_cases,
    faults,
    numpy_result,
    operands,
    specials,
)

HOST_SCALARS = [True, 3, 2.5, 1.5 + 2j]
COMPARISONS = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
DIVISIONS = ["floor_divide", "remainder", "fmod"]
NAMES = "abc"


def open_context(schedule: str) -> Context:
    os.environ["CLVIEW_SCHEDULE"] = schedule
    return Context()


def numpy_type(name: str, arguments: tuple[Any, ...]) -> DType | None:
    try:
        return numpy_result(name, *arguments).dtype
    except TypeError:
        return None


def report(what: str, wrong: Array, arguments: list[Array], got: Array, want: Array) -> str:
    cases = (
        f"({', '.join(str(a[k]) for a in arguments)}) gave {got[k]!s}, not {want[k]!s}"
        for k in np.flatnonzero(wrong)[:3]
    )
    return f"{what}: {np.count_nonzero(wrong)} wrong: {'; '.join(cases)}"


def evaluate(context: Context, columns: list[Array], calls: dict[str, DType]) -> list[Array]:
    """The values of formulas over a, b and c, which have the given types."""
    shape = columns[0].shape
    outputs = {f"y{k}": np.zeros(shape, dtype) for k, dtype in enumerate(calls.values())}
    inputs = dict(zip(NAMES, columns, strict=False))
    results = context.run(f"{', '.join(outputs)} = {', '.join(calls)}", inputs | outputs)
    return [results[name] for name in outputs]


def check_functions(context: Context, names: list[str], columns: list[Array]) -> Iterator[str]:
    types = {name: numpy_type(name, tuple(columns[: ARITY[name]])) for name in names}
    defined = {name: dtype for name, dtype in types.items() if dtype is not None}
    calls = {f"{name}({', '.join(NAMES[: ARITY[name]])})": defined[name] for name in defined}
    for name, got in zip(defined, evaluate(context, columns, calls), strict=True):
        arguments = columns[: ARITY[name]]
        wrong = faults(name, got, arguments)
        if wrong.any():
            what = f"{name} of {', '.join(a.dtype.name for a in arguments)}"
            yield report(what, wrong, arguments, got, numpy_result(name, *arguments))


def check_casts(context: Context, column: Array, targets: list[DType]) -> Iterator[str]:
    calls = {f"astype(a, {target.name})": target for target in targets}
    for got in evaluate(context, [column], calls):
        want = cast(column, got.dtype)
        wrong = differs(got, want)
        if wrong.any():
            yield report(f"{column.dtype} as {got.dtype}", wrong, [column], got, want)


def check_division(context: Context, dtype: DType) -> Iterator[str]:
    """By arrays, and by scalars, which must all share the first one's kernel."""
    dividends, divisors = division_operands(dtype)
    yield from check_functions(context, DIVISIONS, [dividends, divisors])
    builds = set()
    for divisor in specials(dtype):
        calls = {f"{name}(a, {divisor})": dtype for name in DIVISIONS}
        for name, got in zip(DIVISIONS, evaluate(context, [dividends], calls), strict=True):
            want = numpy_result(name, dividends, divisor)
            if (got != want).any():
                yield report(f"{name} by {divisor!r}", got != want, [dividends], got, want)
        builds.add(context.counter("builds"))
    if len(builds) > 1:
        yield f"a new divisor of {dtype} built a new kernel"


def check_exact_results(context: Context, dtype: DType) -> Iterator[str]:
    """The CPU schedule's own forms, where the type holds the true result."""
    for call, (columns, want) in exact_cases(dtype).items():
        (got,) = evaluate(context, columns, {call: dtype})
        if (got != want).any():
            yield report(f"{call} of {dtype}", got != want, columns, got, want)


def check_gpu_forms(columns: list[Array]) -> Iterator[str]:
    """Under the GPU schedule, these functions are the driver's."""
    context = open_context("gpu")
    problems = list(check_functions(context, list(ULPS), columns))
    context.close()
    yield from (f"for GPUs, {problem}" for problem in problems)


def check_type(context: Context, dtype: DType) -> Iterator[str]:
    columns = operands(dtype, dtype, dtype)
    # Grouped by the width of their results, since a kernel's widest type sets its lanes.
    wide = [name for name in ARITY if numpy_type(name, (columns[0],) * ARITY[name]) == np.float64]
    for names in (wide, [name for name in ARITY if name not in wide]):
        if names:
            yield from check_functions(context, names, columns)
    for kinds in ("bc",) if dtype.kind == "c" else ("biuf", "c"):
        yield from check_casts(context, columns[0], [d for d in DTYPES if d.kind in kinds])
    if dtype.kind in "iu":
        yield from check_division(context, dtype)
    if dtype in (np.float32, np.float64):
        yield from check_exact_results(context, dtype)
        yield from check_gpu_forms(columns)


def check_mixed_signs(context: Context) -> Iterator[str]:
    for codes in (("i8", "u8"), ("u8", "i1")):
        yield from check_functions(context, COMPARISONS, operands(*map(np.dtype, codes)))


def operand_lists(name: str) -> Iterator[tuple[Any, ...]]:
    """Every mixture of array types and host scalars that holds an array."""
    arrays = [np.ones(1, dtype) for dtype in DTYPES]
    for pair in itertools.product([*arrays, *HOST_SCALARS], repeat=min(ARITY[name], 2)):
        if not any(isinstance(operand, np.ndarray) for operand in pair):
            continue
        if name == "where":
            yield (arrays[0], *pair)
        else:
            yield (arrays[1], *pair) if name == "clip" else pair


def clview_type(context: Context, name: str, arguments: tuple[Any, ...]) -> DType | None:
    """Empty arrays need no kernel."""
    spelt = (f"zeros(0, {a.dtype})" if isinstance(a, np.ndarray) else repr(a) for a in arguments)
    try:
        return context.formula(f"{name}({', '.join(spelt)})", {}).dtype
    except ClviewError:
        return None


def check_result_types(context: Context) -> Iterator[str]:
    for name in ARITY:
        for arguments in operand_lists(name):
            got, want = clview_type(context, name, arguments), numpy_type(name, arguments)
            if str(got) != str(want):
                types = (str(a.dtype) if isinstance(a, np.ndarray) else repr(a) for a in arguments)
                yield f"{name}({', '.join(types)}) is {got}, not {want}"


def main(type_names: list[str]) -> int:
    warnings.simplefilter("ignore", np.exceptions.ComplexWarning)
    context = open_context("cpu")
    checks = {"types": check_result_types(context), "signs": check_mixed_signs(context)}
    checks |= {dtype.name: check_type(context, dtype) for dtype in DTYPES}
    failures = 0
    for name in type_names or checks:
        problems = list(checks[name])
        print(f"{name}: {'WRONG' if problems else 'ok'}", *problems[:40], sep="\n  ", flush=True)
        failures += len(problems)
    context.close()
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
