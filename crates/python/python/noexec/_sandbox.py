"""`noexec.Sandbox`."""

from __future__ import annotations

import sys
import weakref
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import Error, RequestError, SandboxError, as_response, make, require
from ._native import Cancel
from ._pool import Pool
from ._threads import in_thread

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._types import Options, Response

_LEAST_ADDRESS_SPACE = 256 << 20


class Sandbox:
    """A pool of worker processes with no files, no network, no environment and no way to start a program.

    At most `workers` requests run at once, and the rest wait. `timeout` is in seconds, from when a worker is
    free. `address_space` is in bytes, for each worker. Threads, tasks and forked children can share one.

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
        weakref.finalize(self, self._pool.close)
        # So that a system that cannot confine is found out here, not at the first request.
        self._pool.warm()

    def evaluate(
        self, code: str, *, expect: Any = None, cancel: Cancel | None = None, **options: Unpack[Options]
    ) -> Any:
        """`noexec.evaluate`, in a worker."""
        value = self._pool.ask(True, *_native.encode_request(True, code, **options), cancel)
        if expect is not None:
            require(value, expect)
        return value

    def run(
        self, code: str, *, id: object = None, cancel: Cancel | None = None, **options: Unpack[Options]
    ) -> Response:
        """`noexec.run`, in a worker. The only `noexec.Error` that it raises is `SandboxError`."""
        response: Response
        try:
            response = self._pool.ask(False, *_native.encode_request(False, code, **options), cancel)
        except SandboxError:
            raise
        except Error as error:
            response = as_response(error)
        response["id"] = id
        return response

    async def evaluate_async(self, code: str, *, expect: Any = None, **options: Unpack[Options]) -> Any:
        """`evaluate`, without blocking the event loop. Cancelling the task kills the worker."""
        return await in_thread(
            self._pool.threads, lambda stop: self.evaluate(code, expect=expect, cancel=stop, **options)
        )

    async def run_async(self, code: str, *, id: object = None, **options: Unpack[Options]) -> Response:
        """`run`, without blocking the event loop. Cancelling the task kills the worker."""
        return await in_thread(self._pool.threads, lambda stop: self.run(code, id=id, cancel=stop, **options))

    def close(self) -> None:
        """Kills every worker. A request in progress fails, and a later one raises `SandboxError`."""
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()
