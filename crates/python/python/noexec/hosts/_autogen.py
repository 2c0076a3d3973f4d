"""`noexec.hosts.autogen.NoexecExecutor`."""

import asyncio
import contextlib
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Any

from autogen_core import CancellationToken, Component
from autogen_core.code_executor import CodeBlock, CodeExecutor, CodeResult
from pydantic import BaseModel

from .._errors import RequestError, make
from .._jail import Jail
from .._native import Tool
from .._sandbox import Sandbox
from .._types import Limits
from ._runner import Runner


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
    stateful: bool = False
    # The arguments of a Jail, less its `env`.
    jail: dict[str, Any] | None = None


class NoexecExecutor(CodeExecutor, Component[NoexecExecutorConfig]):
    """Runs Python blocks in noexec, up to the first that fails. With `stateful`, they share their variables.

    A block's output is what it printed, then its final expression. `timeout` is for each block, and
    `max_chars` for all of them together. The caller keeps `sandbox` and `jail`, and closes them.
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
        stateful: bool = False,
        jail: Jail | None = None,
        functions: Mapping[str, Callable[..., object]] | None = None,
    ) -> None:
        self._runner = Runner(
            stateful=stateful,
            jail=jail,
            sandbox=sandbox,
            max_chars=max_chars,
            profile=profile,
            limits=dict[str, Any](limits or {}),
            timeout=timeout,
            stdin=stdin,
            now=now.isoformat() if isinstance(now, datetime) else now,
            seed=seed,
            modules=[*modules] if isinstance(modules, set | frozenset | tuple | list) else modules,
            functions=functions,
        )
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
        """Stops, and forgets the variables."""
        await self.stop()
        self._runner.reset()

    async def _execute(self, blocks: list[CodeBlock]) -> CodeResult:
        return CodeResult(
            *await self._runner.run_blocks_async([(block.code, block.language) for block in blocks])
        )

    def _to_config(self) -> NoexecExecutorConfig:
        runner, options = self._runner, dict[str, Any](self._runner.options)
        if options["functions"]:
            raise make(RequestError, "request", "an executor with `functions` cannot be stored")
        return NoexecExecutorConfig(
            **{name: options[name] for name in NoexecExecutorConfig.model_fields if name in options},
            sandbox=None if runner.sandbox is None else runner.sandbox._settings,
            jail=None if runner.jail is None else runner.jail._settings,
            max_chars=runner.max_chars,
            stateful=runner.stateful,
        )

    @classmethod
    def _from_config(cls, config: NoexecExecutorConfig) -> "NoexecExecutor":
        sandbox = None if config.sandbox is None else Sandbox(**config.sandbox)
        jail = None if config.jail is None else Jail(**config.jail)
        return cls(**config.model_dump(exclude={"sandbox", "jail"}), sandbox=sandbox, jail=jail)


def _cancel_from_any_thread(task: "asyncio.Task[CodeResult]") -> None:
    # A token keeps its callbacks, so this may be called after the loop has closed.
    with contextlib.suppress(RuntimeError):
        task.get_loop().call_soon_threadsafe(task.cancel)
