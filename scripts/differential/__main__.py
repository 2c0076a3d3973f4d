"""Compares noexec with CPython 3.13, which must be the interpreter that runs this."""

import argparse
import shlex
import sys
import warnings
from contextlib import ExitStack, closing
from pathlib import Path

import casefiles
from campaign import ORACLE_SECONDS, Campaign
from programs import PROFILES, Generator
from verdict import FAILURES, Verdict
from worker import Worker, cpython

CASE_SECONDS = 10


def fuzz(args: argparse.Namespace) -> bool:
    failures = 0
    with ExitStack() as stack:
        noexec = stack.enter_context(closing(Worker(shlex.split(args.command))))
        oracle = stack.enter_context(closing(cpython(ORACLE_SECONDS)))
        saved = args.save and stack.enter_context(args.save.open("a", encoding="utf-8"))
        for profile in [args.profile] if args.profile else PROFILES:
            counts = Campaign(profile, noexec, oracle, args.show, args.refusals, saved).run(
                args.seed, args.count
            )
            tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict)
            print(f"{profile}, seed {args.seed}: {args.count:,} programs: {tally}", flush=True)
            failures += sum(counts[verdict] for verdict in FAILURES)
    return not failures


def sample(args: argparse.Namespace) -> bool:
    generator = Generator(args.profile, args.seed)
    print("\n---\n".join(generator.program() for _ in range(args.count)))
    return True


def verify(args: argparse.Namespace) -> bool:
    with closing(cpython(CASE_SECONDS)) as oracle:
        failed = [path for path in args.files if not casefiles.verify(path, oracle, args.update)]
    return not failed


def add(args: argparse.Namespace) -> bool:
    if args.file.name.partition("-")[0] not in PROFILES:
        sys.exit("a case file's name starts with its profile, as in calc-rounding.jsonl")
    snippets = args.snippets.read_text(encoding="utf-8") if args.snippets else sys.stdin.read()
    with closing(cpython(CASE_SECONDS)) as oracle:
        casefiles.add(args.file, snippets, oracle)
    return True


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="differential", description=__doc__)
    commands = top.add_subparsers(required=True)

    command = commands.add_parser("fuzz", help="run random programs on both, and shrink each disagreement")
    command.add_argument("--profile", choices=PROFILES, help="default: each in turn")
    command.add_argument("--count", type=int, default=10_000, help="programs for each profile")
    command.add_argument("--seed", type=int, default=0)
    command.add_argument("--command", default="target/release/noexec batch")
    command.add_argument("--show", type=int, default=10, help="distinct findings to shrink for each profile")
    command.add_argument("--refusals", action="store_true", help="also shrink and show what noexec refused")
    command.add_argument("--save", type=Path, help="append the findings to this case file")
    command.set_defaults(action=fuzz)

    command = commands.add_parser("sample", help="print some random programs")
    command.add_argument("profile", choices=PROFILES)
    command.add_argument("--count", type=int, default=5)
    command.add_argument("--seed", type=int, default=0)
    command.set_defaults(action=sample)

    command = commands.add_parser("verify", help="check the `expect` of case files against CPython")
    command.add_argument("files", nargs="+", type=Path)
    command.add_argument("--update", action="store_true", help="rewrite each `expect` that differs")
    command.set_defaults(action=verify)

    command = commands.add_parser("add", help="append snippets, divided by lines of ---, to a case file")
    command.add_argument("file", type=Path)
    command.add_argument("snippets", nargs="?", type=Path, help="default: standard input")
    command.set_defaults(action=add)
    return top


def main() -> None:
    args = parser().parse_args()
    if sys.version_info[:2] != (3, 13):
        sys.exit("run this with CPython 3.13, which is the oracle")
    warnings.simplefilter("ignore", SyntaxWarning)
    try:
        sys.exit(0 if args.action(args) else 1)
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
