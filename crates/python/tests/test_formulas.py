"""The options of a formula, the values of business data, and many rows."""

import collections
import os
import pickle
import signal
import threading
import tracemalloc
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

import noexec

Point = collections.namedtuple("Point", "x y")
CET = timezone(timedelta(hours=1), "CET")
EXACT = [
    *map(Decimal, ["1.10", "-0", "1E+3", "-Infinity", "NaN", "0." + "1" * 60]),
    Fraction(-1, 3),
    Fraction(3**300, 2**300),
    date.min,
    time(23, 59, 59, 999_999, fold=1),
    time(9, tzinfo=timezone.utc),
    datetime.max,
    datetime(2027, 3, 1, 9, 30, tzinfo=CET),
    datetime(2027, 3, 1, tzinfo=timezone(-timedelta(hours=3, microseconds=1))),
    timedelta.min,
    timedelta(microseconds=-1),
    {date(2027, 3, 1): [Decimal("2.50")]},
]
EQUIVALENTS = [
    (collections.Counter("aab"), {"a": 2, "b": 1}),
    (collections.defaultdict(list, a=[1]), {"a": [1]}),
    (collections.OrderedDict(b=1, a=2), {"b": 1, "a": 2}),
    (collections.deque([1, Point(2, 3)]), [1, (2, 3)]),
    ([np.int8(1), np.uint64(2**63), np.float32(0.5), np.float64(2), np.bool_(1)], [1, 2**63, 0.5, 2.0, True]),
    ([np.str_("a"), np.datetime64("2027-03-01"), np.datetime64("NaT", "s")], ["a", date(2027, 3, 1), None]),
    (np.datetime64("2027-03-01T09:30", "ns"), datetime(2027, 3, 1, 9, 30)),
    (datetime(2027, 3, 1, tzinfo=ZoneInfo("UTC")), datetime(2027, 3, 1, tzinfo=timezone.utc)),
]


def calc(code, **options):
    return noexec.compile(code, profile="calc", **options)


@pytest.mark.parametrize(("given", "expected"), [*zip(EXACT, EXACT, strict=True), *EQUIVALENTS], ids=str)
def test_a_value_goes_in_and_comes_out(api, given, expected):
    back, text = api.evaluate("x, repr(x)", profile="calc", inputs={"x": given})
    assert repr(back) == text == repr(expected)


@pytest.mark.parametrize(
    ("value", "why"),
    [
        (datetime(2027, 3, 1, tzinfo=ZoneInfo("Europe/Oslo")), "astimezone"),
        (pd.Timestamp("2027-03-01 00:00:00.000000001"), "microseconds"),
        (np.timedelta64(1, "ns"), "microseconds"),
        (np.zeros(2), "numpy.ndarray"),
    ],
)
def test_what_would_not_be_exact_is_refused(api, value, why):
    with pytest.raises(noexec.RequestError, match=why):
        api.evaluate("x", profile="calc", inputs={"x": value})


def test_the_options_reach_the_library(api):
    options = {"names": ["open", "order"], "fields": True, "modules": ["decimal"], "constants": {"vat": [2]}}
    row = {"open": 1, "order": {"net": Decimal("1.10")}}
    code = "(order.net * vat[0] + open).quantize(Decimal('0.1'))"
    assert api.evaluate(code, profile="calc", inputs=row, **options) == Decimal("3.2")
    assert pickle.loads(pickle.dumps(calc(code, **options))).evaluate(row) == Decimal("3.2")
    assert noexec.check("opne", profile="calc", **options)[0]["hint"] == "did you mean `open`?"


def test_only_what_the_program_reads_is_converted():
    row = {"a": 2, "max": lambda: 0, "result": object(), 3: object()}
    assert calc("result = a * 2").evaluate(row) == 4
    assert calc("e * 2").evaluate({"e": 4}) == 8
    with pytest.raises(noexec.RequestError, match=r"inputs\['max'\]"):
        calc("max(a, 1)").evaluate(row)
    with pytest.raises(noexec.EvaluationError, match="did you mean `price`"):
        calc("prize").evaluate(collections.defaultdict(int, price=object()))


def test_constants_are_taken_once():
    table = {str(n): n for n in range(50_000)}
    program = calc("table[key]", constants={"table": table})
    table.clear()
    assert program.names == ["key"]
    response = program.run({"key": "7", "table": None})
    assert response["value"] == 7 and response["usage"]["fuel"] < 1000


def test_a_failing_row_raises_or_takes_its_place():
    program, rows = calc("sum(range(n)) / n", limits={"fuel": 10_000}), [{"n": 1000}] * 30
    rows += [{"n": 0}, {}, None, {"n": 10**9}, {"n": object()}, {"n": 1}]
    with pytest.raises(noexec.EvaluationError, match="row 30: ZeroDivisionError") as failure:
        program.evaluate_many(iter(rows))
    assert pickle.loads(pickle.dumps(failure.value)).row == 30
    values = program.evaluate_many(rows, errors="return")
    assert values[:30] + values[35:] == [499.5] * 30 + [0.0]
    assert [error.type or error.kind for error in values[30:32]] == ["ZeroDivisionError", "NameError"]
    assert [(error.row, error.kind) for error in values[32:35]] == [
        (32, "request"),
        (33, "limit"),
        (34, "request"),
    ]
    for arguments in ({"rows": {"n": 1}}, {"rows": 1}, {"rows": [], "errors": "ignore"}):
        with pytest.raises(noexec.RequestError):
            program.evaluate_many(**arguments)


def test_no_row_inherits_from_the_one_before():
    rows = [{"e": 1, "x": 1}, {"x": 0}, {"e": 2}]
    values = calc("round(e) + x").evaluate_many(rows, errors="return")
    assert values[:2] == [2, 3] and values[2].type == "NameError"


def test_a_dataframe_and_its_missing_values():
    frame = pd.DataFrame(
        {
            "f": [1.5, np.nan],
            "n": pd.array([1, pd.NA], dtype="Int64"),
            "t": pd.to_datetime(["2027-03-01", None]),
            "d": pd.to_timedelta([1, None], unit="D"),
            "i": [2**60 + 1, 2],
            "unread": [object(), object()],
        },
        index=["a", "b"],
    )
    assert repr(calc("f, n, t, d, i").evaluate_many(frame)) == repr(
        [(1.5, 1, datetime(2027, 3, 1), timedelta(1), 2**60 + 1), (float("nan"), None, None, None, 2)]
    )
    assert calc("1").evaluate_many(frame) == [1, 1]
    assert calc("n + 1").evaluate_many(pd.DataFrame({"n": range(20_000)})) == [*range(1, 20_001)]
    with pytest.raises(noexec.EvaluationError, match="did you mean `unread`"):
        calc("unred").evaluate_many(frame)
    with pytest.raises(noexec.RequestError, match="more than one column"):
        calc("f").evaluate_many(frame[["f", "f"]])


def test_memory_does_not_grow_with_the_rows():
    tracemalloc.start()
    try:
        values = calc("len(s) > 1").evaluate_many({"s": "x" * 1000 + str(n)} for n in range(20_000))
        assert len(values) == 20_000 and tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("code", ["n", "sum(range(10**5))"])
def test_ctrl_c_and_cancel_stop_endless_rows(code):
    from itertools import repeat

    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        calc(code).evaluate_many(repeat({"n": 1}), errors="return")
    cancel = noexec.Cancel()
    threading.Timer(0.1, cancel.cancel).start()
    with pytest.raises(noexec.LimitError, match="cancelled"):
        calc(code).evaluate_many(repeat({"n": 1}), errors="return", cancel=cancel)
