"""The drop-in for `run_code` in AFlow's `Programmer` operator."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from .._native import Tool
from . import _shared

if TYPE_CHECKING:
    from .._sandbox import Sandbox
    from .._types import Limits, Options, Response

__all__ = ["run_code", "run_code_async"]

_OPTIONS: Options = {"profile": "script", "entry": "solve()", "markdown": True}
_IMPORT_CODES = ("import", "unsupported-module")
# A refusal starts with the module's name. A name that `math` lacks is no prohibited import.
_MODULE = re.compile(r"`([^`]+)`(?! has no member)")


def run_code(
    code: str,
    *,
    limits: Limits | None = None,
    sandbox: Sandbox | None = None,
    timeout: float | None = None,
    max_chars: int = Tool.DEFAULT_MAX_CHARS,
) -> tuple[str, str]:
    """Calls the `solve()` of `code`, and returns `("Success", str(value))` or `("Error", message)`."""
    status, text = _verdict(_shared.run(sandbox, code, **_options(limits, timeout, max_chars)))
    return status, _shared.cut(text, max_chars)


async def run_code_async(
    code: str,
    *,
    limits: Limits | None = None,
    sandbox: Sandbox | None = None,
    timeout: float | None = None,
    max_chars: int = Tool.DEFAULT_MAX_CHARS,
) -> tuple[str, str]:
    """`run_code`, without blocking the event loop."""
    status, text = _verdict(await _shared.run_async(sandbox, code, **_options(limits, timeout, max_chars)))
    return status, _shared.cut(text, max_chars)


def _options(limits: Limits | None, timeout: float | None, max_chars: int) -> Options:
    _shared.check_max_chars(max_chars)
    return {**_OPTIONS, "limits": limits, "timeout": timeout}


def _verdict(response: Response) -> tuple[str, str]:
    if response["ok"]:
        return "Success", response["text"]
    if _lacks_solve(response):
        return "Error", "Function 'solve' not found"
    for diagnostic in response["error"]["diagnostics"]:
        if diagnostic["code"] in _IMPORT_CODES and (module := _MODULE.match(diagnostic["message"])):
            return "Error", f"Prohibited import: {module[1]}\n{_shared.explain(response)}"
    return "Error", f"Execution error: {_shared.explain(response)}"


def _lacks_solve(response: Response) -> bool:
    """The call of the entry is not in the source, so only its own failure has no position."""
    error = response["error"]
    if any(diagnostic["line"] is not None for diagnostic in error["diagnostics"]):
        return False
    return error["type"] == "NameError" or error["message"].endswith("object is not callable")
