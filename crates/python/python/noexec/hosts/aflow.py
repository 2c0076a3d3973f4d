"""Drop-ins for AFlow: `run_code` for its `Programmer` operator, and `run_tests` for its `Test`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from .._native import Tool
from . import _jailed, _shared

if TYPE_CHECKING:
    from collections.abc import Iterable

    from typing_extensions import Unpack

    from .._jail import Jail
    from .._sandbox import Sandbox
    from .._types import JailResult, Options, Response, RunOptions

__all__ = ["run_code", "run_code_async", "run_tests"]

_SOLVE: Options = {"entry": "solve()", "markdown": True}
# A refusal starts with the module's name. A member that a module lacks is no prohibited import.
_MODULE = re.compile(r"`([^`]+)`: ")

# The last line runs only if the test did, so a solution cannot pass by calling `exit()`.
_TEST = """{solution}

def _aflow_test(candidate):
    {test_case}

_aflow_test({entry_point})
_aflow_passed = True
"""


def run_code(
    code: str,
    *,
    sandbox: Sandbox | None = None,
    jail: Jail | None = None,
    max_chars: int = Tool.DEFAULT_MAX_CHARS,
    **options: Unpack[RunOptions],
) -> tuple[str, str]:
    """Calls the `solve()` of `code`, and returns `("Success", str(value))` or `("Error", message)`."""
    response = _shared.run(sandbox, code, None, **_options(_SOLVE, options, max_chars))
    if jail is not None and _jailed.is_for_the_jail(response):
        status, text = _jail_verdict(
            *jail._run(True, _jailed.as_call(code, "solve()"), options.get("stdin"), None)
        )
    else:
        status, text = _verdict(response)
    return status, _shared.cut(text, max_chars)


async def run_code_async(
    code: str,
    *,
    sandbox: Sandbox | None = None,
    jail: Jail | None = None,
    max_chars: int = Tool.DEFAULT_MAX_CHARS,
    **options: Unpack[RunOptions],
) -> tuple[str, str]:
    """`run_code`, without blocking the event loop."""
    response = await _shared.run_async(sandbox, code, **_options(_SOLVE, options, max_chars))
    if jail is not None and _jailed.is_for_the_jail(response):
        status, text = _jail_verdict(
            *await jail._run_async(True, _jailed.as_call(code, "solve()"), options.get("stdin"))
        )
    else:
        status, text = _verdict(response)
    return status, _shared.cut(text, max_chars)


def run_tests(
    solution: str,
    test_cases: Iterable[str],
    entry_point: str,
    *,
    sandbox: Sandbox | None = None,
    max_chars: int = Tool.DEFAULT_MAX_CHARS,
    **options: Unpack[RunOptions],
) -> str | list[dict[str, Any]] | dict[str, str]:
    """Runs `solution` anew with each assert, in which `candidate` is its function `entry_point`.

    It returns what `Test.exec_code` does: `"no error"`, a list of the asserts that failed, or
    `{"exec_fail_case": message}` for the first error of another kind.
    """
    chosen = _options({"entry": "_aflow_passed"}, options, max_chars)
    failures = []
    for test_case in test_cases:
        code = _TEST.format(solution=solution, test_case=test_case, entry_point=entry_point)
        response = _shared.run(sandbox, code, None, **chosen)
        if response["ok"]:
            if "text" not in response:
                return {"exec_fail_case": "the solution called exit() before the test was over"}
            continue
        explanation = _shared.cut(_shared.explain(response), max_chars)
        if response["error"]["type"] != "AssertionError":
            return {"exec_fail_case": explanation}
        failure = {
            "test_case": test_case,
            "error_type": "AssertionError",
            "error_message": _shared.cut(response["error"]["message"], max_chars),
            "traceback": explanation.splitlines(keepends=True),
        }
        failures.append({"test_fail_case": failure})
    return failures or "no error"


def _options(fixed: Options, chosen: RunOptions, max_chars: int) -> Options:
    _shared.check_max_chars(max_chars)
    return {"profile": "full", **chosen, **fixed}


def _verdict(response: Response) -> tuple[str, str]:
    if response["ok"]:
        if "text" not in response:
            return "Error", "Execution error: the program called exit() before solve() returned"
        return "Success", response["text"]
    if _lacks_solve(response):
        return "Error", "Function 'solve' not found"
    for diagnostic in response["error"]["diagnostics"]:
        named = _MODULE.match(diagnostic["message"]) if diagnostic["code"] == "import" else None
        if module := named[1] if named else diagnostic.get("module"):
            return "Error", f"Prohibited import: {module}\n{_shared.explain(response)}"
    return "Error", f"Execution error: {_shared.explain(response)}"


def _jail_verdict(done: JailResult, transcript: str) -> tuple[str, str]:
    """AFlow scores a success's text as the answer, so only an error can say where it ran."""
    if done["exit_code"] == 0 and done["stdout"]:
        return "Success", done["stdout"]
    return (
        "Error",
        f"Execution error, in the jail: {transcript if done['exit_code'] else 'solve() gave nothing'}",
    )


def _lacks_solve(response: Response) -> bool:
    """The call of the entry is not in the source, so only its own failure has no position."""
    error = response["error"]
    if any(diagnostic["line"] is not None for diagnostic in error["diagnostics"]):
        return False
    return error["type"] == "NameError" or error["message"].endswith("object is not callable")
