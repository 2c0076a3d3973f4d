"""Fits the native pool of workers to its host: forks, event loops and gevent."""

from __future__ import annotations

import contextlib
import contextvars
import os
import sys
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from . import _native, _worker
from ._errors import Error
from ._native import Cancel
from ._replies import decode

_pools: weakref.WeakSet[Pool] = weakref.WeakSet()
# Host functions see it set, and so do the tasks that they start.
is_nested = contextvars.ContextVar("noexec.is_nested", default=False)


class Pool:
    def __init__(self, size: int, timeout: float, address_space: int) -> None:
        self._size = min(size, sys.maxsize)
        self._timeout = min(timeout, sys.maxsize)
        self._address_space = address_space
        self.is_closed = False
        self.reset()
        _pools.add(self)

    def reset(self) -> None:
        """Starts with no workers: at first, and again in a forked child."""
        self._workers = _native.Workers(self._size, self._timeout, *_worker.command(self._address_space))
        # Threads of its own, so that queued requests never hold up an event loop's default executor.
        self.threads = ThreadPoolExecutor(self._size, thread_name_prefix="noexec")
        if self.is_closed:
            self._workers.close()

    def single(self) -> Pool:
        """A new pool of one such worker."""
        return Pool(1, self._timeout, self._address_space)

    def warm(self) -> None:
        self._workers.warm()

    def ask(self, native: bool, request: _native.Request, cancel: Cancel | None) -> Any:
        """Returns the native value if `native`, and else the response."""
        ask = partial(self._workers.ask, request, is_nested.get(), partial(decode, native), cancel)
        context = contextvars.copy_context()
        context.run(is_nested.set, True)
        answer = _cooperatively(partial(context.run, ask))
        if isinstance(answer, Error):
            raise answer
        return answer

    def close(self) -> None:
        self.is_closed = True
        self._workers.close()


def _cooperatively(wait: Callable[[Cancel | None], Any]) -> Any:
    """Under gevent it waits on a real thread, so that other greenlets go on, and can end the wait."""
    monkey = sys.modules.get("gevent.monkey")
    if monkey is None or not monkey.is_module_patched("socket"):
        return wait(None)
    from gevent import get_hub
    from gevent.util import wrap_errors

    abandoned = Cancel()
    try:
        # An exception that left the thread would be printed, so it comes back as the answer.
        return get_hub().threadpool.apply(wrap_errors(Error, wait), (abandoned,))
    finally:
        abandoned.cancel()
        _wake_event_loop()


def _wake_event_loop() -> None:
    """An executor's thread is a greenlet, which asyncio may take for the loop's own and so not wake it."""
    if asyncio := sys.modules.get("asyncio"):
        with contextlib.suppress(RuntimeError):
            asyncio.get_running_loop().call_soon_threadsafe(lambda: None)


def _reset_all() -> None:
    for pool in _pools:
        pool.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
