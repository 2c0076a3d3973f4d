"""The shapes of the plain dicts that the package takes and returns."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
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
    host_calls: int


class RunOptions(TypedDict, total=False):
    """The keywords that the adapters pass on."""

    profile: str
    limits: Limits | Mapping[str, int] | None
    timeout: float | None
    stdin: str | None
    now: str | datetime | None
    seed: int | None
    modules: Collection[str] | None
    functions: Mapping[str, Callable[..., object]] | None


class CompileOptions(RunOptions, total=False):
    """The keywords of `check` and `compile`."""

    entry: str | None
    markdown: bool
    names: Collection[str] | None
    fields: bool
    constants: Mapping[str, object] | None


class Options(CompileOptions, total=False):
    """The keywords that `evaluate` and `run` share."""

    inputs: Mapping[str, object] | None


class CellOptions(TypedDict, total=False):
    """What one cell of a session can set."""

    inputs: Mapping[str, object] | None
    stdin: str | None
    now: str | datetime | None


class _EveryDiagnostic(TypedDict):
    code: str
    message: str
    hint: str | None
    line: int | None
    column: int | None
    end_line: int | None
    end_column: int | None


class Diagnostic(_EveryDiagnostic, total=False):
    """One thing to fix, or one warning. Positions are 1-based, in characters, and the end is exclusive."""

    # With the code `unsupported-module`.
    module: str
    # In a session, the cell that the position is in.
    cell: int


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
    stderr: str
    warnings: list[Diagnostic]
    usage: Usage


class Response(_EveryResponse, total=False):
    """What `run` returns: one line of `noexec batch`."""

    type: str
    repr: str
    text: str
    value: Any
    # A host function ended the run.
    finished: bool
    error: Failure


class JailResult(TypedDict):
    """How a run in a `Jail` ended."""

    exit_code: int
    stdout: str
    stderr: str
    # The cap that ended it.
    limit: Literal["timeout", "memory", "processes", "disk", "output"] | None
    # What the proxy refused.
    denied: list[str]


class WorkspaceEntry(TypedDict):
    name: str
    kind: Literal["file", "folder", "link", "other"]
    size: int
