"""Checks, rewrites and extends the case files, with CPython as the source of every `expect`."""

import gzip
import json
import re
import sys
from pathlib import Path

from verdict import differences, is_close
from worker import Json, Worker

ANSWER_FIELDS = ("repr", "stdout", "error", "message")


def read(path: Path) -> list[Json]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines() if line.strip()]


def write(path: Path, cases: list[Json]) -> None:
    data = "".join(json.dumps(case) + "\n" for case in cases).encode()
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def agrees(case: Json, answer: Json) -> bool:
    """A case may leave out the value, the message, and what was printed before an error."""
    expect = case["expect"]
    optional = ("repr", "message", "stdout") if "error" in expect else ("repr",)
    stated = {name: text for name, text in answer.items() if name in expect or name not in optional}
    if expect.get("error") == "SyntaxError":
        return answer.get("error") == "SyntaxError"
    return all(is_close(case["code"], wanted, got) for _, wanted, got in differences(expect, stated))


def verify(path: Path, oracle: Worker, update: bool) -> bool:
    """Whether the file now holds CPython's answers. A case that expects a refusal is never executed."""
    cases = read(path)
    runnable = [case for case in cases if "kind" not in case["expect"]]
    stale = unanswered = 0
    for case in runnable:
        answer = oracle.ask(case)
        if answer is not None and agrees(case, answer):
            continue
        print(f"{path.name} {case['id']}: {case['code']!r:.300}")
        print(f"  the file {case['expect']!s:.300}\n  CPython  {answer!s:.300}")
        if answer is None:
            unanswered += 1
        else:
            stale += 1
            case["expect"] = answer | {k: v for k, v in case["expect"].items() if k not in ANSWER_FIELDS}
    if update and stale:
        write(path, cases)
    print(f"{path.name}: {len(runnable) - stale - unanswered} of {len(runnable)} agree")
    return not unanswered and (update or not stale)


def add(path: Path, snippets: str, oracle: Worker) -> None:
    """Appends a case for each snippet that the file lacks. Lines of `---` divide the snippets."""
    cases = read(path) if path.exists() else []
    known = {case["code"] for case in cases}
    next_id = 1 + max((case["id"] for case in cases if isinstance(case["id"], int)), default=-1)
    pieces = dict.fromkeys(piece.strip("\n") for piece in re.split(r"^---$", snippets, flags=re.MULTILINE))
    for number, code in enumerate((code for code in pieces if code and code not in known), next_id):
        case = {"id": number, "code": code, "profile": path.name.partition("-")[0]}
        expect = oracle.ask(case)
        if expect is None:
            sys.exit(f"CPython ran out of time or memory on:\n{code}")
        print(f"{number}: {expect!s:.200}")
        cases.append(case | {"expect": expect})
    write(path, cases)
