"""A Python executor for smolagents' `CodeAgent`."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from smolagents.agent_types import AgentText
from smolagents.local_python_executor import CodeOutput, InterpreterError, PythonExecutor

from .._errors import Error, from_fields
from .._host import Finish
from .._native import Tool, literal_eval
from . import _shared
from ._runner import Runner

if TYPE_CHECKING:
    from collections.abc import Callable

    from typing_extensions import Unpack

    from .._types import Response
    from ._runner import RunnerOptions

__all__ = ["NoexecExecutor"]

_LITERAL_TYPES = ("NoneType", "bool", "int", "float", "complex", "bytes", "list", "tuple", "set", "dict")


class NoexecExecutor(PythonExecutor):  # type: ignore[misc]
    """Pass it as `CodeAgent(executor=…)`. Tools and variables exchange plain data with the code."""

    def __init__(self, **options: Unpack[RunnerOptions]) -> None:
        self._runner = Runner(stateful=True, **options)
        self._tools: dict[str, Callable[..., object]] = {"final_answer": lambda answer: answer}
        # After an error, the agent reads from here what had been printed.
        self.state = {"_print_outputs": ""}

    @property
    def authorized_imports(self) -> list[str]:
        """For the agent's attribute of that name, which its prompt lists."""
        options = self._runner.options
        if options["profile"] != "full":
            return sorted({"math", *(options.get("modules") or ())})
        modules = options.get("modules")
        return sorted(Tool.MODULES.split(", ") if modules is None else modules)

    def send_tools(self, tools: dict[str, Any]) -> None:
        self._tools = {"final_answer": lambda answer: answer, **tools}

    def send_variables(self, variables: dict[str, Any]) -> None:
        """Raises a `noexec.RequestError` for one that is not plain data, such as an image."""
        response, _ = self._runner.respond(
            "", inputs={name: _plain(value) for name, value in variables.items()}
        )
        if not response["ok"]:
            raise from_fields(response["error"])

    def __call__(self, code_action: str) -> CodeOutput:
        answers = []

        def final_answer(*args: object, **kwargs: object) -> None:
            # The tool's result stays here, so it may be of any type.
            answers.append(self._tools["final_answer"](*args, **kwargs))
            raise Finish

        self.state["_print_outputs"] = ""
        functions = {name: _returning_plain(tool) for name, tool in self._tools.items()}
        response, _ = self._runner.respond(code_action, functions={**functions, "final_answer": final_answer})
        logs = _shared.cut(_shared.logs(response), self._runner.max_chars)
        self.state["_print_outputs"] = logs
        if not response["ok"]:
            raise InterpreterError(_shared.cut(_shared.explain(response), self._runner.max_chars))
        return CodeOutput(answers[0] if answers else _output(response), logs, bool(answers))

    def cleanup(self) -> None:
        self._runner.reset()


def _plain(value: object) -> object:
    return str(value.to_string()) if isinstance(value, AgentText) else value


def _returning_plain(tool: Callable[..., object]) -> Callable[..., object]:
    return lambda *args, **kwargs: _plain(tool(*args, **kwargs))


def _output(response: Response) -> object:
    """The agent only shows it, so text stands in for what is no literal."""
    if response.get("type") in _LITERAL_TYPES:
        with suppress(Error):
            return literal_eval(response["repr"])
    return response.get("text")
