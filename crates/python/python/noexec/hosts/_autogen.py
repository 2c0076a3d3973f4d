"""`noexec.hosts.autogen.NoexecExecutor`."""

import asyncio
import contextlib
from typing import Any

from autogen_core import CancellationToken, Component
from autogen_core.code_executor import CodeBlock, CodeExecutor, CodeResult
from pydantic import BaseModel

from .._native import check
from .._sandbox import Sandbox
from .._types import Limits, Response
from . import _shared

_PYTHON = ("python", "python3", "py")
# As on the command line.
_EXIT_CODES = {"runtime": 1, "request": 2, "syntax": 3, "rejected": 3, "limit": 4}


class NoexecExecutorConfig(BaseModel):
    profile: str = "script"
    limits: dict[str, Any] = {}
    # The arguments of a Sandbox, so that a confined executor is still confined when it is loaded again.
    sandbox: dict[str, Any] | None = None


class NoexecExecutor(CodeExecutor, Component[NoexecExecutorConfig]):
    """Runs Python blocks in noexec, each on its own, up to the first that fails.

    A block's output is what it printed, then its result. The caller keeps `sandbox`, and closes it.
    """

    component_config_schema = NoexecExecutorConfig
    component_provider_override = "noexec.hosts.autogen.NoexecExecutor"

    def __init__(
        self,
        *,
        profile: str = "script",
        limits: Limits | dict[str, int] | None = None,
        sandbox: Sandbox | None = None,
    ) -> None:
        # A bad option is the host's to fix, so it raises here instead of going to the model.
        check("", profile=profile, limits=limits)
        self._profile = profile
        self._limits: dict[str, Any] = dict(limits or {})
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
        return CodeResult(exit_code, "".join(outputs))

    async def _execute_block(self, block: CodeBlock) -> CodeResult:
        if block.language.strip().lower() not in _PYTHON:
            message = (
                f"cannot run the language {block.language!r}: only Python, with no shell, files or network\n"
            )
            return CodeResult(_EXIT_CODES["rejected"], message)
        response = await _shared.run_async(
            self._sandbox, block.code, profile=self._profile, limits=self._limits
        )
        return CodeResult(0 if response["ok"] else _EXIT_CODES[response["error"]["kind"]], _output(response))

    def _to_config(self) -> NoexecExecutorConfig:
        sandbox = None if self._sandbox is None else self._sandbox._settings
        return NoexecExecutorConfig(profile=self._profile, limits=self._limits, sandbox=sandbox)

    @classmethod
    def _from_config(cls, config: NoexecExecutorConfig) -> "NoexecExecutor":
        sandbox = None if config.sandbox is None else Sandbox(**config.sandbox)
        return cls(profile=config.profile, limits=config.limits, sandbox=sandbox)


def _cancel_from_any_thread(task: "asyncio.Task[CodeResult]") -> None:
    # A token keeps its callbacks, so this may be called after the loop has closed.
    with contextlib.suppress(RuntimeError):
        task.get_loop().call_soon_threadsafe(task.cancel)


def _output(response: Response) -> str:
    lines = [response["stdout"].removesuffix("\n")] if response["stdout"] else []
    if not response["ok"]:
        lines.append(_shared.explain(response))
    elif response.get("type", "NoneType") != "NoneType":
        lines.append(response["text"])
    return "".join(f"{line}\n" for line in [*lines, *_shared.warnings(response)])
