"""Prints what each peer costs as a multiple of noexec, with noexec's default limits on."""

import argparse
import platform
import sys
from pathlib import Path

from . import long_programs, report
from .contests import Contests
from .engines import engines

CONTESTS = (
    *("busy", "expressions", "programs", "loops", "library", "formula", "rows", "literal"),
    *("agents", "sandbox", "batch", "startup", "jail"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("--command", default="noexec", help="the noexec executable")
    parser.add_argument("--static-command", help="a statically linked one, to time its start-up too")
    parser.add_argument("--only", nargs="*", choices=CONTESTS, default=CONTESTS, help="the contests to run")
    parser.add_argument(
        "--corpus",
        nargs="+",
        type=Path,
        default=[],
        help="case files to time too; exec runs them, so trust them",
    )
    parser.add_argument(
        "--real",
        nargs="+",
        type=Path,
        default=[],
        help="case files of real programs with `cpython_seconds`, for the headline; exec runs them too",
    )
    parser.add_argument("--rounds", type=int, default=15, help="each engine's best round counts")
    parser.add_argument("--chart", type=Path, help="where to write an SVG chart")
    args = parser.parse_args()

    with engines() as started:
        contests = Contests(started, args.command, args.static_command, args.rounds)
        rows = [*long_programs.real(args.real)] if args.real else []
        rows += [row for name in args.only for row in getattr(contests, name)()]
        rows += [row for path in args.corpus for row in contests.corpus(path)]
    print(f"CPython {platform.python_version()} on {platform.machine()}", file=sys.stderr)
    print(report.table(rows))
    if args.chart:
        args.chart.write_text(report.chart(rows))


main()
