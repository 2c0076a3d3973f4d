"""The GIL, Ctrl-C, cancellation and shared programs."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import noexec
from support import FOREVER, codes, python

# `calc` starts with the GIL held, and `script` does not.
ENDLESS = [FOREVER, {**FOREVER, "code": "sum(0 for _ in range(10 ** 15))", "profile": "calc"}]


@pytest.mark.parametrize("endless", ENDLESS, ids=["script", "calc"])
@pytest.mark.parametrize("function", ["evaluate", "run"])
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_another_thread_runs_and_ctrl_c_stops_the_run(endless, function):
    source = f"""
import os, signal, threading, noexec
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    noexec.{function}(**{endless})
except KeyboardInterrupt:
    print("stopped", noexec.evaluate("1 + 1"))
"""
    assert python(source) == "stopped 2\n"


def test_the_interpreter_can_exit_during_a_run():
    source = f"""
import threading, time, noexec
threading.Thread(target=noexec.run, kwargs={FOREVER}, daemon=True).start()
time.sleep(0.2)
print("done")
"""
    assert python(source) == "done\n"


@pytest.mark.parametrize("endless", ENDLESS, ids=["script", "calc"])
def test_another_thread_cancels(api, endless):
    cancel = noexec.Cancel()
    threading.Timer(0.1, cancel.cancel).start()
    with pytest.raises(noexec.LimitError) as caught:
        api.evaluate(**endless, cancel=cancel)
    # A run that is stopped inside the generator also lists its caller.
    assert codes(caught.value.diagnostics)[0] == "cancelled"
    assert codes(api.run("1 + 1", cancel=cancel)["error"]["diagnostics"]) == ["cancelled"]


def test_a_long_formula_counts_and_ends_as_if_it_had_run_once():
    code = "sum(n for n in range(10 ** 6))"
    response = noexec.run(code, profile="calc")
    assert response["value"] == 499_999_500_000
    assert response == noexec.run(code, profile="calc", cancel=noexec.Cancel())
    assert codes(noexec.run(code, profile="calc", limits={"fuel": 99})["error"]["diagnostics"])[0] == "fuel"


def test_threads_share_one_program():
    program = noexec.compile("seen = []\nfor i in range(n): seen.append(i)\nsum(seen)", profile="script")
    with ThreadPoolExecutor(8) as threads:
        sums = list(threads.map(lambda n: program.evaluate({"n": n}), range(1000)))
    assert sums == [n * (n - 1) // 2 for n in range(1000)]
