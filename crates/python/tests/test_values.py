"""Results and inputs, in process and through a Sandbox."""

import collections
import datetime
import enum
import math
import numbers
import types

import pytest

import noexec
from support import codes, depth_of, nested, on_small_stack

PLAIN = [
    None,
    True,
    False,
    0,
    -1,
    2**63 - 1,
    2**63,
    -(2**63),
    -(2**63) - 1,
    2**64 - 1,
    -(2**127),
    255 << 200,
    2.0,
    -0.0,
    5e-324,
    0.1 + 0.2,
    1e300 + 2.5j,
    "",
    "é\0😀\n",
    b"",
    b"\0\xff",
    [],
    (),
    {},
    (1,),
    {7},
    [1, (2.0, [b"3", {"k": {4}}]), None],
    {(1, 2): "tuple", None: [], 1.5: {}, b"k": ()},
    {"b": 1, "a": 2},
]


def echo(api, value, **options):
    return api.evaluate("x", profile="calc", inputs={"x": value}, **options)


def script(api, code):
    return api.evaluate(code, profile="script")


@pytest.mark.parametrize("value", PLAIN, ids=ascii)
def test_a_literal_gives_the_native_value(api, value):
    assert repr(api.evaluate(repr(value))) == repr(value)


@pytest.mark.parametrize("value", [*PLAIN, set(), frozenset(), {frozenset({1})}, -math.inf], ids=ascii)
def test_an_input_comes_back_unchanged(api, value):
    assert repr(echo(api, value)) == repr(value)


def test_a_nan_stays_a_nan(api):
    """Its bits do not survive: the evaluator uses them to tell one NaN from another."""
    assert all(map(math.isnan, echo(api, [math.nan, -math.nan])))


def test_an_int_of_any_size_is_a_value_but_not_a_text(api):
    assert api.evaluate("-10 ** 5000") == -(10**5000)
    assert echo(api, 1 << 4_000_000) == 1 << 4_000_000
    assert api.run("10 ** 5000")["error"]["type"] == "ValueError"


def test_a_range_is_native(api):
    assert repr(script(api, "[range(3), range(9, -2**40, -2)]")) == repr([range(3), range(9, -(2**40), -2)])


def test_cycles_through_lists_and_dicts_are_kept(api):
    outer = script(api, "a = []\nd = {'up': (a,)}\nd['me'] = d\na.append(d)\na")
    assert outer[0]["up"][0] is outer
    assert outer[0]["me"] is outer[0]


@pytest.mark.parametrize(
    ("code", "what"),
    [
        ("lambda: 1", "an object of type function"),
        ("[map(abs, [1])]", "an object of type map"),
        ("{1: 2}.keys()", "an object of type dict_keys"),
        ("t = ([],)\nt[0].append(t)\nt", "a tuple that contains itself"),
    ],
)
def test_a_result_that_is_not_data_is_an_error(api, code, what):
    with pytest.raises(noexec.EvaluationError, match=f"the result holds {what}") as caught:
        script(api, code)
    assert codes(caught.value.diagnostics) == ["result-type"]
    assert api.run(code, profile="script")["ok"]


def test_no_value_differs_from_none(api):
    assert api.evaluate("None") is None
    assert "type" not in api.run("# nothing")
    with pytest.raises(noexec.EvaluationError) as caught:
        api.evaluate("# nothing")
    assert codes(caught.value.diagnostics) == ["no-value"]


@pytest.mark.parametrize("wrap", [lambda x: [x], lambda x: (x,), lambda x: {"k": x}])
def test_the_deepest_value_passes_on_a_small_stack(api, wrap):
    deepest = nested(1000, wrap)
    assert on_small_stack(lambda: depth_of(echo(api, deepest))) == 1000
    with pytest.raises(noexec.RequestError, match="nested more than 1000 deep"):
        echo(api, wrap(deepest))


def test_deep_keys_that_collide_never_crash_the_host(api):
    # -1 and -2 have one hash, so CPython compares these tuples all the way down.
    code = "a, b = -1, -2\nfor _ in range(990): a, b = (a,), (b,)\n{a, b}"

    def outcome():
        try:
            return len(script(api, code))
        except noexec.Error as error:
            return error.kind

    assert on_small_stack(outcome) in (2, "limit")


def test_inputs_are_copies(api):
    given = [1]
    assert api.evaluate("x.append(2)\nx", profile="script", inputs={"x": given}) == [1, 2]
    assert given == [1]


def test_inputs_can_be_any_mapping(api):
    assert api.evaluate("n + 1", profile="calc", inputs=types.MappingProxyType({"n": 1})) == 2


def test_a_missing_input_is_a_name_error(api):
    with pytest.raises(noexec.EvaluationError) as caught:
        api.evaluate("n + 1", profile="calc")
    assert caught.value.type == "NameError"


class Colour(enum.IntEnum):
    RED = 1


def cyclic():
    rows = [1, {}]
    rows[1]["up"] = rows
    return rows


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"x": len}, "inputs['x'] is of type builtin_function_or_method; inputs hold only None, bool"),
        ({"x": [0, {"on": datetime.timezone.utc}]}, "inputs['x'][1]['on'] is of type datetime.timezone"),
        ({"x": {3: {object()}}}, "inputs['x'][3][a member] is of type object"),
        ({"x": {range(1): 1}}, "inputs['x'][a key] is of type range"),
        ({"x": collections.UserDict()}, "inputs['x'] is of type collections.UserDict"),
        ({"x": Colour.RED}, "inputs['x'] is of type test_values.Colour"),
        ({"x": bytearray()}, "inputs['x'] is of type bytearray"),
        ({"x": ("\ud800",)}, "inputs['x'][0] holds a lone surrogate"),
        ({"x": cyclic()}, "inputs['x'][1]['up'] is a container that contains itself"),
        ({"x": 1, "unread": ...}, "inputs['unread'] is of type ellipsis"),
        ({1: 1}, "`inputs` must have str keys, not int"),
        ({"\udc00": 1}, "`inputs` must have no lone surrogate in a key"),
        ([("x", 1)], "`inputs` must be a mapping, not list"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_an_input_that_is_not_plain_data_is_named(api, inputs, message):
    with pytest.raises(noexec.RequestError) as caught:
        api.evaluate("x", profile="calc", inputs=inputs)
    assert str(caught.value).startswith(message)
    assert api.run("x", profile="calc", inputs=inputs)["error"]["message"] == str(caught.value)


def test_a_shared_item_is_not_a_cycle(api):
    row = [1]
    assert echo(api, [row, [row], row]) == [[1], [[1]], [1]]


@pytest.mark.parametrize(
    "value", [nested(100, lambda x: [x, x]), ["a" * 10**6] * 10**5], ids=["tree", "text"]
)
def test_an_input_that_expands_hugely_meets_the_memory_limit(api, value):
    with pytest.raises(noexec.LimitError, match="memory limit exceeded"):
        echo(api, value, limits={"memory": 1 << 20})


@pytest.mark.parametrize(
    ("code", "expect"),
    [("[1]", list), ("1", (int, float)), ("None", int | None), ("1.5", numbers.Real), ("True", int | bool)],
)
def test_expect_admits(api, code, expect):
    assert repr(api.evaluate(code, expect=expect)) == code


@pytest.mark.parametrize(
    ("code", "expect", "message"),
    [
        ("(1,)", list, "the result must be list, not tuple"),
        ("True", int, "the result must be int, not bool"),
        ("1 < 2", (int, float), "the result must be int or float, not bool"),
        ("'1'", int | float, "the result must be int or float, not str"),
    ],
)
def test_expect_refuses(api, code, expect, message):
    with pytest.raises(noexec.EvaluationError) as caught:
        api.evaluate(code, expect=expect)
    assert str(caught.value) == f"TypeError: {message}"


@pytest.mark.parametrize("expect", [list[int], "list", 3])
def test_expect_that_cannot_be_checked_is_the_hosts_mistake(api, expect):
    with pytest.raises(noexec.RequestError, match="`expect` must be a class"):
        api.evaluate("[1]", expect=expect)
