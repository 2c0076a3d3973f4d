"""A Sandbox in a host that is interrupted, or that has changed its process-wide settings."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import noexec
from support import FOREVER, ROOT, children, linux_only, python, wait_until_busy

pytestmark = linux_only

PRELUDE = f"""
import os, resource, signal, socket, sys, threading, time, noexec
sys.path.append({str(ROOT / "crates/python/tests")!r})
from support import FOREVER, children, wait_until, wait_until_busy
def message(sandbox, **request):
    return sandbox.run(**request)["error"]["message"]
"""


def host(source):
    return python(PRELUDE + source)


def test_interrupts_at_random_moments_leave_the_pool_whole():
    source = """
import gc, random
def descriptors():
    gc.collect()
    return len(os.listdir("/proc/self/fd"))
def interrupt(*_):
    raise KeyboardInterrupt
signal.signal(signal.SIGALRM, interrupt)
before, chance, sandbox = descriptors(), random.Random(3), noexec.Sandbox(2)
for turn in range(400):
    try:
        # Most land in a call to a warm worker, and some while one starts.
        if turn % 8: sandbox.evaluate("0")
        signal.setitimer(signal.ITIMER_REAL, chance.uniform(1e-6, 5e-4 if turn % 8 else 2e-2))
        while True:
            assert sandbox.evaluate(str(turn)) == turn
    except KeyboardInterrupt:
        assert len(children()) <= 2
# Both turns are still there: one call is served while another never ends.
stop = noexec.Cancel()
sandbox.evaluate("0")
(first,) = children()
endless = threading.Thread(target=sandbox.run, kwargs={**FOREVER, "cancel": stop})
endless.start()
wait_until_busy(first)
print(sandbox.evaluate("1 + 1"))
stop.cancel()
endless.join()
sandbox.close()
print(children(), descriptors() - before)
"""
    assert host(source) == "2\nset() 0\n"


def test_an_interrupt_at_every_step_of_a_call_leaves_the_pool_whole():
    class Interrupt(BaseException):
        pass

    def trace(frame, event, argument):
        nonlocal steps_left
        frame.f_trace_opcodes = True
        steps_left -= 1
        if steps_left == 0:
            raise Interrupt
        return trace

    others = children()
    with noexec.Sandbox(1) as sandbox:
        for step in range(1, 10_000):
            steps_left = step
            try:
                sys.settrace(trace)
                sandbox.evaluate("[1]")
                break
            except Interrupt:
                pass
            finally:
                sys.settrace(None)
            assert sandbox.evaluate(str(step)) == step
            assert len(children() - others) == 1
    assert 20 < step < 9_999


SETTINGS = {
    "a default socket timeout": "socket.setdefaulttimeout(30)",
    "non-blocking sockets": "socket.setdefaulttimeout(0)",
    "ignored children": "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
    "a reaper": (
        "def reap(*_):\n"
        "    try:\n"
        "        while os.waitpid(-1, os.WNOHANG)[0]: pass\n"
        "    except ChildProcessError: pass\n"
        "signal.signal(signal.SIGCHLD, reap)"
    ),
    "a fatal SIGPIPE": "signal.signal(signal.SIGPIPE, signal.SIG_DFL)",
    "blocked signals": "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())",
    "a profiler's timer": (
        "signal.signal(signal.SIGALRM, lambda *_: None); signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)\n"
        "import atexit; atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)"
    ),
    "closed streams": "sys.stdout = open(os.dup(1), 'w'); os.closerange(0, 3)",
    "descriptors past 1023": (
        "resource.setrlimit(resource.RLIMIT_NOFILE, (1200, 1200)); [os.dup(0) for _ in range(1100)]"
    ),
    "small stacks": "threading.stack_size(32 << 10)",
    "a deleted directory": "import tempfile; os.chdir(gone := tempfile.mkdtemp()); os.rmdir(gone)",
    "another environment": "os.environ.update(PYTHONHOME='/nowhere', PYTHONINSPECT='1', LC_ALL='bad')",
    "gevent": "from gevent import monkey; monkey.patch_all()",
}


@pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)
def test_a_setting_of_the_host_does_not_reach_the_workers(setting):
    source = f"""
{setting}
with noexec.Sandbox(1, timeout=60) as sandbox:
    time.sleep(0.05)
    print(sandbox.evaluate("len(text)", profile="calc", inputs={{"text": "x" * 10**6}}))
    os.kill(*children(), signal.SIGKILL)
    wait_until(lambda: not children())
    print(sandbox.evaluate("1 + 1"))
with noexec.Sandbox(1, timeout=0.05) as sandbox:
    print(message(sandbox, **FOREVER))
print(children(), flush=True)
"""
    assert host(source) == "1000000\n2\nCode execution timed out\nset()\n"


def test_under_gevent_other_greenlets_go_on_and_can_end_a_call():
    source = f"""
from gevent import monkey; monkey.patch_all()
import asyncio, gevent, noexec
with noexec.Sandbox(2, timeout=600) as sandbox:
    endless = gevent.spawn(sandbox.run, **{FOREVER})
    calls = [gevent.spawn(sandbox.evaluate, str(n)) for n in range(50)]
    print([call.get() for call in calls] == list(range(50)), endless.dead)
    endless.kill()
    for _ in range(3):
        with gevent.Timeout(0.05, False):
            sandbox.run(**{FOREVER})
    print(sandbox.run("1 / 0")["error"]["type"], asyncio.run(sandbox.evaluate_async("6 * 7")))
try:
    sandbox.evaluate("1")
except noexec.SandboxError as error:
    print(error)
"""
    assert python(source) == "True False\nZeroDivisionError 42\nthe Sandbox is closed\n"


@pytest.mark.parametrize(("number", "name"), [(signal.SIGKILL, "SIGKILL"), (signal.SIGXCPU, "SIGXCPU")])
def test_a_death_by_a_signal_names_it(number, name):
    others = children()
    with noexec.Sandbox(1) as sandbox, ThreadPoolExecutor(1) as thread:
        (pid,) = children() - others
        doomed = thread.submit(sandbox.run, **FOREVER)
        wait_until_busy(pid)
        os.kill(pid, number)
        message = doomed.result()["error"]["message"]
    assert name in message
    assert "address space" not in message


def test_a_worker_that_cannot_start_is_quoted(monkeypatch, tmp_path):
    broken = tmp_path / "python"
    broken.write_text("#!/bin/sh\necho 'libpython.so: cannot open shared object file' >&2\nexit 127\n")
    broken.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(broken))
    with pytest.raises(noexec.SandboxError, match=r"127.*libpython\.so: cannot open"):
        noexec.Sandbox()


def test_a_frozen_application_is_not_started_again(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(noexec.SandboxError, match="not a Python interpreter"):
        noexec.Sandbox()


def test_running_out_of_descriptors_is_named():
    source = """
noexec.Sandbox().close()
in_use, (soft, hard) = len(os.listdir("/proc/self/fd")), resource.getrlimit(resource.RLIMIT_NOFILE)
outcomes = set()
for spare in range(16):
    resource.setrlimit(resource.RLIMIT_NOFILE, (in_use + spare, hard))
    try:
        outcomes.add(noexec.Sandbox().evaluate("'served'"))
    except noexec.SandboxError as error:
        outcomes.add("named" if "Too many open files" in str(error) else str(error))
print(sorted(outcomes))
"""
    assert host(source) == "['named', 'served']\n"
