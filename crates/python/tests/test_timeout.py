"""The `timeout` option, in process."""

import pickle

import pytest

import noexec
from support import FOREVER, codes

# `calc` starts with the GIL held, and `script` does not.
ENDLESS = [FOREVER, {**FOREVER, "code": "sum(0 for _ in range(10 ** 15))", "profile": "calc"}]


@pytest.mark.parametrize("endless", ENDLESS, ids=["script", "calc"])
@pytest.mark.parametrize("timeout", [1e-9, 0.05])
def test_a_run_times_out(endless, timeout):
    with pytest.raises(noexec.LimitError) as caught:
        noexec.evaluate(**endless, timeout=timeout)
    assert codes(caught.value.diagnostics)[0] == "timeout"
    response = noexec.run(**endless, timeout=timeout, cancel=noexec.Cancel())
    assert codes(response["error"]["diagnostics"])[0] == "timeout"


def test_a_program_keeps_its_timeout_in_a_pickle():
    program = noexec.compile(**FOREVER, timeout=0.02)
    for each in (program, pickle.loads(pickle.dumps(program))):
        assert codes(each.run()["error"]["diagnostics"]) == ["timeout"]


@pytest.mark.parametrize("timeout", [None, 600, 10**30, float("inf")])
def test_a_run_that_ends_in_time_is_unchanged(timeout):
    code = "sum(n for n in range(10 ** 6))"
    assert noexec.run(code, profile="calc", timeout=timeout) == noexec.run(code, profile="calc")


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "1", True])
@pytest.mark.parametrize("function", [noexec.evaluate, noexec.compile, noexec.check])
def test_a_timeout_is_a_number_above_zero(function, timeout):
    with pytest.raises(noexec.RequestError, match="seconds above 0"):
        function("1", timeout=timeout)
