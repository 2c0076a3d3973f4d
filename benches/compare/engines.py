"""Each engine as a function from an item to its value, used in the fastest way that its docs give."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import asteval
import simpleeval
from pydantic_monty import Monty

import noexec

from .workloads import Item

Engine = Callable[[Item], object]


def on_noexec(item: Item) -> object:
    return noexec.evaluate(item.code, profile=item.profile, entry=item.entry)


def on_exec(item: Item) -> object:
    scope: dict[str, Any] = {}
    if item.entry is None:
        return eval(item.code, scope)
    exec(item.code, scope)
    return scope[item.entry[:-2]]() if item.entry.endswith("()") else scope[item.entry]


def with_entry(item: Item) -> str:
    return item.code if item.entry is None else f"{item.code}\n{item.entry}"


@contextmanager
def engines() -> Iterator[dict[str, Engine]]:
    """The peers keep one evaluator for all items, which favours them: noexec starts afresh each time."""
    simple, interpreter = simpleeval.SimpleEval(), asteval.Interpreter(use_numpy=False)
    with Monty() as pool, pool.checkout() as session:
        yield {
            "noexec": on_noexec,
            "exec": on_exec,
            "simpleeval": lambda item: simple.eval(item.code),
            "asteval": lambda item: interpreter.eval(with_entry(item), raise_errors=True, show_errors=False),
            "Monty": lambda item: session.feed_run(with_entry(item)),
        }
