"""`noexec.Sandbox`."""

from __future__ import annotations

import sys
import weakref
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import RequestError, SandboxError, make, require, respond
from ._native import Cancel
from ._pool import Pool, is_nested
from ._session import Session
from ._threads import in_thread
from ._worker_cells import WorkerCells

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Self, Unpack

    from ._types import Options, Response

_LEAST_ADDRESS_SPACE = 256 << 20


class Sandbox:
    """A pool of worker processes with no files, no network, no environment and no way to start a program.

    At most `workers` requests run at once, and the rest wait. `timeout` is in seconds, from when a worker is
    free, less the time of host functions. `address_space` is in bytes, for each worker. Threads,
    tasks and forked children can share one.

    It needs Linux with Landlock and seccomp, and raises `SandboxError` rather than run with less.
    """

    def __init__(self, workers: int = 4, *, timeout: float = 30.0, address_space: int = 2 << 30) -> None:
        if not isinstance(workers, int) or workers < 1:
            raise make(RequestError, "request", "`workers` must be an int of at least 1")
        if not isinstance(timeout, int | float) or not timeout > 0:
            raise make(RequestError, "request", "`timeout` must be a positive number of seconds")
        if not isinstance(address_space, int) or not _LEAST_ADDRESS_SPACE <= address_space < 1 << 63:
            raise make(RequestError, "request", "`address_space` must be an int of at least 256 MiB")
        if sys.platform != "linux":
            message = f"cannot confine a worker: Landlock and seccomp need Linux, and this is {sys.platform}"
            raise make(SandboxError, "sandbox", message)
        self._settings = {"workers": workers, "timeout": timeout, "address_space": address_space}
        self._pool = Pool(workers, timeout, address_space)
        self._sessions: weakref.WeakSet[WorkerCells] = weakref.WeakSet()
        weakref.finalize(self, self._pool.close)
        # So that a system that cannot confine is found out here, not at the first request.
        self._pool.warm()

    def evaluate(
        self, code: str, *, expect: Any = None, cancel: Cancel | None = None, **options: Unpack[Options]
    ) -> Any:
        """`noexec.evaluate`, in a worker."""
        value = self._pool.ask(True, _native.encode_request(True, code, **options), cancel)
        if expect is not None:
            require(value, expect)
        return value

    def run(
        self, code: str, *, id: object = None, cancel: Cancel | None = None, **options: Unpack[Options]
    ) -> Response:
        """`noexec.run`, in a worker. The only `noexec.Error` that it raises is `SandboxError`."""
        return respond(
            lambda: self._pool.ask(False, _native.encode_request(False, code, **options), cancel), id
        )

    async def evaluate_async(self, code: str, *, expect: Any = None, **options: Unpack[Options]) -> Any:
        """`evaluate`, without blocking the event loop. Cancelling the task kills the worker."""
        return await in_thread(
            self._threads(), lambda stop: self.evaluate(code, expect=expect, cancel=stop, **options)
        )

    async def run_async(self, code: str, *, id: object = None, **options: Unpack[Options]) -> Response:
        """`run`, without blocking the event loop. Cancelling the task kills the worker."""
        return await in_thread(self._threads(), lambda stop: self.run(code, id=id, cancel=stop, **options))

    def session(self, **options: Unpack[Options]) -> Session:
        """A `noexec.Session` in a worker of its own, which does not count toward `workers`."""
        return Session(sandbox=self, **options)

    def _start_session(self, setup: _native.Setup) -> WorkerCells:
        if self._pool.is_closed:
            raise make(SandboxError, "sandbox", "the Sandbox is closed")
        cells = WorkerCells(self._pool.single(), setup)
        self._sessions.add(cells)
        return cells

    def _threads(self) -> Executor | None:
        """A host function's request may not queue behind the one that called it."""
        return None if is_nested.get() else self._pool.threads

    def close(self) -> None:
        """Kills every worker. A request in progress fails, and a later one raises `SandboxError`."""
        self._pool.close()
        for cells in list(self._sessions):
            cells.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()
