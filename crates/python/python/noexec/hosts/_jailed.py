"""Which programs go to the jail, and the scripts that run them there. None of this text runs in the host."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._types import Response

# Tracebacks show the model's own lines, and none of these.
_RUN = """\
def _run(source, entry):
    import ast, contextlib, linecache, sys, traceback
    linecache.cache['<code>'] = len(source), None, source.splitlines(True), '<code>'
    try:
        tree = ast.parse(source, '<code>')
        is_shown = not entry and tree.body and isinstance(tree.body[-1], ast.Expr)
        last = ast.Expression(tree.body.pop().value) if is_shown else entry or 'None'
        with contextlib.redirect_stdout(sys.stderr if entry else sys.stdout):
            exec(compile(tree, '<code>', 'exec'), globals())
            if __name__ != '__main__':
                return
            value = eval(compile(last, '<code>', 'eval'), globals())
        if entry or value is not None:
            print(value, end='' if entry else '\\n')
    except Exception as error:
        traceback.print_exception(type(error), error, error.__traceback__.tb_next)
        sys.exit(1)
_run({source!r}, {entry!r})
"""
_FENCED = re.compile(r"^```(?:python3?|py)?[ \t]*\r?\n(.*?)^```", re.DOTALL | re.MULTILINE)


def is_for_the_jail(response: Response) -> bool:
    """Whether the gate refused it for a module, before any of it ran. One that walks dunders goes nowhere."""
    if response["ok"] or response["error"]["kind"] != "rejected" or response["usage"]["fuel"]:
        return False
    codes = {diagnostic["code"] for diagnostic in response["error"]["diagnostics"]}
    return "unsupported-module" in codes and "dunder" not in codes


def as_block(code: str) -> str:
    """A script that runs `code`, and prints its final expression as the evaluator would show it."""
    fenced = _FENCED.fullmatch(code.strip())
    return _RUN.format(source=fenced[1] if fenced else code, entry=None)


def as_call(reply: str, entry: str) -> str:
    """A script whose only standard output is the value of `entry`, after the code of `reply`."""
    return _RUN.format(source="\n".join(_FENCED.findall(reply)) or reply, entry=entry)
