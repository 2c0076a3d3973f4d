"""Host functions, in process and through a Sandbox."""

import asyncio
import contextvars
import gc
import os
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

import noexec
from support import codes, linux_only, python


def full(api, code, **functions):
    return api.evaluate(code, profile="full", functions=functions)


def raising(exception):
    def function():
        raise exception

    return function


def test_data_crosses_both_ways_as_copies(api):
    kept = [1]
    code = "from decimal import Decimal\nxs = get()\nxs.append(2)\necho(xs, b'a', k={Decimal('1.0'): {()}})"
    echoed = full(api, code, get=lambda: kept, echo=lambda *args, **kwargs: (args, kwargs))
    assert echoed == (([1, 2], b"a"), {"k": {Decimal("1.0"): {()}}}) and kept == [1]
    assert api.run("f()", functions={"f": len})["error"]["kind"] == "request"
    assert api.run("f()", profile="calc", functions={"f": 1})["error"]["kind"] == "request"


def test_each_call_happens_once_in_order(api):
    code = """
class K:
    def __hash__(self): return log('hash')
    def __repr__(self): return str(log('repr'))
sorted([3, 1], key=log), sum(log(x) for x in 'ab'), {K()}, repr([K()])
[log(x) for x in range(3) if sum(range(300_000))]
"""
    ours, cpythons = [], []
    full(api, code, log=lambda x: ours.append(x) or 0)
    exec(code, {"log": lambda x: cpythons.append(x) or 0})
    assert ours == cpythons
    calls = []
    api.evaluate(
        "f() + sum(x for x in range(500_000))", profile="calc", functions={"f": lambda: calls.append(1) or 0}
    )
    assert calls == [1]


def test_a_bad_reply_names_the_function(api):
    cyclic = []
    cyclic.append(cyclic)
    for reply, why in (
        (os, "of type module"),
        ([1, {"k": len}], r"\[1\]\['k'\]"),
        (cyclic, "contains itself"),
    ):
        with pytest.raises(noexec.EvaluationError, match=rf"fetch\(\) returned .*{why}"):
            full(api, "fetch()", fetch=lambda reply=reply: reply)
    with pytest.raises(noexec.LimitError, match="`fetch` returned is too large"):
        full(api, "fetch()", fetch=lambda: [[0] * 10_000] * 10_000)


@pytest.mark.parametrize("code", ["f.__globals__", "f.__self__", "f.__doc__", "f(f)", "f(lambda: 1)"])
def test_a_function_can_only_be_called(api, code):
    assert not api.run(code, profile="full", functions={"f": lambda *_: "called"})["ok"]


def test_an_exception_can_be_caught(api):
    class Refused(ConnectionError):
        pass

    catch = "try:\n    f()\nexcept Exception as e:\n    result = type(e).__name__, str(e)"
    assert full(api, catch, f=raising(KeyError("k"))) == ("KeyError", "'k'")
    assert full(api, catch, f=raising(Refused("no"))) == ("ConnectionError", "no")
    assert full(api, catch, f=lambda x: x)[0] == "TypeError"


@pytest.mark.parametrize("exception", [KeyboardInterrupt, SystemExit, asyncio.CancelledError])
def test_what_is_no_exception_reaches_the_caller(api, exception):
    after = []
    with pytest.raises(exception):
        full(api, "try:\n    f()\nexcept BaseException:\n    g(1)", f=raising(exception()), g=after.append)
    assert not after and api.evaluate("1") == 1


def test_a_function_can_end_the_run(api):
    code = "print('a')\ntry:\n    f()\nexcept BaseException:\n    pass\nfinally:\n    print('b')"
    response = api.run(code, profile="full", functions={"f": raising(noexec.Finish([1]))})
    assert (response["value"], response["finished"], response["stdout"]) == ([1], True, "a\n")


def test_limits_and_cancellation_cannot_be_caught(api):
    code, calls = "while True:\n    try:\n        f(1)\n    except BaseException:\n        pass", []
    response = api.run(code, profile="script", functions={"f": calls.append}, limits={"host_calls": 5})
    assert (codes(response["error"]["diagnostics"]), len(calls)) == (["host_calls"], 5)
    cancel = noexec.Cancel()
    response = api.run(code, profile="script", functions={"f": lambda _: cancel.cancel()}, cancel=cancel)
    assert codes(response["error"]["diagnostics"]) == ["cancelled"]


def test_async_functions_are_awaited_on_the_callers_loop(api):
    user = contextvars.ContextVar("user")

    async def main():
        user.set("ada")
        loop, released = asyncio.get_running_loop(), threading.Event()

        async def double(x):
            await asyncio.sleep(0)
            assert asyncio.get_running_loop() is loop and user.get() == "ada"
            if x == 0:
                raise noexec.Finish("done")
            return 2 // x if x > 0 else int("x")

        def block():
            loop.call_soon_threadsafe(released.set)
            return released.wait(60)

        options = {"profile": "full", "functions": {"f": double, "block": block}}
        code = "class K:\n    def __hash__(self): return f(1)\nlen({K()}), sorted([1, 2], key=f), block()"
        assert await api.evaluate_async(code, **options) == (1, [2, 1], True)
        assert (await api.run_async("f(-1)", **options))["error"]["type"] == "ValueError"
        assert await api.evaluate_async("f(0) + 1", **options) == "done"
        with pytest.raises(noexec.RequestError, match="`f` is async"):
            api.evaluate("f(1)", **options)

    asyncio.run(main())


def test_a_wait_ends_with_its_task_or_its_timeout(api):
    async def main():
        started, ended = asyncio.Event(), asyncio.Event()

        async def forever():
            started.set()
            try:
                await asyncio.Event().wait()
            finally:
                ended.set()

        options = {"profile": "calc", "functions": {"f": forever}}
        task = asyncio.create_task(api.run_async("f()", **options))
        await started.wait()
        task.cancel()
        await asyncio.wait_for(ended.wait(), 60)
        response = await api.run_async("f()", timeout=0.1, **options)
        assert codes(response["error"]["diagnostics"]) == ["timeout"]

    asyncio.run(main())


@linux_only
def test_a_function_may_use_its_own_sandbox():
    with noexec.Sandbox(1) as sandbox:

        async def inner():
            return await sandbox.evaluate_async("2")

        assert full(sandbox, "f(), g()", f=lambda: sandbox.evaluate("1"), g=os.getpid) == (1, os.getpid())
        assert asyncio.run(sandbox.evaluate_async("f()", profile="calc", functions={"f": inner})) == 2


def test_runs_that_interleave_keep_their_own_functions():
    program = noexec.compile("[f(n) for _ in range(50)]", profile="calc", functions={"f": lambda n: n})
    with ThreadPoolExecutor(4) as threads:
        assert [*threads.map(lambda n: program.evaluate({"n": n}), range(20))] == [
            [n] * 50 for n in range(20)
        ]
    assert full(noexec, "f(), f()", f=lambda: full(noexec, "f()", f=lambda: 1) + 1) == (2, 2)
    source = """
import gevent, noexec, sys
def run(api, n):
    return api.evaluate("f(), f()", profile="calc", functions={"f": lambda: gevent.sleep(0.01 * n) or n})
for api in noexec, noexec.Sandbox(2) if sys.platform == "linux" else noexec:
    print([each.get() for each in [gevent.spawn(run, api, n) for n in (1, 2)]])
"""
    assert python(source) == "[(1, 1), (2, 2)]\n" * 2


def test_an_owner_of_its_own_function_is_collected():
    class Agent:
        def __init__(self):
            options = {"profile": "calc", "functions": {"f": self.__init__}}
            self.kept = noexec.compile("f()", **options), noexec.Session(**options)

    gone = weakref.ref(Agent())
    gc.collect()
    assert gone() is None


def test_describe_lists_them():
    def search(query: str, limit: int = 5) -> list:
        """Finds pages.

        The best come first."""

    text = noexec.describe("script", functions={"search": search})
    assert text.startswith(noexec.describe("script"))
    assert text.endswith(
        "search(query: str, limit: int = 5) -> list\n    Finds pages.\n\n    The best come first."
    )
