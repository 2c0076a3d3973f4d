"""What the adapters have in common: where code runs, and how a response reads to a model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _native
from .._errors import from_fields, render
from .._threads import in_thread

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._sandbox import Sandbox
    from .._types import Options, Response


def run(sandbox: Sandbox | None, code: str, **options: Unpack[Options]) -> Response:
    return _native.run(code, **options) if sandbox is None else sandbox.run(code, **options)


async def run_async(sandbox: Sandbox | None, code: str, **options: Unpack[Options]) -> Response:
    if sandbox is None:
        return await in_thread(None, lambda stop: _native.run(code, cancel=stop, **options))
    return await sandbox.run_async(code, **options)


def explain(response: Response) -> str:
    """The error of a failed response, with its positions and hints."""
    return str(from_fields(response["error"]))


def warnings(response: Response) -> list[str]:
    return [f"warning: {render(warning)}" for warning in response["warnings"]]
