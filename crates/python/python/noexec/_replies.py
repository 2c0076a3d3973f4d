"""Reads a worker's reply. A worker can lie about an answer, but not hand its host a wrong shape."""

from typing import Any

from . import _native
from ._errors import BY_KIND, Error, from_fields, malformed_reply


class NoSession(Error):
    """The worker has no session to run a cell in."""

    kind = "limit"


def decode(native: bool, reply: bytes) -> Any:
    """Returns the response; or if `native`, the value or the `Error` to raise in its place."""
    try:
        is_value, payload = _native.decode_reply(reply)
    except Error as no_native_form:
        if native:
            return no_native_form
        raise malformed_reply() from None
    except (ArithmeticError, TypeError, ValueError):
        raise malformed_reply() from None
    if is_value and native:
        return payload
    if not is_value and payload is None and reply == b"L":
        return NoSession("the worker has no session")
    if is_value or not _is_response(payload) or (native and payload["ok"]):
        raise malformed_reply()
    return from_fields(payload["error"]) if native else payload


def _is_response(response: Any) -> bool:
    return (
        isinstance(response, dict)
        and _has(response, ok=bool, stdout=str, stderr=str)
        and isinstance(response.get("finished", False), bool)
        and _has(response.get("usage"), fuel=int, memory=int)
        and _are_diagnostics(response.get("warnings"))
        and (_is_answer(response) if response["ok"] else _is_failure(response.get("error")))
    )


def _is_answer(response: dict[str, Any]) -> bool:
    return _has(response, type=str, repr=str, text=str) or not response.keys() & {"type", "repr", "text"}


def _is_failure(error: Any) -> bool:
    return (
        _has(error, kind=str, type=(str, type(None)), message=str, diagnostics=list)
        and error["kind"] in BY_KIND
        and bool(error["diagnostics"])
        and _are_diagnostics(error["diagnostics"])
    )


def _are_diagnostics(diagnostics: object) -> bool:
    return isinstance(diagnostics, list) and all(map(_is_diagnostic, diagnostics))


def _is_diagnostic(diagnostic: Any) -> bool:
    position = dict.fromkeys(("line", "column", "end_line", "end_column"), (int, type(None)))
    is_whole = _has(diagnostic, code=str, message=str, hint=(str, type(None)), **position)
    return (
        is_whole
        and isinstance(diagnostic.get("module", ""), str)
        and isinstance(diagnostic.get("cell", 0), int)
    )


def _has(found: object, /, **fields: type | tuple[type, ...]) -> bool:
    if not isinstance(found, dict):
        return False
    return all(name in found and isinstance(found[name], wanted) for name, wanted in fields.items())
