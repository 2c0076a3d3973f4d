"""Options, errors, responses and compiled programs."""

import copy
import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

import noexec
from support import ROOT, codes, python

FAILURES = [
    ("1 +", {}, noexec.ParseError, "syntax"),
    ("import os", {}, noexec.RejectedError, "rejected"),
    ("1 / 0", {}, noexec.EvaluationError, "runtime"),
    ("9 ** 9 ** 9", {}, noexec.LimitError, "limit"),
    ("1 + 1", {"limits": {"source": 2}}, noexec.LimitError, "limit"),
    ("'\ud800'", {}, noexec.ParseError, "syntax"),
    ("1", {"profile": "everything"}, noexec.RequestError, "request"),
    ("1", {"entry": "f(1)"}, noexec.RequestError, "request"),
    ("1", {"limits": {"time": 1}}, noexec.RequestError, "request"),
    *[
        ("1", {"limits": {"fuel": bad}}, noexec.RequestError, "request")
        for bad in (-1, 1.5, "9", True, 2**64)
    ],
]


@pytest.mark.parametrize(("code", "options", "cls", "kind"), FAILURES, ids=ascii)
def test_evaluate_raises_what_run_returns(api, code, options, cls, kind):
    with pytest.raises(cls) as caught:
        api.evaluate(code, **options)
    error = caught.value
    assert isinstance(error, noexec.Error)
    fields = {"kind": kind, "type": error.type, "message": error.message, "diagnostics": error.diagnostics}
    assert api.run(code, **options)["error"] == fields

    again = pickle.loads(pickle.dumps(error))
    assert (type(again), str(again), vars(again)) == (cls, str(error), vars(error))


def test_an_error_reads_well(api):
    with pytest.raises(ValueError) as caught:
        api.evaluate("result = 1 / 0")
    assert str(caught.value) == "ZeroDivisionError: division by zero (line 1, column 10)"


def test_an_error_gives_every_violation_with_its_hint(api):
    with pytest.raises(noexec.RejectedError) as caught:
        api.evaluate("import os\nresult = true")
    assert codes(caught.value.diagnostics) == ["import", "name"]
    assert "(line 2, column 10)\n  hint: " in str(caught.value)


def test_a_lone_surrogate_has_a_position():
    (found,) = noexec.check("# é\r\nresult = 'a\udfff'")
    assert (found["code"], found["line"], found["column"], found["end_column"]) == ("surrogate", 2, 12, 13)


def test_the_response_is_a_batch_line(api):
    response = api.run("result = n / 4", profile="calc", inputs={"n": 6}, id=7)
    usage = response.pop("usage")
    assert json.dumps(response) == (
        '{"id": 7, "ok": true, "type": "float", "repr": "1.5", "text": "1.5", "value": 1.5, '
        '"stdout": "", "stderr": "", "warnings": []}'
    )
    assert usage.keys() == {"fuel", "memory"}


def test_options_reach_the_library(api):
    reply = "Here it is:\n```python\ndef solve():\n    print('hi')\n    return 4\n```\nDone."
    response = api.run(reply, profile="script", entry="solve()", markdown=True, limits={"fuel": 1e6})
    assert (response["value"], response["stdout"]) == (4, "hi\n")


def test_strict_is_the_default(api):
    assert api.run("abs(1)")["error"]["kind"] == "rejected"


def test_code_must_be_a_str(api):
    with pytest.raises(TypeError):
        api.run(b"1")


def test_check_lists_violations_and_runs_nothing():
    assert noexec.check("1 / 0") == noexec.check("500,000") == []
    assert codes(noexec.check("import os\nresult = x")) == ["import", "name"]
    with pytest.raises(noexec.RequestError):
        noexec.check("1", entry="1")


def test_a_program_runs_with_new_inputs():
    program = noexec.compile("price * (1 + rate) ** 2", profile="calc")
    assert program.names == ["price", "rate"]
    assert [program.evaluate({"price": price, "rate": 1}) for price in (1, 2.5)] == [4, 10.0]
    assert program.run({"price": 1})["error"]["type"] == "NameError"
    assert program.run({"price": len})["error"]["kind"] == "request"


def test_a_program_has_warnings():
    assert codes(noexec.compile("500,000").warnings) == ["thousands-separator"]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_program_keeps_its_options_in_a_pickle(protocol):
    reply = "So:\n```python\nans = 'a' * n\n```"
    limits = noexec.Limits(output=20)
    program = noexec.compile(reply, profile="calc", entry="ans", markdown=True, limits=limits)
    for again in (pickle.loads(pickle.dumps(program, protocol)), copy.deepcopy(program)):
        assert again.evaluate({"n": 2}) == "aa"
        assert codes(again.run({"n": 99})["error"]["diagnostics"]) == ["output"]


def test_a_pickle_from_the_first_release_loads():
    sample = ROOT / "crates/python/tests/samples/program-and-error-0.1.0.pickle"
    program, error = pickle.loads(sample.read_bytes())
    assert program.evaluate({"n": 2}) == "aa"
    assert codes(program.run({"n": 99})["error"]["diagnostics"]) == ["output"]
    assert type(error) is noexec.EvaluationError
    assert str(error) == "ZeroDivisionError: division by zero (line 1, column 10)"


def test_everything_crosses_a_process_pool():
    program = noexec.compile("6 // n", profile="calc")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(program.evaluate, {"n": 2}).result() == 3
        assert pool.submit(noexec.run, "1", limits=noexec.Limits(fuel=99)).result() == noexec.run("1")
        assert pool.submit(noexec.run_text, "result = 2").result() == ("2", "")
        error = pool.submit(program.evaluate, {"n": 0}).exception()
    assert (type(error), error.type) == (noexec.EvaluationError, "ZeroDivisionError")


def test_describe_and_grammar():
    assert "sqrt" in noexec.describe("calc")
    assert "sqrt" not in noexec.describe()
    assert noexec.grammar() == (ROOT / "grammar/strict.gbnf").read_text(encoding="utf-8")
    with pytest.raises(noexec.RequestError, match="has no grammar"):
        noexec.grammar("script")


def test_importing_loads_nothing_heavy():
    source = "import sys; old = set(sys.modules); import noexec; print(*sorted(set(sys.modules) - old))"
    assert {name.partition(".")[0] for name in python(source).split()} <= {"noexec", "__future__"}


def test_every_public_name_exists():
    assert all(hasattr(noexec, name) and name in dir(noexec) for name in noexec.__all__)


def test_the_text_never_reaches_cpythons_compiler():
    source = """
import contextlib, sys, noexec
hosts = [noexec, noexec.Sandbox(1)] if sys.platform == "linux" else [noexec]
watched, seen = ("compile", "exec", "pickle.find_class"), []
sys.addaudithook(lambda event, _: event in watched and seen.append(event))
for host in hosts:
    for code in ("[1, {2: b'3'}, 10 ** 99]", "import os", "1 +", "1 / 0"):
        host.run(code)
        with contextlib.suppress(noexec.Error):
            host.evaluate(code)
print(seen)
eval("1")
print(seen)
"""
    assert python(source) == "[]\n['compile', 'exec']\n"
