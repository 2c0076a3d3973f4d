"""Each adapter on its real framework. A scripted model takes several steps, fails in one, and corrects it."""

import asyncio
import json

import pytest

import noexec
from support import needs_jail

STEPS = ["prices = [3, 4]\nprint('kept')", "print('partly')\nsum(prices) / 0", "sum(prices) * 6"]


def check(observations):
    kept, failed, corrected = observations
    assert "kept" in kept and "42" in corrected
    assert "partly" in failed and "ZeroDivisionError: division by zero (line 2" in failed


def fenced(code, language="python"):
    return f"```{language}\n{code}\n```"


def test_smolagents(sandbox):
    from smolagents import ChatMessage, CodeAgent, Model, tool

    from noexec.hosts.smolagents import NoexecExecutor

    @tool
    def scale(number: int) -> int:
        """Scales a number.

        Args:
            number: What to scale.
        """
        return 10 * number

    last = "try:\n    final_answer((scale(number=prices[0]), factor))\nexcept Exception:\n    print('caught')"
    replies = iter([*STEPS, last])

    class Scripted(Model):
        def generate(self, messages, **_):
            return ChatMessage(role="assistant", content=f"<code>{next(replies)}</code>")

    executor = NoexecExecutor(sandbox=sandbox)
    with CodeAgent(tools=[scale], model=Scripted(), executor=executor, verbosity_level=-1) as agent:
        agent.authorized_imports = executor.authorized_imports
        assert agent.run("Add them.", additional_args={"factor": 2}) == (30, 2)
        assert "'fractions'" in agent.system_prompt and "'queue'" not in agent.system_prompt
        check([f"{step.observations}{step.error}" for step in agent.memory.steps[1:4]])
        assert [executor(code).output for code in ("{1: (2,)}", "'a'", "x = 1", "map")] == [
            {1: (2,)},
            "a",
            None,
            "<class 'map'>",
        ]
    with pytest.raises(noexec.RequestError, match="picture"):
        executor.send_variables({"picture": object()})


def test_dspy(sandbox):
    import dspy
    from dspy.primitives.code_interpreter import CodeInterpreterError
    from dspy.utils import DummyLM

    from noexec.hosts.dspy import NoexecInterpreter

    async def scale(number: int) -> int:
        """Scales a number."""
        return 10 * number

    steps = [*STEPS, "SUBMIT(1, 2)", "1 +", "SUBMIT(answer=scale(prices[0]) + len(question))"]
    module = dspy.RLM(
        "question -> answer: int",
        tools=[scale],
        interpreter_factory=NoexecInterpreter.factory(sandbox=sandbox),
    )
    for call in (module, lambda **inputs: asyncio.run(module.acall(**inputs))):
        with dspy.context(lm=DummyLM([{"plan": "Go on.", "code": code} for code in steps])):
            prediction = call(question="abc")
        outputs = [step["output"] for step in prediction.trajectory]
        check(outputs[:3])
        assert prediction.answer == 33 and "SUBMIT(answer)" in outputs[3] and "invalid syntax" in outputs[4]
    interpreter = NoexecInterpreter()
    interpreter.shutdown()
    with pytest.raises(CodeInterpreterError):
        interpreter.execute("1")


def adk_outputs(executor, conversations):
    from google.adk.agents import LlmAgent
    from google.adk.models import BaseLlm, LlmResponse
    from google.adk.runners import InMemoryRunner
    from google.genai import types

    replies = iter([reply for steps in conversations for reply in [*map(fenced, steps), "Done."]])

    class Scripted(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            yield LlmResponse(content=types.Content(role="model", parts=[types.Part(text=next(replies))]))

    async def main():
        runner = InMemoryRunner(
            LlmAgent(name="agent", model=Scripted(model="scripted"), code_executor=executor)
        )
        message = types.Content(role="user", parts=[types.Part(text="Add them.")])
        for _ in conversations:
            session = await runner.session_service.create_session(app_name=runner.app_name, user_id="u")
            async for event in runner.run_async(user_id="u", session_id=session.id, new_message=message):
                parts.extend(event.content.parts if event.content else [])

    parts = []
    asyncio.run(main())
    return [part.code_execution_result.output for part in parts if part.code_execution_result]


def test_adk(sandbox):
    from noexec.hosts.adk import NoexecExecutor

    outputs = adk_outputs(NoexecExecutor(stateful=True, sandbox=sandbox, timeout=30), [STEPS, ["prices"]])
    check(outputs[:3])
    assert "NameError" in outputs[3]


def ag2_outputs(environment, steps):
    from ag2 import Agent
    from ag2.events import ToolCallEvent, ToolResultEvent
    from ag2.stream import MemoryStream
    from ag2.testing import TestConfig
    from ag2.tools import SandboxCodeTool

    async def main():
        calls = [
            ToolCallEvent(name="run_code", arguments=json.dumps({"code": code, "language": language}))
            for code, language in steps
        ]
        agent, stream = (
            Agent("agent", config=TestConfig(*calls, "Done."), tools=[SandboxCodeTool(environment)]),
            MemoryStream(),
        )
        await agent.ask("Add them.", stream=stream)
        return [
            event.result.parts[0].content
            for event in await stream.history.get_events()
            if isinstance(event, ToolResultEvent)
        ]

    return asyncio.run(main())


def test_ag2(sandbox):
    from noexec.hosts.ag2 import NoexecEnvironment

    environment = NoexecEnvironment(stateful=True, sandbox=sandbox)
    check(ag2_outputs(environment, [(code, "python") for code in STEPS]))
    assert "NameError" in ag2_outputs(environment, [("prices", "python")])[0]


def classic_outputs(executor, blocks):
    from autogen import ConversableAgent, UserProxyAgent

    replies, model = (
        iter([*blocks, None]),
        ConversableAgent("model", llm_config=False, human_input_mode="NEVER"),
    )
    model.register_reply([ConversableAgent], lambda *_, **__: (True, next(replies)))
    proxy = UserProxyAgent("proxy", human_input_mode="NEVER", code_execution_config={"executor": executor})
    return [
        message["content"]
        for message in proxy.initiate_chat(model, message="Add them.", silent=True).chat_history[2::2]
    ]


def test_classic_autogen(sandbox):
    from noexec.hosts.autogen_classic import NoexecExecutor

    executor = NoexecExecutor(stateful=True, sandbox=sandbox)
    outputs = classic_outputs(executor, [*map(fenced, STEPS), fenced("ls", "sh")])
    check(outputs[:3])
    assert [output.split()[1] for output in outputs] == ["0", "1", "0", "3"]
    executor.restart()
    assert "NameError" in classic_outputs(executor, [fenced("prices")])[0]


def autogen_outputs(executor, blocks):
    from autogen_agentchat.agents import CodeExecutorAgent

    async def main():
        agent = CodeExecutorAgent("executor", code_executor=executor)
        return [(await agent.run(task=block)).messages[-1].content for block in blocks]

    return asyncio.run(main())


@pytest.mark.filterwarnings("ignore:No approval function")
def test_autogen_with_state(sandbox):
    from noexec.hosts.autogen import NoexecExecutor

    executor = NoexecExecutor.load_component(NoexecExecutor(stateful=True, sandbox=sandbox).dump_component())
    check(autogen_outputs(executor, map(fenced, STEPS)))
    asyncio.run(executor.restart())
    assert "NameError" in autogen_outputs(executor, [fenced("prices")])[0]


def test_langgraph(sandbox):
    from langchain_core.messages import AIMessage
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    from noexec.hosts.langchain import python_tool

    def outputs(thread, steps):
        calls = iter([*([{"name": "python", "args": {"code": code}, "id": code}] for code in steps), []])
        graph = StateGraph(MessagesState).add_node("tools", ToolNode([tool]))
        graph.add_node("model", lambda _: {"messages": [AIMessage("", tool_calls=next(calls))]})
        graph.add_edge(START, "model").add_edge("tools", "model").add_conditional_edges(
            "model", tools_condition
        )
        state = asyncio.run(
            graph.compile().ainvoke({"messages": []}, {"configurable": {"thread_id": thread}})
        )
        return [message.content for message in state["messages"][1::2]]

    async def double(number):
        return 2 * number

    tool = python_tool(sandbox=sandbox, functions={"double": double})
    check(outputs("a", STEPS))
    assert "NameError" in outputs("b", ["prices"])[0] and outputs("a", ["double(prices[0])"]) == ["6"]
    assert len(tool.description) <= 1024


def test_calls_at_once_take_turns_and_a_dropped_conversation_is_told():
    from noexec.hosts.langchain import python_tool

    tool, first = python_tool(), {"configurable": {"thread_id": "first"}}
    tool.invoke({"code": "n = 0"}, first)
    tool.batch([{"code": "for _ in range(50_000): n += 1"}] * 4, first)
    assert tool.invoke({"code": "n"}, first) == "200000"
    for thread in range(64):
        tool.invoke({"code": "1"}, {"configurable": {"thread_id": thread}})
    assert "were dropped" in tool.invoke({"code": "n"}, first)


NEVER_JAILED = [
    "import numpy\nnumpy.ones(",
    "import numpy\nprint(numpy.ones.__globals__)",
    "1 / 0",
    "'a' * 10**10",
    "open('ran', 'w')",
]
ROUTED = [
    "x = 1",
    "import numpy\nopen('f', 'w').write('text')\nnumpy.ones(2).sum()",
    "import sympy\nx + sympy.pi",
    *NEVER_JAILED,
]


@needs_jail
@pytest.mark.filterwarnings("ignore:No approval function")
@pytest.mark.parametrize("host", ["autogen", "autogen_classic", "ag2", "adk"])
def test_only_what_needs_a_module_or_a_shell_goes_to_the_jail(host):
    with noexec.Jail() as jail:
        module, options = getattr(noexec.hosts, host), {"jail": jail, "stateful": True}
        blocks = [*map(fenced, ROUTED), fenced("cat f", "sh")]
        if host == "ag2":
            steps = [*((code, "python") for code in ROUTED), ("cat f", "bash")]
            outputs = ag2_outputs(module.NoexecEnvironment(**options), steps)
        elif host == "adk":
            outputs = adk_outputs(module.NoexecExecutor(**options, error_retry_attempts=99), [ROUTED])
        else:
            outputs = (autogen_outputs if host == "autogen" else classic_outputs)(
                module.NoexecExecutor(**options), blocks
            )
        places = [
            "jail" if "ran in the jail" in output else "evaluator" if "ran in the evaluator" in output else ""
            for output in outputs
        ]
        assert places == [
            "evaluator",
            "jail",
            "jail",
            *["evaluator"] * len(NEVER_JAILED),
            *["jail"] * (host != "adk"),
        ]
        assert "2.0" in outputs[1] and "none of the evaluator's variables" in outputs[1]
        assert "NameError" in outputs[2] and "x + sympy.pi" in outputs[2] and "script.py" not in outputs[2]
        assert [entry["name"] for entry in jail.list_files()] == ["f"] and (
            host == "adk" or "text" in outputs[-1]
        )


@needs_jail
def test_aflow_and_a_stored_executor_use_the_jail(tmp_path):
    from noexec.hosts.aflow import run_code, run_code_async
    from noexec.hosts.autogen import NoexecExecutor

    code = "Here:\n" + fenced("import sympy\ndef solve():\n    print('working')\n    return sympy.sqrt(8)")
    with noexec.Jail(tmp_path, timeout=20) as jail:
        assert (
            run_code(code, jail=jail)
            == asyncio.run(run_code_async(code, jail=jail))
            == ("Success", "2*sqrt(2)")
        )
        assert "in the jail" in run_code("import sympy\nsympy.nope", jail=jail)[1]
        assert run_code(code)[1].startswith("Prohibited import: sympy")
        loaded = NoexecExecutor.load_component(NoexecExecutor(jail=jail).dump_component())
        assert loaded.dump_component().config["jail"]["workspace"] == str(tmp_path)
