"""`run_text`, alone and inside MetaGPT's own `RunCode`."""

import asyncio
import importlib.metadata
import os
import runpy
import sys
from types import SimpleNamespace
from unittest import mock

import pydantic
import pytest

import noexec

STATEMENT = "only literal or arithmetic assignments to 'result' are supported"
EXPRESSION = "unsupported expression"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("result = 1 + 1", ("2", "")),
        ("result = 'helloworld'", ("helloworld", "")),
        ("result = 0 or 5", ("5", "")),
        ("result = None", ("None", "")),
        ("result = 1\nresult = [2, '3']", ("[2, '3']", "")),
        ("result = 1 / 0", ("", "division by zero")),
        ("", ("", "")),
        (" \n\t\n", ("", "")),
        ("# only\n# comments", ("", "")),
    ],
)
def test_answers(code, expected):
    assert noexec.run_text(code) == expected


@pytest.mark.parametrize(
    ("code", "start"),
    [
        ("import os", STATEMENT),
        ("import numpy\nresult = numpy.pi", STATEMENT),
        ("x = 1", STATEMENT),
        ("x = f()", STATEMENT),
        ("1 + 1", STATEMENT),
        ("print(1)", STATEMENT),
        ("pass", STATEMENT),
        ("result += 1", STATEMENT),
        ("result: int = 1", STATEMENT),
        ("result = x = 1", STATEMENT),
        ("result, x = 1, 2", STATEMENT),
        ("result.x = 1", STATEMENT),
        ("__x__ = 1", STATEMENT),
        ("result = 1\ndef f(): pass", STATEMENT),
        ("@f\nclass A: pass", STATEMENT),
        ("result = __import__('os').getcwd()", EXPRESSION),
        ("result = ().__class__.__mro__", EXPRESSION),
        ("result = x", EXPRESSION),
        ("result = [1][0]", EXPRESSION),
        ("result = f'{1}'", EXPRESSION),
        ("result = (", "SyntaxError: "),
        ("result = '\0'", "SyntaxError: "),
        ("result = '\ud800'", "SyntaxError: the source holds a lone surrogate"),
        ("result = 10 ** 5000", "Exceeds the limit (4300 digits)"),
        ("result = 'a' * 10 ** 8", "memory limit exceeded"),
        pytest.param("#" * 2_000_000, "source limit exceeded", id="long"),
    ],
)
def test_refusals(code, start):
    text, message = noexec.run_text(code)
    assert text == ""
    assert message.startswith(start)


class Action(pydantic.BaseModel):
    async def _aask(self, prompt):
        return prompt


class Context(pydantic.BaseModel):
    mode: str = "text"
    code: str = ""
    code_filename: str = ""
    test_code: str = ""
    test_filename: str = ""
    command: list[str] = []


@pytest.fixture
def run_code_class():
    """The class from metagpt's own file. What it imports needs an LLM and much else, so is stubbed."""
    path = importlib.metadata.distribution("metagpt").locate_file("metagpt/actions/run_code.py")
    stubs = {
        "metagpt.actions.action": SimpleNamespace(Action=Action),
        "metagpt.logs": mock.Mock(),
        "metagpt.schema": SimpleNamespace(RunCodeContext=Context, RunCodeResult=SimpleNamespace),
        "metagpt.utils.exceptions": SimpleNamespace(handle_exception=lambda **_: lambda function: function),
    }
    with mock.patch.dict(sys.modules, stubs), mock.patch.dict(os.environ):
        yield runpy.run_path(str(path))["RunCode"]


def run(cls, code):
    return asyncio.run(cls(i_context=Context(code=code)).run())


SETS_A_VARIABLE = "import os\nos.environ['NOEXEC_SENTINEL'] = '1'\nresult = 'set'"


def test_metagpt_as_it_ships_fails_on_an_int_and_changes_its_host(run_code_class):
    with pytest.raises(TypeError, match="not subscriptable"):
        run(run_code_class, "result = 1 + 1")
    run(run_code_class, SETS_A_VARIABLE)
    assert os.environ["NOEXEC_SENTINEL"] == "1"


def test_metagpt_with_run_text_swapped(run_code_class):
    async def run_text(cls, code):
        return noexec.run_text(code)

    run_code_class.run_text = classmethod(run_text)
    result = run(run_code_class, "result = 1 + 1")
    assert (result.stdout, result.stderr) == ("2", "")
    result = run(run_code_class, SETS_A_VARIABLE)
    assert result.stderr.startswith(STATEMENT)
    assert "NOEXEC_SENTINEL" not in os.environ
