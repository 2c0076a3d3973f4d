"""A bounded set of workers, started when they are needed and replaced when they fail."""

import os
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ._errors import Error, LimitError, SandboxError, make
from ._native import Cancel
from ._replies import decode
from ._worker import CANCEL_INTERVAL, UndeliveredError, Worker, raise_if_cancelled

_pools: "weakref.WeakSet[Pool]" = weakref.WeakSet()


class Pool:
    """It shares state only through atomic operations, since a finalizer may close it on any thread."""

    def __init__(self, size: int, timeout: float, address_space: int) -> None:
        self._size = size
        self._timeout = timeout
        self._address_space = address_space
        self._closed = False
        self.reset()
        _pools.add(self)

    def reset(self) -> None:
        """Starts with no workers: at first, and again in a forked child."""
        self._turns = threading.Semaphore(self._size)
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        # Threads of its own, so that queued requests never hold up an event loop's default executor.
        self.threads = ThreadPoolExecutor(self._size, thread_name_prefix="noexec")

    def warm(self) -> None:
        self._release(self._start(None))

    def ask(self, native: bool, request: bytes, longest: int, cancel: Cancel | None) -> Any:
        """Returns the native value if `native`, and else the response."""
        raise_if_cancelled(cancel)
        while not self._turns.acquire(timeout=None if cancel is None else CANCEL_INTERVAL):
            raise_if_cancelled(cancel)
        try:
            answer = self._ask_a_live_worker(native, request, longest, cancel)
        except UndeliveredError as death:
            raise LimitError(death.message, death.diagnostics) from None
        finally:
            self._turns.release()
        if isinstance(answer, Error):
            raise answer
        return answer

    def close(self) -> None:
        self._closed = True
        for worker in self._workers.copy():
            worker.kill()
        while worker_at_rest := self._take_idle():
            self._discard(worker_at_rest)

    def _ask_a_live_worker(self, native: bool, request: bytes, longest: int, cancel: Cancel | None) -> Any:
        while True:
            rested = self._take_idle()
            worker = rested or self._start(cancel)
            try:
                answer = decode(native, worker.ask(request, longest, self._timeout, cancel))
            except BaseException as error:
                self._discard(worker)
                # A worker that died while it was idle had no request of its own to fail.
                if rested and isinstance(error, UndeliveredError):
                    continue
                raise
            self._release(worker)
            return answer

    def _take_idle(self) -> Worker | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _start(self, cancel: Cancel | None) -> Worker:
        self._require_open()
        worker = Worker(self._address_space)
        self._workers.add(worker)
        try:
            self._require_open()
            worker.await_confinement(cancel)
        except BaseException:
            self._discard(worker)
            raise
        return worker

    def _release(self, worker: Worker) -> None:
        self._idle.append(worker)
        if self._closed:
            self.close()

    def _discard(self, worker: Worker) -> None:
        worker.close()
        self._workers.discard(worker)

    def _require_open(self) -> None:
        if self._closed:
            raise make(SandboxError, "sandbox", "the Sandbox is closed")


def _reset_all() -> None:
    for pool in _pools:
        pool.reset()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_all)
