"""A calculator tool for LangChain and LangGraph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from .._native import check, describe
from . import _shared

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

    from .._sandbox import Sandbox
    from .._types import Limits, Response

__all__ = ["calculator"]


def calculator(*, limits: Limits | None = None, sandbox: Sandbox | None = None) -> BaseTool:
    """A tool that evaluates `expression` in `calc`. A failure goes back to the model as an error message."""
    from langchain_core.tools import StructuredTool, ToolException

    # A bad option is the host's to fix, so it raises here instead of going to the model.
    check("", limits=limits)

    def answer(response: Response) -> str:
        if not response["ok"]:
            raise ToolException("\n".join([_shared.explain(response), *_shared.warnings(response)]))
        if "text" not in response:
            raise ToolException("there is no result: end with an expression, or assign it to `result`")
        return "\n".join([response["text"], *_shared.warnings(response)])

    def calculate(expression: Annotated[str, "The Python expression to evaluate."]) -> str:
        return answer(_shared.run(sandbox, expression, profile="calc", limits=limits))

    async def calculate_async(expression: str) -> str:
        return answer(await _shared.run_async(sandbox, expression, profile="calc", limits=limits))

    return StructuredTool.from_function(
        calculate,
        calculate_async,
        name="calculator",
        description=f"Evaluates a Python expression and returns its value.\n\n{describe('calc')}",
        handle_tool_error=True,
    )
