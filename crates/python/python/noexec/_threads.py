"""Runs blocking work beside an event loop."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

from ._native import Cancel

_T = TypeVar("_T")


async def in_thread(threads: Executor | None, work: Callable[[Cancel], _T]) -> _T:
    """Awaits `work`. If the task is cancelled, so is the `Cancel` that `work` was given."""
    # A host with no event loop never pays for this import.
    import asyncio

    stop = Cancel()
    try:
        return await asyncio.get_running_loop().run_in_executor(threads, work, stop)
    finally:
        stop.cancel()
