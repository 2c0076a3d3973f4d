"""A calculator tool for LangChain and LangGraph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from .._native import Tool
from . import _shared

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

    from .._sandbox import Sandbox
    from .._types import Limits, Response

__all__ = ["calculator"]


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
        return answer(_shared.run(sandbox, expression, **options))

    async def calculate_async(expression: str) -> str:
        return answer(await _shared.run_async(sandbox, expression, **options))

    return StructuredTool.from_function(
        calculate,
        calculate_async,
        name="calculator",
        description=Tool.description("calc"),
        handle_tool_error=True,
    )
