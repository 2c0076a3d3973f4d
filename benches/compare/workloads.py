"""What is timed. All of it is written for this project, or generated from a fixed seed."""

import gzip
import json
import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "workloads"


@dataclass(frozen=True)
class Item:
    code: str
    profile: str = "strict"
    entry: str | None = None


def expressions(count: int = 2000) -> list[Item]:
    """Sums like those that a model hands to a calculator: mostly one operator, sometimes up to four."""
    chance = random.Random(1)

    def number() -> str:
        whole = chance.randint(1, chance.choice([12, 100, 5000]))
        return f"{whole}.{chance.choice([25, 5, 75])}" if chance.random() < 0.15 else str(whole)

    def expression() -> str:
        text = number()
        for step in range(chance.choice([1, 1, 1, 1, 1, 1, 2, 2, 3, 4])):
            text = f"({text})" if step and chance.random() < 0.3 else text
            text += chance.choice("+-**/") + number()
        return text

    return [Item(expression()) for _ in range(count)]


def programs(name: str) -> dict[str, Item]:
    """The programs of a workload file, by title. Each starts with a comment and defines `solution()`."""
    parts = re.split(r"^# (.+)\n", (FOLDER / f"{name}.txt").read_text(), flags=re.MULTILINE)[1:]
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return {title: Item(code, "script", "solution()") for title, code in pairs}


def formula() -> tuple[str, list[dict[str, float]]]:
    chance = random.Random(2)
    rows = [
        {"price": chance.uniform(1, 99), "quantity": chance.randint(1, 9), "tax": 19, "discount": 2.5}
        for _ in range(2000)
    ]
    return (FOLDER / "formula.txt").read_text().strip(), rows


def wide_rows() -> list[dict[str, float]]:
    """Records of 40 columns, as a table has."""
    others = {f"column_{number}": float(number) for number in range(36)}
    return [{**others, **row} for row in formula()[1]]


def literal(size: int = 1_000_000) -> str:
    """A list of records, such as a model returns when it is asked for data."""
    chance = random.Random(3)
    records: list[str] = []
    length = 0
    while length < size:
        record = {
            "id": len(records),
            "name": f"item {chance.randrange(10**6)}",
            "score": round(chance.uniform(-50, 50), 3),
            "tags": [chance.choice(["red", "green", "blue"]) for _ in range(chance.randint(0, 3))],
            "active": chance.choice([True, False, None]),
        }
        records.append(repr(record))
        length += len(records[-1]) + 2
    return "[" + ", ".join(records) + "]"


def default_entry(code: str) -> str | None:
    """noexec finds `result` by itself, but `exec` has to be told."""
    return "result" if re.search(r"^result\s*=(?!=)", code, flags=re.MULTILINE) else None


def cases(path: Path) -> list[dict[str, Any]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines() if line.strip()]


def corpus(path: Path) -> list[Item]:
    """The cases of a case file that end in a value and need no options."""
    return [
        Item(case["code"], case.get("profile", "strict"), case.get("entry") or default_entry(case["code"]))
        for case in cases(path)
        if "repr" in case.get("expect", {"repr": ""}) and not case.keys() & {"inputs", "limits", "markdown"}
    ]
