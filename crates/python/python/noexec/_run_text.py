"""The drop-in for MetaGPT's `RunCode.run_text`."""

from ._errors import from_fields
from ._native import run

_STATEMENT_CODES = ("import", "statement", "unsupported-module")


def run_text(code: str) -> tuple[str, str]:
    """Evaluates `result = <expr>` in `strict`, and returns `(str(result), "")` or `("", message)`.

    It never raises for a `str`.
    """
    response = run(code, entry="result")
    if response["ok"]:
        return response["text"], ""
    error = from_fields(response["error"])
    if error.kind == "runtime":
        # `strict` reads no name, so a NameError means that there was no statement at all.
        return "", "" if error.type == "NameError" else error.message or str(error)
    if error.kind != "rejected":
        return "", str(error)
    if error.diagnostics[0]["code"] in _STATEMENT_CODES:
        return "", f"only literal or arithmetic assignments to 'result' are supported: {error}"
    return "", f"unsupported expression: {error}"
