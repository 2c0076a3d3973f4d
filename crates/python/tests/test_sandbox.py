"""The life of a Sandbox's workers. The other test files check that it answers as the library does."""

import asyncio
import collections
import contextlib
import gc
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import noexec
from support import FOREVER, children, codes, linux_only, python, status, wait_until, wait_until_busy

pytestmark = linux_only


@pytest.fixture(autouse=True)
def workers():
    """Lists the workers that the test has started. Afterwards no process or descriptor may be left."""
    gc.collect()
    others, descriptors = children(), set(os.listdir("/proc/self/fd"))
    yield lambda: children() - others
    assert children() <= others
    assert set(os.listdir("/proc/self/fd")) <= descriptors


def failure(response):
    return response["error"]["kind"], *codes(response["error"]["diagnostics"])


def test_a_worker_is_confined_and_inherits_nothing(workers, tmp_path):
    with open(tmp_path / "secret", "w") as secret:
        os.set_inheritable(secret.fileno(), True)
        with noexec.Sandbox(address_space=1 << 30):
            (pid,) = workers()
            process = Path(f"/proc/{pid}")
            assert (process / "environ").read_bytes() == b""
            assert sorted(os.listdir(process / "fd")) == ["0", "1", "2"]
            assert {"Seccomp:\t2", "NoNewPrivs:\t1", "Threads:\t1"} <= set(
                (process / "status").read_text().splitlines()
            )
            assert f"Max address space {1 << 30}" in " ".join((process / "limits").read_text().split())


def test_nothing_is_carried_between_requests(workers):
    with noexec.Sandbox() as sandbox:
        assert sandbox.run("a = b\nprint(a)", profile="script", inputs={"b": 1})["stdout"] == "1\n"
        for name in "ab":
            response = sandbox.run(name, profile="script")
            assert (response["error"]["type"], response["stdout"]) == ("NameError", "")
        assert len(workers()) == 1


def test_a_timeout_kills_the_worker(workers):
    with noexec.Sandbox(1, timeout=0.5) as sandbox:
        with pytest.raises(noexec.LimitError) as caught:
            sandbox.evaluate(**FOREVER)
        assert (str(caught.value), workers()) == ("Code execution timed out", set())
        assert sandbox.evaluate("1 + 1") == 2


def test_the_timeout_of_a_call_keeps_the_worker_and_what_was_printed(workers):
    request = {**FOREVER, "code": "print('before')\n" + FOREVER["code"]}
    with noexec.Sandbox(1) as sandbox:
        before, response = workers(), sandbox.run(**request, timeout=0.3)
        assert (failure(response), response["stdout"], workers()) == (
            ("limit", "timeout"),
            "before\n",
            before,
        )
        for bad in (0, -1, float("nan"), "1", True):
            assert sandbox.run("1", timeout=bad) == noexec.run("1", timeout=bad)
    with noexec.Sandbox(1, timeout=0.05) as sandbox:
        assert failure(sandbox.run(**FOREVER, timeout=600)) == ("limit", "timeout")


def test_a_worker_that_reads_nothing_times_out(workers):
    with noexec.Sandbox(1, timeout=0.2) as sandbox:
        os.kill(*workers(), signal.SIGSTOP)
        assert failure(sandbox.run("1", inputs={"filler": b"x" * 10**7})) == ("limit", "timeout")


def test_a_death_fails_only_its_own_request(workers):
    with noexec.Sandbox(2) as sandbox, ThreadPoolExecutor(1) as thread:
        (pid,) = workers()
        doomed = thread.submit(sandbox.run, **FOREVER, id="doomed")
        wait_until_busy(pid)
        assert sandbox.evaluate("1") == 1
        os.kill(pid, signal.SIGKILL)
        assert (doomed.result()["id"], failure(doomed.result())) == ("doomed", ("limit", "worker"))
        assert sandbox.evaluate("2") == 2


def test_a_death_while_idle_fails_no_request(workers):
    with noexec.Sandbox(1) as sandbox:
        for number in range(5):
            (pid,) = workers()
            os.kill(pid, signal.SIGKILL)
            assert sandbox.evaluate(str(number)) == number


def test_the_address_space_holds_when_the_memory_limit_does_not():
    with noexec.Sandbox(1, address_space=256 << 20) as sandbox:
        response = sandbox.run("'a' * 2 ** 29 == ''", limits={"memory": 1 << 40, "fuel": 1 << 40})
        assert failure(response) == ("limit", "worker")
        assert "ran out of address space" in response["error"]["message"]
        assert sandbox.evaluate("1") == 1


def test_closing_ends_requests_in_progress_and_refuses_more(workers):
    with ThreadPoolExecutor(1) as thread:
        with noexec.Sandbox(1) as sandbox:
            running = thread.submit(sandbox.run, **FOREVER)
            wait_until_busy(*workers())
        assert failure(running.result()) == ("limit", "worker")
        assert "Sandbox was closed" in running.result()["error"]["message"]
    with pytest.raises(noexec.SandboxError, match="closed"):
        sandbox.run("1")


def test_a_forgotten_sandbox_closes_itself(workers):
    assert noexec.Sandbox().evaluate("1") == 1
    assert not workers()


def test_a_worker_outlives_the_thread_that_started_it(workers):
    with ThreadPoolExecutor(1) as thread:
        sandbox = thread.submit(noexec.Sandbox).result()
    with sandbox:
        before = workers()
        time.sleep(0.1)
        assert sandbox.evaluate("1") == 1
        assert workers() == before


@pytest.mark.parametrize("busy", [False, True], ids=["idle", "busy"])
def test_no_worker_outlives_a_killed_parent(busy):
    source = f"""
import sys, noexec
sandbox = noexec.Sandbox(timeout=600)
print(flush=True)
sandbox.run(**{FOREVER}) if {busy} else sys.stdin.read()
"""
    with subprocess.Popen(
        [sys.executable, "-c", source], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as host:
        host.stdout.readline()
        (pid,) = children(host.pid)
        if busy:
            wait_until_busy(pid)
        host.kill()
    wait_until(lambda: (status(pid) or "Z")[0] == "Z")


def test_a_forked_child_gets_workers_of_its_own():
    source = """
import asyncio, os, sys, warnings, noexec
warnings.filterwarnings("ignore", ".*multi-threaded")
sandbox = noexec.Sandbox(1)
asyncio.run(sandbox.run_async("0"))
child = os.fork()
base = 0 if child else 1000
assert [sandbox.evaluate(str(base + n)) for n in range(300)] == list(range(base, base + 300))
assert asyncio.run(sandbox.evaluate_async("7")) == 7
if not child:
    sys.exit()
print(os.waitpid(child, 0)[1], sandbox.evaluate("1 + 1"))
"""
    assert python(source) == "0 2\n"


def test_ctrl_c_stops_the_request_and_not_the_sandbox():
    source = f"""
import os, signal, threading, noexec
signal.signal(signal.SIGINT, signal.default_int_handler)
sandbox = noexec.Sandbox(1)
threading.Timer(0.3, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
try:
    sandbox.run(**{FOREVER})
except KeyboardInterrupt:
    print(sandbox.evaluate("1 + 1"))
"""
    assert python(source) == "2\n"


def test_async_calls_share_a_bounded_pool(workers):
    async def main():
        async with noexec.Sandbox(2) as sandbox:
            values = await asyncio.gather(*(sandbox.evaluate_async(f"{n} * 2") for n in range(100)))
            assert values == [n * 2 for n in range(100)]
            assert await sandbox.run_async("1 / 0", id=1) == noexec.run("1 / 0", id=1)
            assert len(workers()) <= 2

    asyncio.run(main())


def test_cancelling_a_task_kills_its_worker(workers):
    async def main():
        async with noexec.Sandbox(1) as sandbox:
            (pid,) = workers()
            task = asyncio.create_task(sandbox.run_async(**FOREVER))
            await asyncio.to_thread(wait_until_busy, pid)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert await sandbox.evaluate_async("1") == 1
            assert pid not in workers()

    asyncio.run(main())


@pytest.mark.parametrize(
    "arguments", [{"workers": 0}, {"timeout": 0}, {"timeout": None}, {"address_space": 9}]
)
def test_bad_arguments(arguments):
    with pytest.raises(noexec.RequestError, match=next(iter(arguments))):
        noexec.Sandbox(**arguments)


def test_it_never_runs_without_confinement(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(noexec.SandboxError, match="need Linux"):
        noexec.Sandbox()


@pytest.mark.parametrize("executable", ["/nonexistent/python", "/bin/false", None])
def test_a_worker_that_cannot_start_is_reported(monkeypatch, executable):
    monkeypatch.setattr(sys, "executable", executable)
    with pytest.raises(noexec.SandboxError, match="cannot start a worker"):
        noexec.Sandbox()


def test_ten_thousand_requests_with_workers_killed_at_random(workers):
    done, kills, chance = threading.Event(), 0, random.Random(7)

    def kill_at_random():
        nonlocal kills
        while not done.wait(chance.uniform(0, 0.04)):
            for pid in chance.sample(alive := sorted(workers()), min(1, len(alive))):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                    kills += 1

    def ask(n):
        response = sandbox.run("[n, sum(range(n % 3000))]", profile="calc", inputs={"n": n}, id=n)
        if not response["ok"]:
            return failure(response)
        return response["value"] == [n, sum(range(n % 3000))]

    with noexec.Sandbox(4) as sandbox, ThreadPoolExecutor(1) as killer, ThreadPoolExecutor(8) as threads:
        killing = killer.submit(kill_at_random)
        try:
            verdicts = collections.Counter(threads.map(ask, range(10_000)))
        finally:
            done.set()
        killing.result()
    assert verdicts.keys() <= {True, ("limit", "worker")}
    assert verdicts["limit", "worker"] <= kills
    assert kills > 0
