"""A calculator and a Python tool for LangChain and LangGraph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from .._native import Tool
from . import _shared
from ._runner import Runner, Shown

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool
    from typing_extensions import Unpack

    from .._sandbox import Sandbox
    from .._types import Limits, Response
    from ._runner import RunnerOptions

__all__ = ["calculator", "python_tool"]


def calculator(
    *,
    limits: Limits | None = None,
    sandbox: Sandbox | None = None,
    timeout: float | None = None,
    max_chars: int = Tool.DEFAULT_MAX_CHARS,
) -> BaseTool:
    """A tool that evaluates `expression` in `calc`. A failure goes back to the model as an error message."""
    from langchain_core.tools import StructuredTool, ToolException

    options = _shared.tool_options(max_chars, profile="calc", limits=limits, timeout=timeout)

    def answer(response: Response) -> str:
        text = _shared.cut(_shared.transcript(response, Tool.NOTHING_TO_SHOW).removesuffix("\n"), max_chars)
        if "text" not in response:
            raise ToolException(text)
        return text

    def calculate(expression: Annotated[str, "The Python expression to evaluate."]) -> str:
        return answer(_shared.run(sandbox, expression, None, **options))

    async def calculate_async(expression: str) -> str:
        return answer(await _shared.run_async(sandbox, expression, **options))

    return StructuredTool.from_function(
        calculate,
        calculate_async,
        name="calculator",
        description=Tool.description("calc"),
        handle_tool_error=True,
    )


def python_tool(**options: Unpack[RunnerOptions]) -> BaseTool:
    """A tool that runs `code`, and keeps its variables for each `thread_id` of the run's configuration."""
    from langchain_core.runnables import ensure_config
    from langchain_core.tools import StructuredTool, ToolException

    runner = Runner(stateful=True, **options)

    def thread() -> str | None:
        found = ensure_config().get("configurable", {}).get("thread_id")
        return None if found is None else str(found)

    def answer(shown: Shown) -> str:
        if shown.exit_code:
            raise ToolException(shown.text.removesuffix("\n"))
        return shown.text.removesuffix("\n") or Tool.NOTHING_TO_SHOW_IN_SESSION

    def run(code: Annotated[str, "The Python code to run."]) -> str:
        return answer(runner.run_blocks([(code, "python")], thread()))

    async def run_async(code: str) -> str:
        return answer(await runner.run_blocks_async([(code, "python")], thread()))

    description = Tool.description(runner.options["profile"], True)
    if functions := options.get("functions"):
        description += f" These functions are defined: {', '.join(functions)}."
    return StructuredTool.from_function(
        run, run_async, name="python", description=_shared.cut(description, 1024), handle_tool_error=True
    )
