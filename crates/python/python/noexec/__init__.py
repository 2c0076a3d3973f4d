"""Evaluates untrusted Python text without Python.

>>> import noexec
>>> noexec.evaluate("result = 1 + 1")
2
"""

from ._errors import (
    Error,
    EvaluationError,
    JailError,
    LimitError,
    ParseError,
    RejectedError,
    RequestError,
    SandboxError,
)
from ._host import Finish
from ._native import (
    Cancel,
    Program,
    check,
    compile,
    describe,
    evaluate,
    grammar,
    literal_eval,
    parse_calls,
    run,
)
from ._native import __version__ as __version__
from ._run_text import run_text

__all__ = [
    "Cancel",
    "Diagnostic",
    "Error",
    "EvaluationError",
    "Finish",
    "Jail",
    "JailError",
    "JailResult",
    "LimitError",
    "Limits",
    "ParseError",
    "Program",
    "RejectedError",
    "RequestError",
    "Response",
    "Sandbox",
    "SandboxError",
    "Session",
    "Workspaces",
    "check",
    "compile",
    "describe",
    "evaluate",
    "evaluate_async",
    "grammar",
    "hosts",
    "literal_eval",
    "parse_calls",
    "run",
    "run_async",
    "run_text",
]

# Importing `typing` takes longer than the rest of this package, so all that needs it loads on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import hosts
    from ._jail import Jail, Workspaces
    from ._sandbox import Sandbox
    from ._session import Session
    from ._threads import evaluate_async, run_async
    from ._types import Diagnostic, JailResult, Limits, Response
else:
    _HOMES = {
        "Jail": "._jail",
        "Workspaces": "._jail",
        "Sandbox": "._sandbox",
        "Session": "._session",
        "evaluate_async": "._threads",
        "run_async": "._threads",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name == "hosts":
            return import_module(".hosts", __name__)
        if name in __all__:
            return globals().setdefault(
                name, getattr(import_module(_HOMES.get(name, "._types"), __name__), name)
            )
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
