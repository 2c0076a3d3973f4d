"""A code executor for Google's Agent Development Kit."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from google.adk.code_executors import BaseCodeExecutor
from google.adk.code_executors.code_execution_utils import CodeExecutionInput, CodeExecutionResult
from pydantic import PrivateAttr

from .._errors import RequestError, make
from ._runner import Runner

if TYPE_CHECKING:
    from .._jail import Jail

__all__ = ["NoexecExecutor"]


class NoexecExecutor(BaseCodeExecutor):  # type: ignore[misc]
    """It takes ADK's fields and our options. With `stateful`, each ADK session keeps its variables."""

    _runner: Runner = PrivateAttr()

    def __init__(self, *, jail: Jail | None = None, **options: Any) -> None:
        super().__init__(
            **{name: options.pop(name) for name in BaseCodeExecutor.model_fields if name in options}
        )
        if self.optimize_data_file:
            raise make(RequestError, "request", "`optimize_data_file` needs pandas to keep its variables")
        options.setdefault("timeout", self.timeout_seconds)
        self._runner = Runner(stateful=self.stateful, jail=jail, **options)

    def execute_code(
        self, invocation_context: Any, code_execution_input: CodeExecutionInput
    ) -> CodeExecutionResult:
        block = code_execution_input.code, "python"
        exit_code, text = self._runner.run_blocks([block], code_execution_input.execution_id)
        # ADK takes any `stderr` for a failure, and then shows the model nothing else.
        stdout, stderr = ("", text) if exit_code else (text, "")
        return CodeExecutionResult(stdout=stdout, stderr=stderr, exit_code=exit_code)
