"""What a code agent does at each step: a cell in a session, and calls of its tools."""

from collections.abc import Callable, Iterator
from functools import partial

from pydantic_monty import Monty
from smolagents.local_python_executor import LocalPythonExecutor

import noexec

from .timing import Row, race

CALLS = 500
CALLING = f"total = 0\nfor i in range({CALLS}):\n    total += double(i)\ntotal"
CELL = "prices = [3, 4, 5]\nbest = max(prices) * rate\nbest"


def double(number: int) -> int:
    return 2 * number


def repeat(run: Callable[[str], object], code: str, times: int) -> list[object]:
    return [run(code) for _ in range(times)]


def rows(rounds: int) -> Iterator[Row]:
    functions, executor = {"double": double}, LocalPythonExecutor([], timeout_seconds=None)
    executor.send_tools(functions)
    with Monty() as pool, pool.checkout(limits={"max_suspensions": 10**9}) as monty:
        engines: dict[str, Callable[[str], object]] = {
            "noexec": noexec.Session(profile="full", functions=functions).evaluate,
            "Monty": partial(monty.feed_run, external_lookup=functions),
            "smolagents": lambda code: executor(code).output,
        }
        for run in engines.values():
            run("rate = 2")
        calls = {name: partial(run, CALLING) for name, run in engines.items()}
        yield Row("A call of a host function", race(calls, CALLS, rounds))
        cells = {name: partial(repeat, run, CELL, 100) for name, run in engines.items()}
        yield Row("A cell of a `Session`", race(cells, 100, rounds))
