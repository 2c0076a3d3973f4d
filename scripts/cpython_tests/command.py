"""Runs CPython 3.13's own tests through noexec, reading them from the interpreter that runs this."""

import argparse
import importlib
import os
import shlex
import sys
import sysconfig
from collections import Counter
from contextlib import closing
from pathlib import Path

from worker import Json, Worker

from cpython_tests.admission import MODULES
from cpython_tests.flatten import PRELUDE
from cpython_tests.reference import tests_of
from cpython_tests.slices import Test
from cpython_tests.suites import FILES, READ_THE_CLOCK

# A test gets about twenty times CPython's time, so that one that never ends costs little.
BASE_FUEL = 50_000_000
FUEL_FOR_A_SECOND = 5_000_000_000


def request(suite: str, test: Test) -> Json:
    fuel = BASE_FUEL + int(test.seconds * FUEL_FOR_A_SECOND)
    limits = {"source": 1 << 20, "fuel": fuel, "memory": 1 << 29}
    clock = {"now": "2025-06-15T12:30:45+00:00"} if suite in READ_THE_CLOCK else {}
    return {"code": test.code, "profile": "full", "limits": limits, **clock}


def explain(test: Test, response: Json | None) -> str:
    """The error, and the innermost line of the test that led to it."""
    if response is None:
        return "noexec died or hung"
    error = response["error"]
    lines = test.code.split("\n")
    numbers = [diagnostic["line"] for diagnostic in error["diagnostics"] if diagnostic["line"]]
    own = [number for number in numbers if not is_in_prelude(lines[:number])] or numbers
    place = f"\n    {own[0]}: {lines[own[0] - 1].strip():.200}" if own else ""
    return f"{error['type'] or error['kind']}: {error['message']:.400}{place}"


def is_in_prelude(lines_so_far: list[str]) -> bool:
    top = next((line for line in reversed(lines_so_far) if line[:1].strip()), "")
    return top.removeprefix("def ").removeprefix("class ").startswith(PRELUDE)


def selected(args: argparse.Namespace, suite: str) -> list[Test]:
    tests = []
    for file in FILES[suite].split():
        for test in tests_of(args.tests, file, args.cache):
            test.name = f"{file}.{test.name}"
            if args.only in test.name:
                tests.append(test)
    return tests


def row(name: str, passed: int, failed: int, left_out: int) -> str:
    share = f"{passed / (passed + failed):.1%}" if passed + failed else ""
    return f"| {name} | {passed:,} | {failed:,} | {left_out:,} | {share} |"


def run(args: argparse.Namespace, noexec: Worker) -> bool:
    rows, reasons = [], Counter[str]()
    all_passed = all_failed = 0
    for suite in args.suites:
        tests = selected(args, suite)
        counted = [test for test in tests if not test.left_out]
        responses = noexec.ask_all([request(suite, test) for test in counted])
        failures = [pair for pair in zip(counted, responses, strict=True) if not (pair[1] and pair[1]["ok"])]
        if args.failures:
            for test, response in failures:
                print(f"{test.name}\n    {explain(test, response)}")
        reasons.update(test.left_out for test in tests if test.left_out)
        passed = len(counted) - len(failures)
        rows.append(row(suite, passed, len(failures), len(tests) - len(counted)))
        all_passed, all_failed = all_passed + passed, all_failed + len(failures)

    print("| Tests of | Passed | Failed | Left out | Share passed |\n|---|--:|--:|--:|--:|", *rows, sep="\n")
    print(row("**Total**", all_passed, all_failed, reasons.total()))
    print_reasons(reasons)
    return bool(100 * all_passed >= args.at_least * (all_passed + all_failed))


def print_reasons(reasons: Counter[str]) -> None:
    kinds: dict[str, Counter[str]] = {}
    for reason, count in reasons.items():
        kind, _, detail = reason.partition(": ")
        kinds.setdefault(kind, Counter())[detail] = count
    print("\n| Left out for | Tests | Mostly |\n|---|--:|---|")
    for kind, details in sorted(kinds.items(), key=lambda pair: -pair[1].total()):
        mostly = ", ".join(f"{detail} ({count})" for detail, count in details.most_common(8))
        print(f"| {kind} | {details.total():,} | {mostly} |")


def parser() -> argparse.ArgumentParser:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "noexec" / "cpython-tests"
    top = argparse.ArgumentParser(prog="cpython_tests", description=__doc__)
    top.add_argument("suites", nargs="*", choices=FILES, metavar="suite", help="default: all of %(choices)s")
    top.add_argument("--command", default="target/release/noexec batch")
    top.add_argument("--only", default="", help="only tests whose name holds this text")
    top.add_argument("--failures", action="store_true", help="show each failure")
    top.add_argument("--programs", action="store_true", help="print the programs instead of running them")
    top.add_argument("--at-least", type=float, default=0, help="exit 1 if a lower percentage passes")
    top.add_argument("--tests", type=Path, default=Path(sysconfig.get_path("stdlib")) / "test")
    top.add_argument("--cache", type=Path, default=cache, help="for CPython's verdicts; default: %(default)s")
    return top


def main() -> None:
    args = parser().parse_args()
    args.suites = args.suites or list(FILES)
    if sys.version_info[:2] != (3, 13):
        sys.exit("run this with CPython 3.13")
    # Once here, and not in each child.
    for module in MODULES:
        importlib.import_module(module)
    try:
        if args.programs:
            for test in (test for suite in args.suites for test in selected(args, suite)):
                print(f"# {test.name}: {test.left_out or 'counted'}\n{test.code}")
            return
        with closing(Worker(shlex.split(args.command))) as noexec:
            sys.exit(0 if run(args, noexec) else 1)
    except OSError as error:
        sys.exit(str(error))
