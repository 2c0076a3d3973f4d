"""The adapters, against the real frameworks."""

import asyncio
import json
import multiprocessing
import random
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timezone
from pathlib import Path

import pytest
from autogen_agentchat.agents import CodeExecutorAgent
from autogen_agentchat.messages import TextMessage
from autogen_core import CancellationToken
from autogen_core.code_executor import CodeBlock, CodeExecutor
from langchain_core.utils.function_calling import convert_to_openai_tool

import noexec
from noexec.hosts import aflow, langchain
from noexec.hosts.autogen import NoexecExecutor
from support import FOREVER, linux_only, python

UNLIMITED = FOREVER["limits"]


def test_no_framework_is_imported_until_it_is_used():
    source = """
import sys, noexec.hosts.aflow, noexec.hosts.autogen, noexec.hosts.langchain
print({"autogen_core", "langchain_core", "pydantic", "asyncio"} & set(sys.modules))
"""
    assert python(source) == "set()\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import math\ndef solve():\n    return math.comb(5, 2)", ("Success", "10")),
        ("So:\n```python\ndef solve():\n    print(1)\n    return 'a'\n```\nDone.", ("Success", "a")),
        ("import numpy as np\ndef solve(): pass", ("Success", "None")),
        ("def solve(): return 'import os'", ("Success", "import os")),
        ("import itertools\ndef solve(): return len([*itertools.permutations('abcd')])", ("Success", "24")),
        ("def solution(): return 1", ("Error", "Function 'solve' not found")),
        ("solve = 5", ("Error", "Function 'solve' not found")),
        ("", ("Error", "Function 'solve' not found")),
    ],
)
def test_aflow_answers(sandbox, code, expected):
    assert aflow.run_code(code, sandbox=sandbox) == expected
    assert asyncio.run(aflow.run_code_async(code, sandbox=sandbox)) == expected


@pytest.mark.parametrize(
    ("code", "start", "within"),
    [
        ("import os\ndef solve(): return os.getcwd()", "Prohibited import: os\n", "line 1"),
        ("import math, socket\nsocket.socket()", "Prohibited import: socket\n", "hint: "),
        ("x = eval('1')\nfrom subprocess import run\nrun()", "Prohibited import: subprocess\n", "line 2"),
        ("import matplotlib.pyplot as plt\nplt.show()", "Prohibited import: matplotlib", "line 1"),
        ("from sympy import pi\ndef solve(): return pi", "Prohibited import: sympy\n", "line 1"),
        ("from math import sqr", "Execution error: ", "sqrt"),
        ("__import__('os').system('ls /')", "Execution error: ", "__import__"),
        ("def solve():\n    return 1 / 0", "Execution error: ZeroDivisionError: division by zero", "line 2"),
        ("def solve():\n    total = 1\n    return totl", "Execution error: NameError", "hint: "),
        ("def solve(): return 5()", "Execution error: TypeError", "not callable"),
        ("def solve(n): return n", "Execution error: TypeError", "argument"),
        ("def solve(): exit()", "Execution error: ", "exit()"),
        ("def solve(:", "Execution error: SyntaxError", "line 1"),
        ("def solve():\n    while True: pass", "Execution error: fuel limit", "hint: "),
    ],
)
def test_aflow_errors(sandbox, code, start, within):
    status, message = aflow.run_code(code, sandbox=sandbox, limits={"fuel": 10**6})
    assert status == "Error"
    assert message.startswith(start)
    assert within in message


def test_aflow_takes_a_profile():
    status, message = aflow.run_code("import itertools\ndef solve(): pass", profile="script")
    assert (status, message.splitlines()[0]) == ("Error", "Prohibited import: itertools")


def test_aflow_tests(sandbox):
    def run(solution):
        asserts = ["assert candidate(1) == 2", "assert check(2) == 4, 'two'", "assert candidate(3) == 6"]
        return aflow.run_tests(solution, asserts, "check", sandbox=sandbox, limits={"fuel": 10**6})

    assert run("from typing import List\ndef check(n) -> List[int]:\n    return 2 * n") == "no error"
    second, third = (failure["test_fail_case"] for failure in run("def check(n): return n + 1"))
    assert second.pop("traceback")[0].startswith("AssertionError: two (line 4")
    assert second == {
        "test_case": "assert check(2) == 4, 'two'",
        "error_type": "AssertionError",
        "error_message": "two",
    }
    assert third["test_case"] == "assert candidate(3) == 6"
    for solution, cause in [
        ("def check(n): return 1 / 0", "division by zero"),
        ("def other(n): pass", "NameError"),
        ("def check(n): exit(0)", "exit()"),
        ("__import__('os').system('ls /')", "__import__"),
        ("while True: pass", "fuel"),
    ]:
        assert cause in run(solution)["exec_fail_case"]


def test_aflow_can_send_run_code_to_its_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(aflow.run_code, "def solve(): return 1").result() == ("Success", "1")


@linux_only
def test_aflow_timeout():
    with noexec.Sandbox(timeout=0.1) as sandbox:
        verdict = aflow.run_code(FOREVER["code"], sandbox=sandbox, limits=UNLIMITED)
    assert verdict == ("Error", "Execution error: Code execution timed out")


def execute(executor, *blocks, language="python"):
    blocks = [CodeBlock(code, language) for code in blocks]
    result = asyncio.run(executor.execute_code_blocks(blocks, CancellationToken()))
    return result.exit_code, result.output


@pytest.mark.filterwarnings("ignore:No approval function")
def test_autogen_agent(sandbox):
    async def main():
        async with NoexecExecutor(sandbox=sandbox) as executor:
            agent = CodeExecutorAgent("executor", code_executor=executor)

            async def reply(content):
                messages = [TextMessage(content=content, source="user")]
                return (await agent.on_messages(messages, CancellationToken())).chat_message.content

            assert await reply("Try:\n```python\nprint('hi')\n6 * 7\n```") == "hi\n42\n"
            await executor.restart()
            refusal = await reply("```sh\nls\n```")
            assert "exit code: 3" in refusal
            assert "cannot run the language 'sh'" in refusal

    asyncio.run(main())


def test_autogen_output(sandbox):
    executor = NoexecExecutor(sandbox=sandbox)
    assert execute(executor) == execute(executor, "x = 1") == (0, "")
    assert execute(executor, "print(1)", "print(2, end='')\n3", language="Py") == (0, "1\n2\n3\n")
    assert execute(executor, "print('before')\n1 / 0", "print('never')") == (
        1,
        "before\nZeroDivisionError: division by zero (line 2, column 1)\n",
    )
    assert execute(executor, "x = 1", "x")[0] == 1
    assert execute(executor, "import os\nos.getcwd()")[0] == 3
    assert execute(executor, "9 ** 9 ** 9")[0] == 4
    assert execute(executor, "10 ^ 2")[1].startswith("8\nwarning: ")


@pytest.mark.parametrize("how", ["token", "token from a thread", "token first", "stop"])
def test_autogen_cancellation(sandbox, how):
    async def main():
        executor, token = NoexecExecutor(sandbox=sandbox, limits=UNLIMITED), CancellationToken()
        if how == "token first":
            token.cancel()
        task = asyncio.create_task(
            executor.execute_code_blocks([CodeBlock(FOREVER["code"], "python")], token)
        )
        await asyncio.sleep(0.1)
        if how == "stop":
            await executor.stop()
        elif how == "token from a thread":
            threading.Timer(0.05, token.cancel).start()
        else:
            token.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    # This waits for the loop's threads, so it returns only if the run itself has stopped.
    asyncio.run(main())


def test_autogen_component_keeps_its_settings(sandbox):
    saved = NoexecExecutor(
        profile="calc", limits={"fuel": 500}, sandbox=sandbox, timeout=60, max_chars=500
    ).dump_component()
    loaded = CodeExecutor.load_component(saved.model_dump())
    assert loaded.dump_component() == saved
    assert (saved.config["timeout"], saved.config["max_chars"]) == (60, 500)
    assert ("sandbox" in saved.config) == (sandbox is not None)
    assert [execute(loaded, code)[0] for code in ("abs(-1)", "if 1: pass", "sorted(range(999))")] == [0, 3, 4]


@pytest.mark.parametrize("name", ["plain", pytest.param("confined", marks=linux_only)])
def test_autogen_components_saved_by_0_1_0_still_load(name):
    saved = json.loads((Path(__file__).parent / "samples/autogen-0.1.0.json").read_text())[name]
    loaded = CodeExecutor.load_component(saved)
    assert loaded.dump_component().config.items() >= saved["config"].items()
    assert execute(loaded, "abs(-6) * 7") == (0, "42\n")
    assert execute(loaded, "class A: pass")[0] == 3


def test_autogen_runs_full_and_keeps_what_a_program_finds(sandbox):
    now = datetime(2025, 3, 9, tzinfo=timezone.utc)
    made = NoexecExecutor(sandbox=sandbox, stdin="a", now=now, seed=7, modules={"random", "time", "sys"})
    loaded = CodeExecutor.load_component(json.loads(made.dump_component().model_dump_json()))
    code = "import random, sys, time\nprint(input(), file=sys.stderr)\nrandom.random(), int(time.time())"
    for executor in (made, loaded):
        assert execute(executor, code) == (0, f"a\n{random.Random(7).random(), int(now.timestamp())}\n")
        assert execute(executor, "import math\nmath.pi")[0] == 3


def test_adapters_pass_the_real_time_and_a_fresh_seed(sandbox):
    executor = NoexecExecutor(sandbox=sandbox)
    for show in (
        lambda value: execute(executor, f"import random, time\n{value}")[1],
        lambda value: aflow.run_code(f"import random, time\ndef solve(): return {value}", sandbox=sandbox)[1],
    ):
        assert time.time() - 1 <= float(show("time.time()")) <= time.time() + 1
        assert show("random.random()") != show("random.random()")


def test_a_bad_option_raises_when_the_adapter_is_made():
    with pytest.raises(noexec.RequestError):
        NoexecExecutor(profile="python")
    with pytest.raises(noexec.RequestError):
        langchain.calculator(limits={"time": 1})


def test_langchain_tool(sandbox):
    tool = langchain.calculator(sandbox=sandbox)
    assert tool.invoke({"expression": "sqrt(16) + 1"}) == tool.invoke("10 / 2") == "5.0"
    assert asyncio.run(tool.ainvoke({"expression": "2 ** 70"})) == str(2**70)
    assert tool.invoke("10 ^ 2").startswith("8\nwarning: ")


@pytest.mark.parametrize(
    ("code", "within"), [("1 / 0", "division by zero"), ("import os", "line 1"), ("x = 1", "no result")]
)
def test_langchain_errors_go_back_to_the_model(sandbox, code, within):
    tool = langchain.calculator(sandbox=sandbox)
    call = {"type": "tool_call", "id": "1", "name": "calculator", "args": {"expression": code}}
    for message in (tool.invoke(call), asyncio.run(tool.ainvoke(call))):
        assert message.status == "error"
        assert within in message.content


def test_langchain_schema():
    function = convert_to_openai_tool(langchain.calculator())["function"]
    assert function["name"] == "calculator"
    assert "sqrt" in function["description"]
    assert len(function["description"]) <= 1024
    assert list(function["parameters"]["properties"]) == function["parameters"]["required"] == ["expression"]


def test_async_adapters_leave_the_loop_free_and_stop_when_cancelled(sandbox):
    async def main():
        tool = langchain.calculator(sandbox=sandbox, limits=UNLIMITED)
        for call in (
            tool.ainvoke("sum(0 for _ in range(10 ** 15))"),
            aflow.run_code_async(FOREVER["code"], sandbox=sandbox, limits=UNLIMITED),
        ):
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(call, 0.2)

    asyncio.run(main())
