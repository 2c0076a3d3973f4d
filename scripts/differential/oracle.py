"""Answers batch requests with this CPython, in the form of a case's `expect`.

It really executes the code. Its bounds stop runaway programs; they are no sandbox.
"""

import ast
import builtins
import contextlib
import decimal
import io
import json
import math
import re
import resource
import signal
import sys
import types
import warnings
from typing import Any

MEMORY_BYTES = 1 << 30
FENCE = re.compile(
    r"^[ \t]*(`{3,}|~{3,})[ \t]*(?:python3?|py)?[ \t]*\n(.*?)^[ \t]*\1",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
ENDS_WITH_RESULT = re.compile(r"^result = [^\n;]*\Z", re.MULTILINE)
MATH_NAMES = {name: value for name, value in vars(math).items() if name[0] != "_" and name != "pow"}
UNUSED_MODULES = ("numpy", "scipy", "sympy", "pandas")


def import_admitted(name: str, *_: object) -> types.ModuleType:
    if name in ("math", "typing"):
        return __import__(name)
    if name.partition(".")[0] not in UNUSED_MODULES:
        raise ImportError(name)
    unused = types.ModuleType(name)
    vars(unused)["__getattr__"] = lambda _: unused
    return unused


def python_in(request: dict[str, Any]) -> str:
    """The source as noexec reads it: without a BOM, a Markdown fence or an overall indent."""
    code: str = re.sub(r"\r\n?", "\n", request["code"].removeprefix("\ufeff"))
    if request.get("markdown") or code.lstrip().startswith(("```", "~~~")):
        code = "".join(match[2] for match in FENCE.finditer(code)) or code
    return code


def parse(code: str) -> ast.Module:
    first = next((line for line in code.split("\n") if line.strip() and line.strip()[0] != "#"), "")
    if first[:1] not in (" ", "\t"):
        return ast.parse(code)
    indented, *rest = ast.parse("if 1:\n" + code).body
    if rest or not isinstance(indented, ast.If):
        raise IndentationError("unindent does not match any outer indentation level")
    return ast.Module(indented.body, [])


def namespace(request: dict[str, Any]) -> dict[str, Any]:
    predefined = vars(builtins) | {"math": math}
    if request.get("profile") != "full":
        predefined["__import__"] = import_admitted
    if request.get("profile") == "calc":
        predefined |= MATH_NAMES
    return {"__builtins__": predefined, "__name__": "__main__", **request.get("inputs", {})}


def evaluate(request: dict[str, Any]) -> dict[str, str]:
    code, names = python_in(request), namespace(request)
    # Compiling the text is several times as fast as going through a tree.
    if ENDS_WITH_RESULT.search(code) and not code[0].isspace() and not request.get("entry"):
        exec(compile(code, "<case>", "exec"), names)
        return {"repr": repr(names["result"])}
    tree = parse(code)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        target = ast.copy_location(ast.Name("<last>", ast.Store()), last)
        tree.body[-1] = ast.copy_location(ast.Assign([target], last.value), last)
    exec(compile(tree, "<case>", "exec"), names)
    if request.get("entry"):
        return {"repr": repr(eval(request["entry"], names))}
    return next(({"repr": repr(names[name])} for name in ("result", "<last>") if name in names), {})


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except (ValueError, RecursionError):
        return "<exception str() failed>"  # As a traceback puts it.


def expectation(request: dict[str, Any]) -> dict[str, str]:
    printed = io.StringIO()
    given = io.BufferedReader(io.BytesIO(request.get("stdin", "").encode()))
    sys.stdin, sys.argv = io.TextIOWrapper(given, "utf-8", newline="\n"), [""]
    decimal.setcontext(decimal.DefaultContext)
    sys.set_int_max_str_digits(max(640, min(request.get("limits", {}).get("int_digits", 4300), 2**31 - 1)))
    try:
        with contextlib.redirect_stdout(printed):
            expect = evaluate(request)
    except SyntaxError:
        expect = {"error": "SyntaxError"}
    except BaseException as error:  # A program can raise SystemExit.
        expect = {"error": type(error).__name__, "message": message_of(error)}
    return expect | ({"stdout": printed.getvalue()} if printed.tell() else {})


def serve(seconds: float) -> None:
    """Past `seconds` of CPU time the signal kills this process, which no program can catch."""
    warnings.simplefilter("ignore")
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    requests, depth = sys.stdin, sys.getrecursionlimit()
    for line in requests:
        sys.setrecursionlimit(depth)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        sys.set_int_max_str_digits(0)
        print(json.dumps(expectation(json.loads(line))), flush=True)


if __name__ == "__main__":
    serve(float(sys.argv[1]))
