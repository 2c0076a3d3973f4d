"""The shapes of the plain dicts that the package takes and returns."""

from collections.abc import Mapping
from typing import Any, Literal, TypedDict

Kind = Literal["syntax", "rejected", "runtime", "limit", "request"]


class Limits(TypedDict, total=False):
    """The budgets of a run. One that is left out keeps its default, and zero never means unlimited."""

    source: int
    fuel: int
    memory: int
    output: int
    int_digits: int
    call_depth: int


class Options(TypedDict, total=False):
    """The keywords that `evaluate` and `run` share."""

    profile: str
    entry: str | None
    inputs: Mapping[str, object] | None
    limits: Limits | Mapping[str, int] | None
    markdown: bool
    timeout: float | None


class Diagnostic(TypedDict):
    """One thing to fix, or one warning. Positions are 1-based, in characters, and the end is exclusive."""

    code: str
    message: str
    hint: str | None
    line: int | None
    column: int | None
    end_line: int | None
    end_column: int | None


class Failure(TypedDict):
    kind: Kind
    type: str | None
    message: str
    diagnostics: list[Diagnostic]


class Usage(TypedDict):
    fuel: int
    memory: int


class _EveryResponse(TypedDict):
    id: Any
    ok: bool
    stdout: str
    warnings: list[Diagnostic]
    usage: Usage


class Response(_EveryResponse, total=False):
    """What `run` returns: one line of `noexec batch`."""

    type: str
    repr: str
    text: str
    value: Any
    error: Failure
