"""The comparisons. Each yields rows of the table."""

import ast
import contextlib
import io
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import simpleeval

import noexec

from . import agents, long_programs, workloads
from .engines import Engine
from .timing import Row, race
from .workloads import Item

EXEC_IN_BATCH = """
import json, sys
for line in sys.stdin:
    value = eval(json.loads(line)["code"], {})
    print(json.dumps({"ok": True, "repr": repr(value), "text": str(value), "value": value}))
"""
# `ru_maxrss` would start at the size of the parent.
PEAK_MEMORY = """
import ast, sys, noexec
def kilobytes(field):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(field))
text, evaluate = sys.stdin.read(), {function}
before = kilobytes("VmRSS")
evaluate(text)
print(kilobytes("VmHWM") - before)
"""


def output(*command: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


def exit_status(command: Sequence[str]) -> int:
    """`subprocess` and its pipes would take longer than the command does."""
    silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    return os.waitpid(os.posix_spawnp(command[0], list(command), os.environ, file_actions=[silence]), 0)[1]


@dataclass
class Contests:
    engines: Mapping[str, Engine]
    command: str
    static_command: str | None
    rounds: int

    def evaluating(self, items: Sequence[Item], *peers: str) -> dict[str, float]:
        def run_all(engine: Engine) -> list[object]:
            return [engine(item) for item in items]

        rivals = {name: partial(run_all, self.engines[name]) for name in ("noexec", *peers)}
        return race(rivals, len(items), self.rounds)

    def expressions(self) -> Iterator[Row]:
        costs = self.evaluating(workloads.expressions(), "exec", "simpleeval", "asteval", "Monty")
        yield Row("Calculator expressions", costs)

    def programs(self) -> Iterator[Row]:
        items = list(workloads.programs("programs").values()) * 25
        costs = self.evaluating(items, "exec", "asteval", "Monty")
        yield Row("`solution()` programs", costs)

    def loops(self) -> Iterator[Row]:
        for title, item in workloads.programs("loops").items():
            yield Row(f"Loop: {title}", self.evaluating([item], "exec", "Monty"))

    def library(self) -> Iterator[Row]:
        for title, item in workloads.programs("library").items():
            yield Row(f"Builtins: {title}", self.evaluating([item], "exec", "Monty"))

    def formula(self) -> Iterator[Row]:
        text, rows = workloads.formula()
        program, simple = noexec.compile(text, profile="calc"), simpleeval.SimpleEval()
        tree, code = simple.parse(text), compile(text, "formula", "eval")

        def on_simpleeval(row: dict[str, float]) -> object:
            simple.names = row
            return simple.eval(text, previously_parsed=tree)

        rivals = {
            "noexec": lambda: [program.evaluate(row) for row in rows],
            "exec": lambda: [eval(code, None, row) for row in rows],
            "simpleeval": lambda: [on_simpleeval(row) for row in rows],
        }
        yield Row("A compiled formula, new inputs", race(rivals, len(rows), self.rounds))

    def rows(self) -> Iterator[Row]:
        text = "price * quantity - discount if quantity > 3 else price * quantity"
        program, simple = noexec.compile(text, profile="calc"), simpleeval.SimpleEval()
        tree, rows = simple.parse(text), workloads.wide_rows()

        def on_simpleeval(row: dict[str, float]) -> object:
            simple.names = row
            return simple.eval(text, previously_parsed=tree)

        for count in (100_000, 1_000_000):
            many = rows * (count // len(rows))
            rivals: dict[str, Callable[[], object]] = {
                "noexec": partial(program.evaluate_many, many),
                "simpleeval": partial(lambda rows: [on_simpleeval(row) for row in rows], many),
            }
            rounds = max(1, self.rounds * 50_000 // count)
            yield Row(f"`evaluate_many`, {count:,} rows of 40 columns", race(rivals, count, rounds))

    def agents(self) -> Iterator[Row]:
        return agents.rows(self.rounds)

    def busy(self) -> Iterator[Row]:
        return long_programs.busy()

    def jail(self) -> Iterator[Row]:
        with noexec.Jail() as jail:
            rivals = {
                "noexec": lambda: jail.run_python("print(1 + 1)")["stdout"],
                "exec": lambda: output(sys.executable, "-c", "print(1 + 1)").decode(),
            }
            yield Row("Starting Python in the jail", race(rivals, 1, self.rounds * 3))

    def sandbox(self) -> Iterator[Row]:
        with noexec.Sandbox(1) as sandbox:
            rivals = {
                "noexec": lambda: [sandbox.evaluate("1 + 1") for _ in range(500)],
                "Monty": lambda: [self.engines["Monty"](Item("1 + 1")) for _ in range(500)],
            }
            yield Row("A call to a warm `Sandbox`", race(rivals, 500, self.rounds))

    def literal(self) -> Iterator[Row]:
        text = workloads.literal()
        rivals = {
            "noexec": partial(noexec.literal_eval, text),
            "literal_eval": partial(ast.literal_eval, text),
        }
        yield Row("A 1 MB literal", race(rivals, 1, self.rounds))
        if sys.platform == "linux":
            functions = {"noexec": "noexec.literal_eval", "literal_eval": "ast.literal_eval"}
            peaks = {
                name: int(
                    output(sys.executable, "-c", PEAK_MEMORY.format(function=function), stdin=text.encode())
                )
                / 1024
                for name, function in functions.items()
            }
            yield Row("A 1 MB literal: peak memory", peaks, "MiB")

    def batch(self) -> Iterator[Row]:
        items = workloads.expressions(50_000)
        lines = "".join(json.dumps({"code": item.code}) + "\n" for item in items).encode()
        commands = {"noexec": (self.command, "batch"), "exec": (sys.executable, "-c", EXEC_IN_BATCH)}
        answers = [
            [json.loads(line)["repr"] for line in output(*command, stdin=lines).splitlines()]
            for command in commands.values()
        ]
        if answers[0] != answers[1]:
            raise SystemExit("the two batches give different answers")

        def count_replies(command: Sequence[str]) -> int:
            return output(*command, stdin=lines).count(b"\n")

        rivals = {name: partial(count_replies, command) for name, command in commands.items()}
        yield Row("`noexec batch`, a line", race(rivals, len(items), self.rounds))

    def startup(self) -> Iterator[Row]:
        yield self.starting("Starting the command", self.command)
        if self.static_command:
            yield self.starting("Starting a static build", self.static_command)

    def starting(self, title: str, executable: str) -> Row:
        commands = {"noexec": (executable, "eval", "1 + 1"), "exec": (sys.executable, "-c", "print(1 + 1)")}
        if output(*commands["noexec"]) != output(*commands["exec"]):
            raise SystemExit("the two commands give different answers")
        rivals = {name: partial(exit_status, command) for name, command in commands.items()}
        return Row(title, race(rivals, 1, self.rounds * 10))

    def corpus(self, path: Path) -> Iterator[Row]:
        """Only the items on which noexec and `exec` agree count. `exec` runs them, so trust the file."""

        def answer(name: str, item: Item) -> str | None:
            try:
                return repr(self.engines[name](item))
            except Exception:
                return None

        with contextlib.redirect_stdout(io.StringIO()):
            items = workloads.corpus(path)
            shared = [
                item for item in items if (ours := answer("noexec", item)) and ours == answer("exec", item)
            ]
            if not shared:
                raise SystemExit(f"{path} has no case that both noexec and exec can run")
            costs = self.evaluating(shared, "exec")
        yield Row(f"`{path.name}`, {len(shared):,} of {len(items):,} cases", costs)
