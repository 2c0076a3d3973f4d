"""The options of the `full` profile, and what it adds to a response."""

import pickle
import random
from datetime import datetime, timedelta, timezone

import pytest

import noexec

NOW = datetime(2025, 3, 9, 14, 30, tzinfo=timezone(timedelta(hours=-5)))
READS_ALL = "import random, time\ninput(), int(time.time()), random.random()"
EXPECTED = ("é", int(NOW.timestamp()), random.Random(-7).random())


@pytest.mark.parametrize("now", [NOW, NOW.isoformat()], ids=type)
def test_a_program_finds_what_the_options_say(api, now):
    assert api.evaluate(READS_ALL, profile="full", stdin="é\nb", now=now, seed=-7) == EXPECTED


def test_there_is_no_hidden_input(api):
    assert api.evaluate("import random\nrandom.random()", profile="full") == random.Random(0).random()
    assert api.run("input()", profile="full")["error"]["type"] == "EOFError"
    assert api.run("import time\ntime.time()", profile="full")["error"]["kind"] == "rejected"


def test_stderr_is_apart_from_stdout(api):
    response = api.run("import sys\nprint('a')\nprint('b', file=sys.stderr)\n1 / 0", profile="full")
    assert (response["stdout"], response["stderr"]) == ("a\n", "b\n")
    assert api.run("1", limits={"time": 1})["stderr"] == ""


@pytest.mark.parametrize("modules", [["sys"], ("sys", "time"), frozenset()], ids=str)
def test_a_module_that_is_left_out_is_named(api, modules):
    assert api.evaluate("import math\nmath.isqrt(9)", profile="full", modules=[*modules, "math"]) == 3
    with pytest.raises(noexec.RejectedError) as raised:
        api.evaluate("import math\nmath.pi", profile="full", modules=modules)
    (found,) = pickle.loads(pickle.dumps(raised.value)).diagnostics
    assert (found["code"], found["module"]) == ("unsupported-module", "math")
    assert noexec.check("import math\nmath.pi", profile="full", modules=modules) == [found]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("stdin", value) for value in (b"a", "\ud800")),
        *(("now", value) for value in (5, "today", NOW.replace(tzinfo=None), NOW.date())),
        *(("seed", value) for value in ("1", 1.5, True, 2**63)),
        *(("modules", value) for value in ("math", [1], ["numpy"], 5)),
    ],
    ids=ascii,
)
def test_a_bad_option_is_named(api, name, value):
    with pytest.raises(noexec.RequestError, match=name):
        api.evaluate("1", profile="full", **{name: value})


def test_a_program_keeps_them_in_a_pickle_and_a_run_can_replace_stdin():
    program = noexec.compile(
        READS_ALL, profile="full", stdin="é", now=NOW, seed=-7, modules=["random", "time"]
    )
    again = pickle.loads(pickle.dumps(program))
    assert again.evaluate() == EXPECTED
    assert (again.evaluate(stdin="a")[0], again.run(stdin="")["error"]["type"]) == ("a", "EOFError")
    remake, _ = again.__reduce__()
    with pytest.raises(noexec.RejectedError):
        remake("import math\nmath.pi")
