"""`noexec.Session`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import RequestError, make, require, respond
from ._threads import in_thread

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from datetime import datetime

    from typing_extensions import Self, Unpack

    from ._native import Cancel
    from ._sandbox import Sandbox
    from ._types import CellOptions, Options, Response
    from ._worker_cells import WorkerCells


class Session:
    """Runs one cell after another, and keeps their variables, functions, classes and imports.

    It takes the options of `evaluate`; `inputs` are its first variables. `memory` is for the whole session,
    and the other limits for each cell. With `sandbox`, it lives in a confined worker of its own.

    It runs one cell at a time. A call that comes meanwhile, from another thread or from a host function,
    gets a `RequestError`.
    """

    __module__ = "noexec"

    def __init__(self, *, sandbox: Sandbox | None = None, **options: Unpack[Options]) -> None:
        self._setup, self._functions = _native.setup(**options)
        self._profile = options.get("profile", "strict")
        self._turnstile = _native.Turnstile()
        self._worker = None if sandbox is None else sandbox._start_session(self._setup)
        self._cells: _native.Cells | WorkerCells | None = self._worker or _native.Cells(self._setup)

    def evaluate(
        self,
        code: str,
        inputs: Mapping[str, object] | None = None,
        *,
        stdin: str | None = None,
        now: str | datetime | None = None,
        expect: Any = None,
        cancel: Cancel | None = None,
    ) -> Any:
        """Returns the value of the cell's final expression, `None` if it has none, or raises."""
        value = self._turnstile.through(cancel, self._run, True, code, inputs, stdin, now, cancel)
        if expect is not None:
            require(value, expect)
        return value

    def run(
        self,
        code: str,
        inputs: Mapping[str, object] | None = None,
        *,
        stdin: str | None = None,
        now: str | datetime | None = None,
        id: object = None,
        cancel: Cancel | None = None,
    ) -> Response:
        """Runs a cell and returns its response. The only `noexec.Error` that it raises is `SandboxError`."""
        return respond(
            lambda: self._turnstile.through(cancel, self._run, False, code, inputs, stdin, now, cancel), id
        )

    async def evaluate_async(self, code: str, *, expect: Any = None, **options: Unpack[CellOptions]) -> Any:
        """`evaluate`, without blocking the event loop. Cancelling the task stops the cell."""
        return await in_thread(None, lambda stop: self.evaluate(code, expect=expect, cancel=stop, **options))

    async def run_async(self, code: str, *, id: object = None, **options: Unpack[CellOptions]) -> Response:
        """`run`, without blocking the event loop. Cancelling the task stops the cell."""
        return await in_thread(None, lambda stop: self.run(code, id=id, cancel=stop, **options))

    def set_functions(self, functions: Mapping[str, Callable[..., object]]) -> None:
        """Replaces the host functions, from the next cell on."""
        self._functions = _native.setup(profile=self._profile, functions=functions)[1]

    def reset(self) -> None:
        """Forgets all that the cells have done. The `inputs` that it started with are as they were."""
        self._turnstile.through(None, self._reset)

    def close(self) -> None:
        """Frees its memory, or ends its worker. It runs no further cell."""
        self._cells = None
        if self._worker is not None:
            self._worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open_cells(self) -> _native.Cells | WorkerCells:
        if self._cells is None:
            raise make(RequestError, "request", "the Session is closed")
        return self._cells

    def _run(self, native: bool, code: str, inputs: Any, stdin: Any, now: Any, cancel: Cancel | None) -> Any:
        return self._open_cells().run(native, code, inputs, stdin, now, self._functions, cancel)

    def _reset(self) -> None:
        self._open_cells()
        if self._worker is None:
            self._cells = _native.Cells(self._setup)
        else:
            self._worker.open()
