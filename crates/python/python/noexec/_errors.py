"""The exceptions, and the errors that arise in the binding rather than in the library."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, ClassVar

    from ._types import Diagnostic, Failure, Kind, Response


class Error(ValueError):
    """Any refusal or failure. `str(error)` is fit to hand back to a model.

    It is a `ValueError`, so a handler written for `ast.literal_eval` goes on working.
    """

    __module__ = "noexec"
    kind: ClassVar[Kind]
    # From `Program.evaluate_many`, the index of the row that failed.
    row: int | None = None

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = (), type: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.diagnostics = list(diagnostics)
        self.type = type

    def __str__(self) -> str:
        # In a session, the last caller is in the cell that ran.
        running = self.diagnostics[-1].get("cell") if self.diagnostics else None
        text = "\n".join(render(each, running) for each in self.diagnostics) or self.message
        if self.type is not None:
            text = f"{self.type}: {text}" if self.message else f"{self.type}{text}"
        return text if self.row is None else f"row {self.row}: {text}"


class ParseError(Error):
    """The text is not Python."""

    __module__ = "noexec"
    kind = "syntax"


class RejectedError(Error):
    """The text is Python that the profile does not admit."""

    __module__ = "noexec"
    kind = "rejected"


class EvaluationError(Error):
    """The program raised the exception that `type` names, or its result is not what the host can take."""

    __module__ = "noexec"
    kind = "runtime"


class LimitError(Error):
    """A budget ran out, or the run was stopped."""

    __module__ = "noexec"
    kind = "limit"


class RequestError(Error):
    """An option or an input is invalid: the host's mistake, not the program's."""

    __module__ = "noexec"
    kind = "request"


class SandboxError(RequestError):
    """A `Sandbox` is closed, or cannot confine a worker on this system."""

    __module__ = "noexec"


class JailError(SandboxError):
    """A `Jail` is closed, or this machine cannot make one. Nothing has run."""

    __module__ = "noexec"


BY_KIND = {each.kind: each for each in (ParseError, RejectedError, EvaluationError, LimitError, RequestError)}


def render(diagnostic: Diagnostic, running: int | None = None) -> str:
    text = diagnostic["message"]
    if diagnostic["line"] is not None:
        is_earlier = running is not None and diagnostic.get("cell", running) != running
        cell = f"cell {diagnostic['cell']}, " if is_earlier else ""
        text += f" ({cell}line {diagnostic['line']}, column {diagnostic['column']})"
    if diagnostic["hint"] is not None:
        text += f"\n  hint: {diagnostic['hint']}"
    return text


def from_fields(failure: Failure) -> Error:
    """The exception for the `error` of a response."""
    return BY_KIND[failure["kind"]](failure["message"], failure["diagnostics"], failure["type"])


def as_response(error: Error) -> Response:
    """The response for a run that never started, or never finished."""
    return {
        "id": None,
        "ok": False,
        "stdout": "",
        "stderr": "",
        "warnings": [],
        "usage": {"fuel": 0, "memory": 0},
        "error": {
            "kind": error.kind,
            "type": error.type,
            "message": error.message,
            "diagnostics": error.diagnostics,
        },
    }


def make(
    cls: type[Error], code: str, message: str, hint: str | None = None, type: str | None = None
) -> Error:
    """An error with one diagnostic, which has no position."""
    diagnostic: Diagnostic = {
        "code": code,
        "message": message,
        "hint": hint,
        "line": None,
        "column": None,
        "end_line": None,
        "end_column": None,
    }
    return cls(message, [diagnostic], type)


def lone_surrogate(cause: UnicodeEncodeError) -> Error:
    message = "the source holds a lone surrogate, which is not a character"
    error = make(ParseError, "surrogate", message, "remove it, or write the whole character", "SyntaxError")
    before = cause.object[: cause.start].replace("\r\n", "\n").replace("\r", "\n")
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    error.diagnostics[0].update({"line": line, "column": column, "end_line": line, "end_column": column + 1})
    return error


def too_large(what: str, limit: int) -> Error:
    return make(LimitError, "memory", f"memory limit exceeded ({limit} bytes)", f"send smaller {what}")


def cancelled() -> Error:
    return make(LimitError, "cancelled", "the run was cancelled")


def no_jail(message: str) -> Error:
    return make(JailError, "jail", message)


def busy() -> Error:
    message = (
        "the Session is busy: it is running a cell for another thread, or for the host function's caller"
    )
    return make(RequestError, "busy", message, "run one cell at a time, or use another Session")


def keys_too_deep() -> Error:
    message = "the result has keys that are nested too deeply to compare"
    return make(LimitError, "nesting", message, "return a flatter value")


def malformed_reply() -> Error:
    return make(LimitError, "worker", "the worker sent a malformed reply, and was stopped")


def not_data(what: str) -> Error:
    hint = "return numbers, strings and containers of them; list(...) collects an iterator or a dict view"
    return make(EvaluationError, "result-type", f"the result holds {what}", hint, "TypeError")


def require(value: object, expect: Any) -> None:
    """Raises unless `value` is an instance of `expect`. A bool does not pass for an int."""
    classes = expect if isinstance(expect, tuple) else getattr(expect, "__args__", (expect,))
    try:
        admitted = isinstance(value, expect)
    except TypeError:
        message = f"`expect` must be a class, or a tuple or union of classes, not {expect!r}"
        raise make(RequestError, "request", message) from None
    if admitted and isinstance(value, bool):
        admitted = any(isinstance(value, each) for each in classes if each is not int)
    if not admitted:
        wanted = " or ".join(getattr(each, "__name__", str(each)) for each in classes)
        message = f"the result must be {wanted}, not {type(value).__name__}"
        raise make(EvaluationError, "result-type", message, type="TypeError")


def respond(ask: Callable[[], Response], id: object) -> Response:
    """The response to a request, in which any `Error` but a `SandboxError` is a failure."""
    try:
        response = ask()
    except SandboxError:
        raise
    except Error as error:
        response = as_response(error)
    response["id"] = id
    return response
