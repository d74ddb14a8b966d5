#!/usr/bin/env python3
"""Time clview beside the libraries that a user might choose instead, and judge its targets.

Every result is checked before it is timed. Writes results.md and results.png.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import report
from measure import Result, Server, Settings, measure_group, measure_startup
from rivals import RIVALS
from timing import positive

BUILD = Path(__file__).resolve().parents[2] / "build"
STARTUP = "startup"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("cases", nargs="*", help=f"from `clview-bench --list`, or {STARTUP}; none means all")
    add("--main", action="store_true", help="run the 13 float32 workloads")
    add("--program", type=Path, default=BUILD / "release/tools/clview-bench", help="clview-bench")
    add("--rivals", default=",".join(RIVALS), help="the libraries to time; '' for none")
    add("--side", type=positive, default=4096, help="arrays have this many elements, squared")
    add("--rounds", type=positive, default=9, help="turns that each library takes")
    add("--runs", type=positive, default=3, help="timed steps in each turn")
    add("--output", type=Path, default=BUILD / "benchmark", help="the folder for the report")
    arguments = parser.parse_args()

    if not arguments.program.is_file():
        parser.error(f"there is no {arguments.program}; ci/bench.sh builds it and runs this")
    arguments.program = arguments.program.resolve()
    listing = subprocess.check_output([arguments.program, "--list"], text=True)
    known = [*(line.split()[0] for line in listing.splitlines()), STARTUP]
    arguments.rivals = [name for name in arguments.rivals.split(",") if name]
    for names, allowed in ((arguments.cases, known), (arguments.rivals, list(RIVALS))):
        if unknown := [name for name in names if name not in allowed]:
            parser.error(f"{unknown[0]} is not one of: {' '.join(allowed)}")
    chosen = arguments.cases + list(report.WORKLOADS) * arguments.main
    arguments.cases = [name for name in known if name in chosen or not chosen]
    return arguments


def group_cases(cases: list[str]) -> list[list[str]]:
    """Cases whose times are compared go in one group, so that they are timed in the same rounds."""
    twins = {name: other for name, other, _ in report.TWINS}
    groups: dict[str, list[str]] = {}
    for case in cases:
        key = twins.get(case) or report.round_twin(case) or case.removesuffix("/x10")
        groups.setdefault(key, []).append(case)
    return list(groups.values())


def main() -> None:
    arguments = parse_arguments()
    settings = Settings(
        arguments.program, arguments.side, arguments.rounds, arguments.runs, arguments.rivals
    )
    copier = Server(settings)
    results: dict[str, Result] = {}
    for group in group_cases([name for name in arguments.cases if name != STARTUP]):
        print(f"timing {' '.join(group)}", file=sys.stderr)
        with_rivals = bool(settings.rivals) and group[0].removesuffix("/f64") in report.WORKLOADS
        results |= {r.name: r for r in measure_group(group, with_rivals, copier, settings)}
    copier.close()
    startup = measure_startup(settings) if STARTUP in arguments.cases else {}

    main_results = [results[name] for name in report.WORKLOADS if name in results]
    doubles = [result for result in results.values() if result.name.endswith("/f64")]
    others = [result for result in results.values() if result not in main_results + doubles]
    sections = [f"{copier.device}; arrays of {settings.side} x {settings.side}\n"]
    sections += [report.results_table(part) for part in (main_results, doubles, others) if part]
    if decided := list(report.targets(results, startup, copier.device.startswith("gpu"))):
        sections.append(report.targets_table(decided))
        sections.append(f"{sum(t.met for t in decided)} of {len(decided)} targets met\n")
    text = "\n".join(sections)
    print(text)
    arguments.output.mkdir(parents=True, exist_ok=True)
    (arguments.output / "results.md").write_text(text)
    if contested := [result for result in main_results if result.rivals]:
        report.draw_chart(contested, copier.device, arguments.output / "results.png")
    print(f"The report is in {arguments.output}", file=sys.stderr)


if __name__ == "__main__":
    main()
