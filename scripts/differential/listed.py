"""Checks the examples in docs/reference/differences.md on both implementations."""

import re
from pathlib import Path

from verdict import observed
from worker import Json, Worker

PAGE = Path(__file__).resolve().parents[2] / "docs" / "reference" / "differences.md"
CODE_CELL = re.compile(r"(?<=\| )`([^`]*)`(?= \|)")


def shown(answer: Json) -> str:
    text: str = answer.get("repr") or ": ".join(filter(None, (answer.get("error"), answer.get("message"))))
    return text


def matches(cell: str, answer: Json) -> bool:
    return bool(re.fullmatch(".*".join(map(re.escape, cell.split("…"))), shown(answer)))


def holds(cells: list[str], expect: Json, seen: Json) -> bool:
    """A row gives both results, or gives none and says that noexec declines valid Python."""
    if cells:
        return matches(cells[0], expect) and matches(cells[1], seen)
    return seen.get("error") in ("syntax", "rejected", "limit") and expect.get("error") != "SyntaxError"


def check(noexec: Worker, oracle: Worker) -> bool:
    lines = PAGE.read_text(encoding="utf-8").split("\n")
    rows = [cells for line in lines if (cells := CODE_CELL.findall(line))]
    failures = 0
    for example, *results in rows:
        request = {"code": example.replace("⏎", "\n").replace("\\|", "|"), "profile": "script"}
        expect, response = oracle.ask(request), noexec.ask(request)
        seen = response and observed(response)
        if expect is None or seen is None or not holds(results, expect, seen):
            failures += 1
            print(f"{example}\n  CPython {expect!s:.300}\n  noexec  {seen!s:.300}")
    print(f"{PAGE.name}: {len(rows) - failures} of {len(rows)} examples hold")
    return bool(rows) and not failures
