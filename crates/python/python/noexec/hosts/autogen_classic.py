"""A code executor for the `UserProxyAgent` of AutoGen 0.2."""

from __future__ import annotations

from typing import TYPE_CHECKING

from autogen.coding import CodeBlock, CodeResult, MarkdownCodeExtractor

from ._runner import Runner

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._jail import Jail
    from ._runner import RunnerOptions

__all__ = ["NoexecExecutor"]


class NoexecExecutor:
    """Pass it as `code_execution_config={"executor": …}`. It runs blocks up to the first that fails."""

    def __init__(
        self, *, stateful: bool = False, jail: Jail | None = None, **options: Unpack[RunnerOptions]
    ) -> None:
        self._runner = Runner(stateful=stateful, jail=jail, **options)
        self.code_extractor = MarkdownCodeExtractor()

    def execute_code_blocks(self, code_blocks: list[CodeBlock]) -> CodeResult:
        exit_code, text = self._runner.run_blocks((block.code, block.language) for block in code_blocks)
        return CodeResult(exit_code=exit_code, output=text)

    def restart(self) -> None:
        """Forgets the variables."""
        self._runner.reset()
