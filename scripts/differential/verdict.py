"""Compares a response of noexec with CPython's answer."""

import ast
import itertools
import math
import re
from enum import StrEnum

from worker import Json

FLOAT = re.compile(r"(\d+\.\d+(?:e[-+]\d+)?|\d+e[-+]\d+)")
# Text that docs/reference/differences.md lets differ: an address, where `math` is, and whether
# a method of a bool is called bool's or int's.
UNPROMISED = re.compile(
    r" at 0x[0-9a-f]+|(?<=<module 'math')[^>]*"
    r"|\b(?:bool|int)(?=\.\w+\(\) takes no)"
)
OPAQUE = re.compile(r"<[a-z][^<>]*(?:<\w+>[^<>]*)*>")
INEXACT = re.compile(r"\*\*|pow|exp|log|sin|cos|tan|erf|gamma|cbrt|hypot|dist|abs\(.*j")
MAX_MESSAGE_CHARS = 2000


class Verdict(StrEnum):
    SAME = "same"
    # Only as the listed differences allow: a power's last digits, or the order of a set that holds text.
    CLOSE = "close"
    # CPython ran out of time or memory, so there is nothing to compare.
    UNJUDGED = "unjudged"
    LIMIT = "limit"
    REFUSED = "refused"
    MESSAGE = "message"
    WRONG = "wrong"
    CRASH = "crash"


FAILURES = (Verdict.MESSAGE, Verdict.WRONG, Verdict.CRASH)


def observed(response: Json) -> Json:
    """A response in the form of an `expect`."""
    error = response.get("error")
    if error:
        seen = {
            "error": error["type"] if error["kind"] == "runtime" else error["kind"],
            "message": error["message"],
        }
    else:
        seen = {"repr": response["repr"]} if response.get("repr") is not None else {}
    return seen | ({"stdout": response["stdout"]} if response.get("stdout") else {})


def last_digits_only(wanted: str, got: str) -> bool:
    left, right = FLOAT.split(wanted), FLOAT.split(got)
    pairs = zip(left[1::2], right[1::2], strict=False)
    return left[::2] == right[::2] and all(math.isclose(float(a), float(b), rel_tol=1e-12) for a, b in pairs)


def has_promised_order(display: ast.Set) -> bool:
    parts = [node for item in display.elts for node in ast.walk(item)]
    texts = any(
        isinstance(node, ast.Constant) and isinstance(node.value, str | bytes | None) for node in parts
    )
    return not texts and not any(
        isinstance(node, ast.Name) and not node.id.startswith("inf") for node in parts
    )


def with_sets_sorted(text: str) -> str:
    try:
        tree = ast.parse(OPAQUE.sub(lambda found: f"opaque_{found[0].encode().hex()}", text), mode="eval")
    except (SyntaxError, ValueError):
        return text
    for node in ast.walk(tree):
        if isinstance(node, ast.Set) and not has_promised_order(node):
            node.elts.sort(key=ast.dump)
    return ast.dump(tree)


def differences(expect: Json, seen: Json) -> list[tuple[str, str, str]]:
    """Each line that differs: its field, CPython's text and noexec's."""
    found = []
    for name in ("stdout", "error", "message", "repr"):
        wanted, got = (UNPROMISED.sub("", side.get(name, "")) for side in (expect, seen))
        if name == "message":
            wanted, got = wanted[:MAX_MESSAGE_CHARS], got[:MAX_MESSAGE_CHARS]
        lines = itertools.zip_longest(wanted.split("\n"), got.split("\n"), fillvalue="<nothing>")
        found += [(name, a, b) for a, b in lines if a != b]
    return found


def is_close(code: str, wanted: str, got: str) -> bool:
    rounded = bool(INEXACT.search(code)) and last_digits_only(wanted, got)
    return rounded or with_sets_sorted(wanted) == with_sets_sorted(got)


def judge(code: str, expect: Json | None, response: Json | None) -> Verdict:
    if response is None:
        return Verdict.CRASH
    seen = observed(response)
    if seen.get("error") == "limit":
        return Verdict.LIMIT
    if expect is None or expect.get("error") == "MemoryError" or "MemoryError" in expect.get("stdout", ""):
        return Verdict.UNJUDGED
    if seen == expect:
        return Verdict.SAME
    if seen.get("error") in ("syntax", "rejected"):
        return Verdict.SAME if expect.get("error") == "SyntaxError" else Verdict.REFUSED
    found = differences(expect, seen)
    if all(is_close(code, wanted, got) for _, wanted, got in found):
        return Verdict.CLOSE if found else Verdict.SAME
    return Verdict.MESSAGE if all(name == "message" for name, _, _ in found) else Verdict.WRONG
