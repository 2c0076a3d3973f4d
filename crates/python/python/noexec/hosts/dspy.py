"""A code interpreter for DSPy."""

from __future__ import annotations

import asyncio
import contextvars
import inspect
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any

from dspy.primitives.code_interpreter import CodeExecutionError, CodeInterpreterError, FinalOutput

from .._errors import Error
from .._host import Finish
from .._native import Tool
from . import _shared
from ._runner import Runner

if TYPE_CHECKING:
    from collections.abc import Callable

    from typing_extensions import Unpack

    from ._runner import RunnerOptions

__all__ = ["NoexecInterpreter"]


class NoexecInterpreter:
    """Pass the class, or its `factory(…)`, as `interpreter_factory=`."""

    # DSPy puts this in its prompt.
    execution_instructions = Tool.description("full", True)

    def __init__(
        self, tools: dict[str, Callable[..., Any]] | None = None, **options: Unpack[RunnerOptions]
    ) -> None:
        # DSPy changes both of these between executions.
        self.tools = dict(tools or {})
        self.output_fields: list[dict[str, Any]] | None = None
        self._runner = Runner(stateful=True, **options)
        self._has_ended = False

    @classmethod
    def factory(cls, **options: Unpack[RunnerOptions]) -> Callable[[], NoexecInterpreter]:
        """Makes interpreters with these options."""
        make = partial(cls, **options)
        vars(make)["execution_instructions"] = Tool.description(make()._runner.options["profile"], True)
        return make

    def start(self) -> None:
        if self._has_ended:
            raise CodeInterpreterError("the interpreter has been shut down")

    def execute(self, code: str, variables: dict[str, Any] | None = None) -> FinalOutput | str | None:
        self.start()
        if any(name.startswith("__dspy") for name in variables or ()):
            # DSPy logs this, and goes on without sub-agents.
            raise CodeExecutionError("noexec cannot import dspy")
        submitted = []

        def submit(*args: object, **kwargs: object) -> None:
            submitted.append(self._fields(args, kwargs))
            raise Finish

        # DSPy's bridge to its own package is offered as dunders, and could not be used from here.
        tools = {name: partial(_call, tool) for name, tool in self.tools.items() if not name.startswith("__")}
        try:
            response, _ = self._runner.respond(code, inputs=variables, functions={**tools, "SUBMIT": submit})
        except Error as error:
            raise CodeInterpreterError(str(error)) from error
        text = _shared.cut(_shared.transcript(response), self._runner.max_chars).removesuffix("\n")
        if response["ok"]:
            return FinalOutput(submitted[0]) if submitted else None if text in ("", "None") else text
        kind, code = response["error"]["kind"], response["error"]["diagnostics"][0]["code"]
        if kind == "request" or code == "worker":
            # As the protocol asks, lost state is the end of it.
            self._has_ended = code == "worker"
            raise CodeInterpreterError(text)
        raise (
            SyntaxError(text.removeprefix("SyntaxError: ")) if kind == "syntax" else CodeExecutionError(text)
        )

    def shutdown(self) -> None:
        self._has_ended = True
        self._runner.reset()

    def _fields(self, args: tuple[object, ...], kwargs: dict[str, object]) -> dict[str, object]:
        names = ["output"] if self.output_fields is None else [field["name"] for field in self.output_fields]
        fields = {**dict(zip(names, args, strict=False)), **kwargs}
        if fields.keys() != set(names) or len(args) + len(kwargs) != len(names):
            raise TypeError(f"write SUBMIT({', '.join(names)})")
        return fields


def _call(tool: Callable[..., Any], /, *args: object, **kwargs: object) -> object:
    result = tool(*args, **kwargs)
    if not inspect.iscoroutine(result):
        return result
    # DSPy calls `execute` on its event loop's own thread, so that loop cannot await anything meanwhile.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(contextvars.copy_context().run, asyncio.run, result).result()
