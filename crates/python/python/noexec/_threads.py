"""Runs blocking work beside an event loop."""

from __future__ import annotations

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._host import caller
from ._native import Cancel

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._types import Options, Response

_T = TypeVar("_T")


async def in_thread(threads: Executor | None, work: Callable[[Cancel], _T], *, joins: bool = False) -> _T:
    """Awaits `work`. If the task is cancelled, so is the `Cancel` that `work` was given.

    With no `threads` it gets one of its own: a shared pool would fill with runs that wait for host functions.
    With `joins`, a cancelled task goes on only when the work has stopped.
    """
    # A host with no event loop never pays for this import.
    import asyncio

    loop, stop, context = asyncio.get_running_loop(), Cancel(), contextvars.copy_context()

    def work_for_loop() -> _T:
        caller.waiting = loop, stop
        try:
            return context.run(work, stop)
        finally:
            caller.waiting = None

    future = asyncio.wrap_future((_start if threads is None else threads.submit)(work_for_loop))
    try:
        return await (asyncio.shield(future) if joins else future)
    finally:
        stop.cancel()
        if joins and not future.done():
            await asyncio.gather(future, return_exceptions=True)


def _start(work: Callable[[], _T]) -> Future[_T]:
    future: Future[_T] = Future()

    def settle() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as raised:
                future.set_exception(raised)

    threading.Thread(target=settle, name="noexec", daemon=True).start()
    return future


async def evaluate_async(code: str, *, expect: Any = None, **options: Unpack[Options]) -> Any:
    """`evaluate`, without blocking the event loop, which awaits the async host functions."""
    return await in_thread(None, lambda stop: _native.evaluate(code, expect=expect, cancel=stop, **options))


async def run_async(code: str, *, id: object = None, **options: Unpack[Options]) -> Response:
    """`run`, without blocking the event loop, which awaits the async host functions."""
    return await in_thread(None, lambda stop: _native.run(code, id=id, cancel=stop, **options))
