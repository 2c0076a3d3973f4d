"""`Session`, in process and in a Sandbox."""

import asyncio
import os
import signal
import threading

import pytest

import noexec
from support import children, codes, linux_only, status, wait_until

ENDLESS = {"limits": {"fuel": 2**62}}


@pytest.fixture
def start(sandbox):
    return lambda **options: noexec.Session(sandbox=sandbox, **{"profile": "full", **options})


def test_it_keeps_everything_until_it_is_reset(start):
    with start(inputs={"xs": [1]}) as session:
        assert session.evaluate("import math\nclass A:\n    n = 4\nxs.append(2)\nresult = 1") is None
        assert session.evaluate("math.sqrt(A.n) + y, xs", {"y": 1}) == (3.0, [1, 2])
        assert (
            session.run("print(input(), y)", stdin="a", id=3).items() >= {"stdout": "a 1\n", "id": 3}.items()
        )
        assert session.evaluate("import time\ntime.time()", now="1970-01-01T00:01:00+00:00") // 1 == 60
        session.reset()
        assert session.evaluate("xs") == [1]
        assert session.run("A")["error"]["type"] == "NameError"
    assert "closed" in session.run("1")["error"]["message"]


def test_strict_is_the_default(sandbox):
    assert noexec.Session(sandbox=sandbox).run("x = 1")["error"]["kind"] == "rejected"
    with pytest.raises(noexec.RequestError):
        noexec.Session(sandbox=sandbox, profile="calc", modules=["os"])


def test_a_traceback_points_into_the_defining_cell(start):
    session = start()
    session.run("\ndef f():\n    1 / 0")
    with pytest.raises(noexec.EvaluationError) as failure:
        session.evaluate("f()")
    assert [(each["cell"], each["line"]) for each in failure.value.diagnostics] == [(1, 3), (2, 1)]
    assert "(cell 1, line 3, column 5)" in str(failure.value)


def test_it_is_usable_after_anything(start):
    def interrupt():
        raise KeyboardInterrupt

    cancel = noexec.Cancel()
    functions = {"soon": lambda: threading.Timer(0.05, cancel.cancel).start(), "interrupt": interrupt}
    functions["ctrl_c"] = lambda: threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    session = start(functions=functions, limits={"fuel": 2**62, "memory": 1 << 20})
    session.run("n = 0")
    assert not session.run("n += 1\n1 / 0")["ok"]
    assert not session.run("n += 100\nimport os\nos.x")["ok"]
    assert not session.run("n += 1\n'a' * 10**8")["ok"]
    response = session.run("n += 1\nprint('a')\nsoon()\nwhile True: pass", cancel=cancel)
    assert (codes(response["error"]["diagnostics"]), response["stdout"]) == (["cancelled"], "a\n")
    for cell in ("n += 1\ninterrupt()", "n += 1\nctrl_c()\nwhile True: pass"):
        with pytest.raises(KeyboardInterrupt):
            session.run(cell)
    assert session.evaluate("n") == 5


def test_ten_thousand_cells_leave_nothing_behind(start):
    session = start(limits={"memory": 1 << 20, "fuel": 50_000})
    usages = [session.run(f"x = [{n}] * 20")["usage"] for n in range(10_000)]
    assert session.evaluate("x[0]") == 9_999
    for count in ("fuel", "memory"):
        assert max(each[count] for each in usages[5_000:]) <= 1.05 * max(
            each[count] for each in usages[:5_000]
        )


def test_a_second_caller_is_refused(start):
    def from_thread():
        found = []
        thread = threading.Thread(target=lambda: found.append(session.run("1")))
        thread.start()
        thread.join()
        return codes(found[0]["error"]["diagnostics"])

    session = start(functions={"again": lambda: session.evaluate("1"), "reset": lambda: session.reset()})
    assert "busy" in session.run("again()")["error"]["message"]
    assert "busy" in session.run("reset()")["error"]["message"]
    session.set_functions({"from_thread": from_thread})
    assert session.evaluate("from_thread()") == ["busy"]
    assert session.run("again()")["error"]["type"] == "NameError"


def test_a_cancelled_task_leaves_it_ready(start):
    async def main():
        started = asyncio.Event()

        async def begin():
            started.set()

        session = start(functions={"begin": begin}, **ENDLESS)
        task = asyncio.create_task(session.run_async("x = 1\nbegin()\nwhile True: pass"))
        await started.wait()
        task.cancel()
        await asyncio.wait([task])
        assert await session.evaluate_async("x + y", inputs={"y": 1}) == 2

    asyncio.run(main())


@linux_only
@pytest.mark.parametrize("when", ["idle", "busy"])
def test_a_dead_worker_is_lost_state(when):
    with noexec.Sandbox(1) as sandbox:
        before, calls = children(), []

        def kill():
            calls.append(os.kill(worker, signal.SIGKILL))
            wait_until(lambda: status(worker) is None)

        session = sandbox.session(profile="script", functions={"kill": kill}, inputs={"first": 1})
        (worker,) = children() - before
        session.run("x = 1")
        with pytest.raises(noexec.LimitError, match="state is lost"):
            session.evaluate("kill()" if when == "busy" else kill() or "1")
        assert len(calls) == 1
        assert session.evaluate("first") == 1 and not session.run("x")["ok"]


@linux_only
def test_the_sandboxs_timeout_keeps_the_state_and_closing_ends_the_worker():
    before = children()
    with noexec.Sandbox(1, timeout=0.5) as sandbox:
        session = sandbox.session(profile="script", **ENDLESS)
        assert codes(session.run("x = 1\nwhile True: pass")["error"]["diagnostics"]) == ["timeout"]
        assert session.evaluate("x") == sandbox.evaluate("1") == 1
        sandbox.session()
        assert len(children() - before) == 2
    assert children() <= before
    with pytest.raises(noexec.SandboxError):
        session.run("x")
