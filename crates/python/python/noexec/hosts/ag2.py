"""A code environment for ag2's `SandboxCodeTool`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ag2.tools.code import CodeRunResult

from ._runner import Runner

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._jail import Jail
    from ._runner import RunnerOptions

__all__ = ["NoexecEnvironment"]


class NoexecEnvironment:
    """With `stateful`, each conversation keeps its variables. With `jail`, bash runs too."""

    def __init__(
        self, *, stateful: bool = False, jail: Jail | None = None, **options: Unpack[RunnerOptions]
    ) -> None:
        self._runner = Runner(stateful=stateful, jail=jail, **options)
        self.supported_languages = ("python",) if jail is None else ("python", "bash")

    async def run(self, code: str, language: str, *, context: Any = None) -> CodeRunResult:
        conversation = None if context is None else context.stream.id
        exit_code, text = await self._runner.run_blocks_async([(code, language)], conversation)
        return CodeRunResult(output=text.removesuffix("\n"), exit_code=exit_code)
