"""Programs that keep CPython busy for a while. Each is timed with the meter on and its limits raised."""

import contextlib
import io
import math
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

from pydantic_monty import CollectString, Monty

import noexec

from . import workloads
from .timing import Row

Case = dict[str, Any]
ROUNDS = 3
LEAST_SECONDS = 0.02
DEFAULT_FUEL = 100_000_000
#: In the order of benches/workloads/busy.jsonl.
BUSY = (
    *("a frozenset as a key", "a sieve by slices", "a sum past 64 bits", "palindromes"),
    *("gcd", "a shrinking string", "128-bit arithmetic", "`all` of a generator"),
)


def entry_of(case: Case) -> str:
    return str(case.get("entry") or ("result" if "repr" in case["expect"] else "None"))


def on_noexec(case: Case) -> noexec.Response:
    options = {name: value for name, value in case.items() if name not in ("expect", "cpython_seconds")}
    return noexec.run(**options)


def on_exec(case: Case) -> None:
    scope, others = {"__name__": "__main__", "math": math}, set(threading.enumerate())
    with contextlib.redirect_stdout(io.StringIO()), mock.patch("sys.stdin", io.StringIO(case.get("stdin"))):
        exec(f"from __future__ import annotations\n{case['code']}\n{case.get('entry', '')}", scope)
        # Some programs run in a thread, for its larger stack.
        for thread in set(threading.enumerate()) - others:
            thread.join()


def on_monty(pool: Monty, case: Case) -> bool:
    """Whether it gave CPython's answer."""
    printed, expected = CollectString(), case["expect"]
    try:
        with pool.checkout(limits={"max_feed_duration_secs": 10}) as session:
            value = session.feed_run(f"import math\n{case['code']}\n{entry_of(case)}", print_callback=printed)
    except Exception:
        return False
    return bool(printed.output == expected.get("stdout", "") and expected.get("repr") in (None, repr(value)))


def timed(run: Callable[[], object]) -> tuple[float, object]:
    started = time.perf_counter()
    outcome = run()
    return (time.perf_counter() - started) * 1e3, outcome


def measure(pool: Monty, case: Case) -> dict[str, float] | None:
    """Milliseconds for each engine that is right, and noexec's fuel. `None` if noexec is not right."""
    response = on_noexec(case)
    if not response["ok"] or any(response.get(field) != value for field, value in case["expect"].items()):
        return None
    rivals: dict[str, Callable[[], object]] = {
        "noexec": partial(on_noexec, case),
        "exec": partial(on_exec, case),
    }
    rounds = [{name: timed(run)[0] for name, run in rivals.items()} for _ in range(ROUNDS)]
    costs = {name: min(each[name] for each in rounds) for name in rivals}
    spent, is_right = timed(partial(on_monty, pool, case))
    return {**costs, **({"Monty": spent} if is_right else {}), "fuel": response["usage"]["fuel"]}


def mean(title: str, measured: Sequence[dict[str, float]]) -> Row:
    """Each peer's ratio is the geometric mean over the programs that it can run."""
    ours = statistics.geometric_mean(each["noexec"] for each in measured)
    costs = {
        name: ours * statistics.geometric_mean(each[name] / each["noexec"] for each in able)
        for name in ("noexec", "exec", "Monty")
        if (able := [each for each in measured if name in each])
    }
    return Row(title, costs, "ms")


def real(paths: Sequence[Path]) -> Iterator[Row]:
    """The runtime was tuned on the programs at even places, so only the others are timed."""
    cases = [case for path in sorted(paths) for case in workloads.cases(path)]
    held_out = [case for case in cases if case.get("cpython_seconds", 0) >= LEAST_SECONDS][1::2]
    with Monty() as pool:
        measured = [found for case in held_out if (found := measure(pool, case))]
    measured.sort(key=lambda each: each["exec"] / each["noexec"])
    bought = statistics.median(each["exec"] / 1e3 * DEFAULT_FUEL / each["fuel"] for each in measured)
    print(
        f"{len(measured)} of {len(held_out)} real programs were timed, and Monty runs "
        f"{sum('Monty' in each for each in measured)} of them. "
        f"The default fuel buys the median one {bought:.2f} s of CPython's work.",
        file=sys.stderr,
    )
    yield mean(f"{len(measured)} real programs: geometric mean", measured)
    for title, place in (("the tenth percentile", len(measured) // 10), ("the worst", 0)):
        yield Row(f"Of those, {title}", {name: measured[place][name] for name in ("noexec", "exec")}, "ms")


def busy() -> Iterator[Row]:
    with Monty() as pool:
        for title, case in zip(BUSY, workloads.cases(workloads.FOLDER / "busy.jsonl"), strict=True):
            if (costs := measure(pool, case)) is None:
                raise SystemExit(f"noexec gives the wrong answer for {title}")
            yield Row(f"Busy: {title}", costs, "ms")
