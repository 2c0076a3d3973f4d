"""Compares noexec with CPython 3.13, which must be the interpreter that runs this."""

import argparse
import shlex
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import casefiles
import listed
import matrix
from campaign import ORACLE_SECONDS, Campaign
from programs import PROFILES, Generator
from worker import Worker, cpython

CASE_SECONDS = 10


@contextmanager
def campaign(args: argparse.Namespace, profile: str, shrinks: bool) -> Iterator[Campaign]:
    with (
        closing(Worker(shlex.split(args.command))) as noexec,
        closing(cpython(ORACLE_SECONDS)) as oracle,
        args.save.open("a", encoding="utf-8") if args.save else nullcontext() as saved,
    ):
        yield Campaign(profile, noexec, oracle, args.show, args.refusals, saved, shrinks)


def fuzz(args: argparse.Namespace) -> bool:
    passed = True
    for profile in [args.profile] if args.profile else PROFILES:
        generator = Generator(profile, args.seed)
        with campaign(args, profile, shrinks=True) as running:
            tally = running.run(generator.program() for _ in range(args.count))
        print(f"{profile}, seed {args.seed}: {tally}", flush=True)
        passed &= tally.passes()
    return passed


def sweep(args: argparse.Namespace) -> bool:
    with campaign(args, "script", shrinks=False) as running:
        tally = running.run(matrix.programs(args.draws, args.seed, args.only))
    print(f"sweep, seed {args.seed}: {tally}")
    return tally.passes()


def check_listed(args: argparse.Namespace) -> bool:
    with closing(Worker(shlex.split(args.command))) as noexec, closing(cpython(CASE_SECONDS)) as oracle:
        return listed.check(noexec, oracle)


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

    running = argparse.ArgumentParser(add_help=False)
    running.add_argument("--command", default="target/release/noexec batch")
    comparing = argparse.ArgumentParser(add_help=False, parents=[running])
    comparing.add_argument("--seed", type=int, default=0)
    comparing.add_argument("--show", type=int, default=10, help="distinct findings to print")
    comparing.add_argument("--refusals", action="store_true", help="also show what noexec refused")
    comparing.add_argument("--save", type=Path, help="append the findings to this case file")

    command = commands.add_parser(
        "fuzz", parents=[comparing], help="run random programs on both, and shrink each disagreement"
    )
    command.add_argument("--profile", choices=PROFILES, help="default: each in turn")
    command.add_argument("--count", type=int, default=10_000, help="programs for each profile")
    command.set_defaults(action=fuzz)

    command = commands.add_parser(
        "sweep", parents=[comparing], help="try every builtin, method and operator on values of every type"
    )
    command.add_argument("--draws", type=int, default=100, help="argument lists drawn for each callee")
    command.add_argument("--only", default="", help="only programs whose callee or form holds this text")
    command.set_defaults(action=sweep)

    command = commands.add_parser(
        "listed", parents=[running], help="check the examples in docs/reference/differences.md"
    )
    command.set_defaults(action=check_listed)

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
