"""`noexec.hosts.autogen.NoexecExecutor`."""

import asyncio
import contextlib
from collections.abc import Collection
from datetime import datetime
from typing import Any

from autogen_core import CancellationToken, Component
from autogen_core.code_executor import CodeBlock, CodeExecutor, CodeResult
from pydantic import BaseModel

from .._native import Tool
from .._sandbox import Sandbox
from .._types import Limits
from . import _shared

_PYTHON = ("python", "python3", "py")
# As on the command line.
_EXIT_CODES = {"runtime": 1, "request": 2, "syntax": 3, "rejected": 3, "limit": 4}


class NoexecExecutorConfig(BaseModel):
    # A stored configuration that names no profile has always meant this one, and must not widen.
    profile: str = "script"
    limits: dict[str, Any] = {}
    # The arguments of a Sandbox, so that a confined executor is still confined when it is loaded again.
    sandbox: dict[str, Any] | None = None
    timeout: float | None = None
    max_chars: int = Tool.DEFAULT_MAX_CHARS
    stdin: str | None = None
    now: str | None = None
    seed: int | None = None
    modules: list[str] | None = None


class NoexecExecutor(CodeExecutor, Component[NoexecExecutorConfig]):
    """Runs Python blocks in noexec, each on its own, up to the first that fails.

    A block's output is what it printed, then its final expression. `timeout` is for each block, and
    `max_chars` for all of them together. The caller keeps `sandbox`, and closes it.
    """

    component_config_schema = NoexecExecutorConfig
    component_provider_override = "noexec.hosts.autogen.NoexecExecutor"

    def __init__(
        self,
        *,
        profile: str = "full",
        limits: Limits | dict[str, int] | None = None,
        sandbox: Sandbox | None = None,
        timeout: float | None = None,
        max_chars: int = Tool.DEFAULT_MAX_CHARS,
        stdin: str | None = None,
        now: str | datetime | None = None,
        seed: int | None = None,
        modules: Collection[str] | None = None,
    ) -> None:
        self._options = _shared.tool_options(
            max_chars,
            profile=profile,
            limits=limits,
            timeout=timeout,
            stdin=stdin,
            now=now,
            seed=seed,
            modules=modules,
        )
        self._options["now"] = self._now = now.isoformat() if isinstance(now, datetime) else now
        self._options["modules"] = self._modules = None if modules is None else list(modules)
        self._options["limits"] = self._limits = dict[str, Any](limits or {})
        self._max_chars = max_chars
        self._sandbox = sandbox
        self._running: set[asyncio.Task[CodeResult]] = set()

    async def execute_code_blocks(
        self, code_blocks: list[CodeBlock], cancellation_token: CancellationToken
    ) -> CodeResult:
        """Raises `asyncio.CancelledError` if the token is cancelled, as `CodeExecutor` specifies."""
        if cancellation_token.is_cancelled():
            raise asyncio.CancelledError
        task = asyncio.create_task(self._execute(code_blocks))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        cancellation_token.add_callback(lambda: _cancel_from_any_thread(task))
        return await task

    async def start(self) -> None:
        """There is nothing to set up."""

    async def stop(self) -> None:
        """Cancels the executions in progress."""
        for task in self._running.copy():
            _cancel_from_any_thread(task)

    async def restart(self) -> None:
        """The same as `stop`, since no state is kept between blocks."""
        await self.stop()

    async def _execute(self, blocks: list[CodeBlock]) -> CodeResult:
        outputs, exit_code = [], 0
        for block in blocks:
            result = await self._execute_block(block)
            outputs.append(result.output)
            if exit_code := result.exit_code:
                break
        return CodeResult(exit_code, _shared.cut("".join(outputs), self._max_chars))

    async def _execute_block(self, block: CodeBlock) -> CodeResult:
        if block.language.strip().lower() not in _PYTHON:
            message = (
                f"cannot run the language {block.language!r}: only Python, with no shell, files or network\n"
            )
            return CodeResult(_EXIT_CODES["rejected"], message)
        response = await _shared.run_async(self._sandbox, block.code, **self._options)
        exit_code = 0 if response["ok"] else _EXIT_CODES[response["error"]["kind"]]
        return CodeResult(exit_code, _shared.transcript(response))

    def _to_config(self) -> NoexecExecutorConfig:
        return NoexecExecutorConfig(
            profile=self._options["profile"],
            limits=self._limits,
            sandbox=None if self._sandbox is None else self._sandbox._settings,
            timeout=self._options["timeout"],
            max_chars=self._max_chars,
            stdin=self._options["stdin"],
            now=self._now,
            seed=self._options["seed"],
            modules=self._modules,
        )

    @classmethod
    def _from_config(cls, config: NoexecExecutorConfig) -> "NoexecExecutor":
        sandbox = None if config.sandbox is None else Sandbox(**config.sandbox)
        return cls(**config.model_dump(exclude={"sandbox"}), sandbox=sandbox)


def _cancel_from_any_thread(task: "asyncio.Task[CodeResult]") -> None:
    # A token keeps its callbacks, so this may be called after the loop has closed.
    with contextlib.suppress(RuntimeError):
        task.get_loop().call_soon_threadsafe(task.cancel)
