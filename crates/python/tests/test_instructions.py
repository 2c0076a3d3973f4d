"""Follows the instructions of docs/guides/frameworks.md that are not Python."""

import asyncio
import importlib.metadata
import json
import os
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace
from typing import TypeVar
from unittest import mock

import pytest
from mcp import Client, StdioServerParameters

from support import ROOT, needs_jail

PAGE = (ROOT / "docs/guides/frameworks.md").read_text("utf-8")
WITH_THIS_PYTHON = {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}


def block(language, containing):
    (found,) = (
        text for text in re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL) if containing in text
    )
    return found


def test_astrbot_accepts_the_configuration():
    path = importlib.metadata.distribution("astrbot").locate_file("astrbot/core/agent/mcp_client.py")
    absent = "httpx tenacity astrbot astrbot.core.agent.run_context astrbot.core.utils.log_pipe agent"
    stubs = {name: mock.MagicMock() for name in absent.split()}
    stubs["agent.run_context"] = SimpleNamespace(TContext=TypeVar("TContext"))
    stubs["agent.tool"] = SimpleNamespace(FunctionTool=SimpleNamespace)
    with mock.patch.dict(sys.modules, stubs):
        validate = runpy.run_path(str(path), run_name="agent.mcp_client")["validate_mcp_stdio_config"]
    validate(json.loads(block("json", "mcpServers")))
    with pytest.raises(ValueError, match="`noexec` is not allowed"):
        validate({"command": "noexec", "args": ["mcp"]})


@pytest.mark.parametrize("flags", [[], ["--confine"]] if sys.platform == "linux" else [[]], ids=str)
def test_the_configuration_starts_a_server(flags):
    server = json.loads(block("json", "mcpServers"))["mcpServers"]["noexec"]
    server["args"] += flags

    async def main():
        async with Client(StdioServerParameters(**server, env=WITH_THIS_PYTHON), mode="legacy") as client:
            return await client.call_tool("evaluate", {"code": "print(6 * 7)"})

    assert asyncio.run(main()).content[0].text == "42"


def test_the_check_of_aflow_finds_each_copy_that_is_left(tmp_path):
    def check():
        done = subprocess.run(
            block("sh", "def run_code"), shell=True, cwd=tmp_path, capture_output=True, text=True
        )
        return sorted(done.stdout.split())

    left = re.findall(r"^\| `((?:scripts|workspace)/\S+)`", PAGE, re.MULTILINE)
    assert len(left) == 3
    for name in left:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("def run_code(code):\n    exec(code)\n")
    while left:
        assert check() == sorted(left)
        (tmp_path / left.pop()).write_text("from noexec.hosts.aflow import run_code\n")
    assert check() == []


@needs_jail
def test_the_jails_entry_starts_a_server(tmp_path):
    (entry,) = re.findall(r"```json\n(.*?)```", (ROOT / "docs/guides/jail.md").read_text("utf-8"), re.DOTALL)

    async def main():
        server = StdioServerParameters(**json.loads(entry), env=WITH_THIS_PYTHON, cwd=tmp_path)
        async with Client(server) as client:
            await client.call_tool("run_python", {"code": "open('note', 'w').write('hi')"})

    asyncio.run(main())
    assert (tmp_path / "noexec-workspace/note").read_text() == "hi"
