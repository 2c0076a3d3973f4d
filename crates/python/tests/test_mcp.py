"""`noexec mcp`, through the official client."""

import asyncio

import pytest
from mcp import Client, StdioServerParameters

import noexec
from support import COMMAND, FOREVER, codes, linux_only

# The `initialize` handshake; the 2026-07-28 protocol found by `server/discover`; and that protocol assumed.
pytestmark = pytest.mark.parametrize("mode", ["legacy", "auto", "2026-07-28"])


def converse(mode, flags, conversation):
    async def main():
        server = StdioServerParameters(command=COMMAND, args=["mcp", *flags])
        async with Client(server, mode=mode, read_timeout_seconds=60) as client:
            assert (client.session.protocol_version == "2026-07-28") == (mode != "legacy")
            await conversation(client)

    asyncio.run(main())


@pytest.mark.parametrize("confine", [[], pytest.param(["--confine"], marks=linux_only)], ids=str)
def test_tools(mode, confine):
    async def conversation(client):
        assert {tool.name for tool in (await client.list_tools()).tools} == {"evaluate", "check"}

        request = {"code": "n * 7", "inputs": {"n": 6}}
        answer = await client.call_tool("evaluate", request)
        assert not answer.is_error
        assert {**answer.structured_content, "id": None} == noexec.run(**request, profile="calc")
        assert "42" in answer.content[0].text

        for tool in ("evaluate", "check"):
            refusal = await client.call_tool(tool, {"code": "import os"})
            assert refusal.is_error
            assert codes(refusal.structured_content["error"]["diagnostics"]) == ["import"]
        assert not (await client.call_tool("check", {"code": "1 / 0"})).is_error

    converse(mode, ["--profile", "calc", *confine], conversation)


def test_the_model_cannot_widen_the_profile_or_the_limits(mode):
    async def conversation(client):
        for arguments in (
            {"code": "abs(1)"},
            {"code": "abs(1)", "profile": "script"},
            {"code": "'a' * 999"},
            {"code": "'a' * 999", "limits": {"output": 10**6}},
        ):
            assert (await client.call_tool("evaluate", arguments)).is_error
        assert not (await client.call_tool("evaluate", {"code": "'a' * 9"})).is_error

    converse(mode, ["--output", "100"], conversation)


def test_a_long_evaluation_blocks_no_other(mode):
    async def conversation(client):
        endless = asyncio.create_task(client.call_tool("evaluate", {"code": FOREVER["code"]}))
        await asyncio.sleep(0.2)
        assert (await client.call_tool("evaluate", {"code": "1 + 1"})).structured_content["value"] == 2
        assert not endless.done()
        endless.cancel()

    converse(mode, ["--profile", "script", "--fuel", str(FOREVER["limits"]["fuel"])], conversation)
