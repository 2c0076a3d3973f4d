"""Answers and inputs that are costly to convert."""

import signal
import sys

import pytest

import noexec
from support import codes

COLLIDING = "i * (2**61 - 1)"
NO_LIMITS = {"fuel": 2**62, "memory": 2**40}


@pytest.mark.parametrize(
    ("code", "limit"),
    [
        (f"{{range(2 + {COLLIDING}) for i in range(30000)}}", "fuel"),
        (f"[{{{COLLIDING} for i in range(1000)}}] * 100", "fuel"),
        ("[[{1, 2, 3, 4, 5}] * 700] * 690", "output"),
    ],
)
def test_an_answer_that_would_swamp_the_host_is_refused(api, code, limit):
    with pytest.raises(noexec.LimitError, match="too large to return") as caught:
        api.evaluate(code, profile="calc")
    assert codes(caught.value.diagnostics) == [limit]


@pytest.mark.parametrize(
    "code",
    [
        "list(range(1_000_000))",
        "[{'id': i, 'name': f'row {i}', 'score': i / 8} for i in range(50_000)]",
        f"[{{{COLLIDING} for i in range(100)}}, frozenset(range(100_000))]",
    ],
)
def test_an_ordinary_large_answer_is_returned(api, code):
    assert api.evaluate(code, profile="script") == eval(code)


def test_the_names_of_inputs_count_toward_the_memory_limit(api):
    inputs = {f"x{i}": i for i in range(10_000)}
    assert api.evaluate("x7", profile="calc", inputs=inputs) == 7
    with pytest.raises(noexec.LimitError, match="smaller inputs"):
        api.evaluate("x7", profile="calc", inputs=inputs, limits={"memory": 1 << 20})


class Interrupted(Exception):
    pass


def interrupt_when(condition, work):
    """Runs `work` with a signal always pending, whose handler raises once `condition` holds."""

    def handler(*_):
        if condition():
            signal.setitimer(signal.ITIMER_REAL, 0)
            raise Interrupted

    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
    try:
        with pytest.raises(Interrupted):
            work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGALRM")
def test_a_signal_stops_the_building_of_one_set():
    # Each member is one block of CPython's or more. The span must outlast several looks for a signal.
    code, start = f"{{range(2 + {COLLIDING}) for i in range(20_000)}}", sys.getallocatedblocks()
    interrupt_when(
        lambda: 1000 < sys.getallocatedblocks() - start < 18_750,
        lambda: noexec.evaluate(code, profile="calc", limits=NO_LIMITS),
    )


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGALRM")
def test_a_signal_stops_the_reading_of_inputs():
    row = [0] * 1000
    rows = [row] * 20_000
    references = sys.getrefcount(row)
    # The reader holds the rows only while it is among them.
    interrupt_when(
        lambda: sys.getrefcount(row) > references + 10_000,
        lambda: noexec.evaluate("1", profile="calc", inputs={"rows": rows}, limits=NO_LIMITS),
    )
