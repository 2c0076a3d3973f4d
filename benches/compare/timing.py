"""Times rivals in turns, so that a busy moment of the machine does not fall on one of them alone."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """What one item of some work costs each engine. Less is better."""

    work: str
    costs: dict[str, float]
    unit: str = "µs"

    def ratio(self, peer: str) -> float:
        return self.costs[peer] / self.costs["noexec"]


def race(rivals: Mapping[str, Callable[[], object]], items: int, rounds: int) -> dict[str, float]:
    """Microseconds for each item in each rival's best round. All must give the same answer."""
    answers = {name: repr(rival()) for name, rival in rivals.items()}
    if differing := [name for name, answer in answers.items() if answer != answers["noexec"]]:
        raise SystemExit(f"noexec and {', '.join(differing)} give different answers")
    best = dict.fromkeys(rivals, float("inf"))
    for _ in range(rounds):
        for name, rival in rivals.items():
            started = time.perf_counter()
            rival()
            best[name] = min(best[name], time.perf_counter() - started)
    return {name: seconds * 1e6 / items for name, seconds in best.items()}
