"""What a host function can raise, and how an async one is waited for."""

from __future__ import annotations

import builtins
from _thread import _local

from ._errors import RequestError, make

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop
    from collections.abc import Awaitable, Callable
    from typing import Any

    from ._native import Cancel

_POLL_SECONDS = 0.02


class Finish(BaseException):
    """Raise it in a host function to end the run with `value`. The program cannot catch it."""

    __module__ = "noexec"

    def __init__(self, value: object = None) -> None:
        super().__init__(value)
        self.value = value


class Abandoned(BaseException):
    """The run was cancelled, or timed out, while it waited for an async function."""


class _Caller(_local):
    """On a thread that runs a program for an async call: the caller's loop, and what it cancels."""

    waiting: tuple[AbstractEventLoop, Cancel] | None = None


caller = _Caller()


def explain(raised: Exception) -> tuple[str, str]:
    """The nearest builtin class, and the message. Nothing else of an exception crosses."""
    ancestors = (each for each in type(raised).__mro__ if getattr(builtins, each.__name__, None) is each)
    name = next(each.__name__ for each in ancestors if issubclass(each, Exception))
    try:
        # The program's own KeyError quotes its argument again.
        message = str(raised.args[0] if name == "KeyError" and len(raised.args) == 1 else raised)
    except Exception:
        message = "<exception str() failed>"
    return name, message.encode(errors="backslashreplace").decode()


def summarise(function: Callable[..., object]) -> tuple[str, str]:
    """The signature and the docstring, for a prompt."""
    import inspect

    try:
        signature = str(inspect.signature(function))
    except (TypeError, ValueError):
        signature = "(...)"
    return signature, inspect.cleandoc(function.__doc__ or "")


def waiter(name: str, awaitable: Awaitable[object]) -> Callable[[float | None], object]:
    """A function that has the caller's loop await this, and waits at most so many seconds."""
    if caller.waiting is None:
        getattr(awaitable, "close", lambda: None)()
        message = f"the function `{name}` is async, so start the run with `evaluate_async` or `run_async`"
        raise make(RequestError, "request", message)
    loop, stop = caller.waiting
    return lambda seconds: _wait(awaitable, loop, stop, seconds)


def _wait(
    awaitable: Awaitable[object], loop: AbstractEventLoop, stop: Cancel, seconds: float | None
) -> object:
    import asyncio
    import concurrent.futures
    import time

    async def settle() -> tuple[Any, BaseException | None]:
        # What is not an Exception, such as Finish, would otherwise reach the loop.
        try:
            return await awaitable, None
        except BaseException as raised:
            return None, raised

    deadline = float("inf") if seconds is None else time.monotonic() + seconds
    if stop.cancelled or loop.is_closed():
        getattr(awaitable, "close", lambda: None)()
        raise Abandoned
    future = asyncio.run_coroutine_threadsafe(settle(), loop)
    while not concurrent.futures.wait([future], _POLL_SECONDS).done:
        if stop.cancelled or loop.is_closed() or time.monotonic() > deadline:
            if not loop.is_closed():
                future.cancel()
            raise Abandoned
    value, raised = future.result()
    if raised is not None:
        raise raised
    return value
