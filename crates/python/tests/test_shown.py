"""What a model is shown. Each adapter and the MCP server must show the same."""

import asyncio
import re

import pytest
from autogen_core import CancellationToken
from autogen_core.code_executor import CodeBlock
from mcp import Client, StdioServerParameters

import noexec
from noexec.hosts import aflow, langchain
from noexec.hosts.autogen import NoexecExecutor
from support import COMMAND, FOREVER

CALC = [
    ("result = [1, 2, 3]\nsum(result)", "6"),
    ("result = 5", "5"),
    ("result = 5\n{}.get(1)", "5"),
    ("result = 5\n''", ""),
    ("result = 2 ** 20000\nresult % 10", "6"),
    ("'None'", "None"),
]
SCRIPT = [
    ("result = 5\nprint(result)", "5"),
    ("print('a')\nresult = 5", "a"),
    ("print('a', end='')\nresult = 5\nresult + 1", "a\n6"),
    ("result = [2, 1]\nresult.sort()", "[1, 2]"),
    ("print('a')\n1 / 0", "a\nZeroDivisionError: division by zero (line 2, column 1)"),
]


def through_autogen(*blocks, **options):
    blocks = [CodeBlock(code, "python") for code in blocks]
    return asyncio.run(NoexecExecutor(**options).execute_code_blocks(blocks, CancellationToken())).output


def through_mcp(sources, *flags):
    async def main():
        async with Client(
            StdioServerParameters(command=COMMAND, args=["mcp", "--profile=script", *flags])
        ) as client:
            return [(await client.call_tool("evaluate", {"code": code})).content[0].text for code in sources]

    return asyncio.run(main())


def test_printed_text_then_the_final_expression_and_result_only_with_neither(sandbox):
    for code, shown in CALC:
        assert langchain.calculator(sandbox=sandbox).invoke(code) == shown
    for code, shown in CALC + SCRIPT:
        assert through_autogen(code, sandbox=sandbox) == f"{shown}\n"
    assert through_mcp([code for code, _ in CALC + SCRIPT]) == [shown for _, shown in CALC + SCRIPT]


def test_none_is_not_shown():
    assert through_autogen("None") == ""
    for shown in (langchain.calculator().invoke("None"), *through_mcp(["None"])):
        assert shown.startswith("There is no result")


@pytest.mark.parametrize("size", [None, 100, 50_000])
def test_long_text_keeps_its_start_and_its_end(sandbox, size):
    long, options = "'<' + 'é' * 10 ** 6 + '>'", {"sandbox": sandbox} | ({"max_chars": size} if size else {})
    flags = [f"--max-chars={size}"] if size else []
    for shown in (
        through_autogen(f"print({long})", **options).removesuffix("\n"),
        langchain.calculator(**options).invoke(long),
        aflow.run_code(f"def solve(): return {long}", **options)[1],
        asyncio.run(aflow.run_code_async(f"def solve(): return {long}", **options))[1],
        *through_mcp([long, f"print({long})"], *flags),
    ):
        start, count, end = re.fullmatch(
            r"(<é+)\n\[\.\.\. (\d+) characters cut \.\.\.\]\n(é+>)", shown
        ).groups()
        assert len(start) + int(count) + len(end) == 10**6 + 2
        assert 0 <= (size or 20_000) - len(shown) < 5


def test_the_size_is_for_all_blocks_together_and_an_error_survives():
    shown = through_autogen(*["print('x' * 15_000)"] * 5, "print('x' * 10 ** 6)\n1 / 0")
    assert len(shown) <= 20_000
    assert shown.endswith("ZeroDivisionError: division by zero (line 2, column 1)\n")


@pytest.mark.parametrize("options", [{"max_chars": 99}, {"max_chars": None}, {"timeout": 0}])
def test_a_bad_size_or_timeout_raises(options):
    for make in (NoexecExecutor, langchain.calculator):
        with pytest.raises(noexec.RequestError, match=next(iter(options))):
            make(**options)


def test_timeout(sandbox):
    endless, unlimited = "sum(0 for _ in range(10 ** 15))", FOREVER["limits"]
    options = {"sandbox": sandbox, "limits": unlimited, "timeout": 0.05}
    for shown in (
        through_autogen(endless, **options),
        langchain.calculator(**options).invoke(endless),
        aflow.run_code(f"def solve(): return {endless}", **options)[1],
        *through_mcp([endless], "--timeout=0.05", f"--fuel={unlimited['fuel']}"),
    ):
        assert "timed out" in shown
