"""What the adapters have in common: where code runs, and how a response reads to a model."""

from __future__ import annotations

import os
from datetime import datetime
from typing import TYPE_CHECKING

from .. import _native, _threads
from .._errors import RequestError, from_fields, make, render
from .._native import Tool

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._native import Cancel
    from .._sandbox import Sandbox
    from .._types import Options, Response, RunOptions


def run(
    sandbox: Sandbox | None, code: str, cancel: Cancel | None = None, **options: Unpack[Options]
) -> Response:
    return (_native.run if sandbox is None else sandbox.run)(code, cancel=cancel, **in_the_present(options))


async def run_async(sandbox: Sandbox | None, code: str, **options: Unpack[Options]) -> Response:
    return await (_threads.run_async if sandbox is None else sandbox.run_async)(
        code, **in_the_present(options)
    )


def in_the_present(options: Options) -> Options:
    """Adds the real time and a fresh seed, where the host chose none and a program could read them."""
    if options["profile"] != "full":
        return options
    now, seed = options.get("now"), options.get("seed")
    return {
        **options,
        "now": datetime.now().astimezone() if now is None else now,
        "seed": int.from_bytes(os.urandom(7), "big") if seed is None else seed,
    }


def tool_options(max_chars: int, **options: Unpack[RunOptions]) -> Options:
    """A bad option is the host's to fix, so it raises here instead of going to the model."""
    check_max_chars(max_chars)
    _native.check("", **options)
    return {**options, "entry": Tool.ENTRY, "markdown": False}  # type: ignore[typeddict-item]


def check_max_chars(max_chars: int) -> None:
    if not isinstance(max_chars, int) or max_chars < Tool.LEAST_MAX_CHARS:
        raise make(RequestError, "request", f"`max_chars` must be an int of at least {Tool.LEAST_MAX_CHARS}")


def cut(text: str, max_chars: int) -> str:
    return text if len(text) <= max_chars else Tool.cut(text, max_chars)


def transcript(response: Response, otherwise: str | None = None) -> str:
    """The lines that a tool shows, uncut. `otherwise` stands in when there is nothing to show."""
    value = (response["text"], response["type"] == "NoneType") if "text" in response else None
    error = None if response["ok"] else explain(response)
    warnings = [*map(render, response["warnings"])]
    return Tool.transcript(response["stdout"], response["stderr"], value, error, warnings, otherwise)


def logs(response: Response) -> str:
    """The same without the value and the error, for a framework that shows those itself."""
    return Tool.transcript(
        response["stdout"], response["stderr"], None, None, [*map(render, response["warnings"])], None
    )


def explain(response: Response) -> str:
    """The error of a failed response, with its positions and hints."""
    return str(from_fields(response["error"]))
