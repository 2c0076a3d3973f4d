"""`literal_eval` and `parse_calls`, against CPython's own reading of the same texts."""

import ast
import json
import random
import re
import warnings

import pytest

import noexec

ATOMS = re.split(
    " +",
    "0 1 -1 +2 007 1_0 0x1F 0b2 1. .5 1e3 1e999 -0.0 2j -2j 1+2j 1-2j -1.5+0j 1j+1 1+1 555-1234 2*3 "
    "True False None ... true null x set() set([]) dict() --1 -True ~1 (1) (-1) -(1) (1)+(2j) *[1] "
    "'a' \"b\" '''c''' b'd' r'\\d' u'e' f'f' 'g''h' b'i''j' '\\n\\x41\\u00e9' '\\/' 'é' -'a' () [] {}",
)
NOISE = [*" ,:;()[]{}+-#'\\\n\t\f", "\r\n", " if 1 else 2", "=1", ".real", "[0]"]


def display(chance, depth=0):
    if depth > 2 or chance.random() < 0.4:
        return chance.choice(ATOMS)
    items = [display(chance, depth + 1) for _ in range(chance.randrange(4))]
    opening, closing = chance.choice(["[]", "()", "{}", "{}", ("", "")])
    if opening == "{" and chance.random() < 0.6:
        items = [f"{display(chance, 3)}: {item}" for item in items]
    return opening + chance.choice([", ", ",", ",\n "]).join(items) + chance.choice(["", ","]) + closing


def texts():
    chance = random.Random(15)
    for _ in range(30_000):
        text = display(chance)
        for _ in range(chance.choice([0, 0, 1, 2])):
            at = chance.choice([0, len(text), chance.randrange(len(text) + 1)])
            text = text[:at] + chance.choice(NOISE) + text[at + chance.randrange(2) :]
        yield text


def typed(value):
    if isinstance(value, dict):
        return [(typed(key), typed(item)) for key, item in value.items()], "dict"
    if isinstance(value, set):
        return sorted(map(repr, map(typed, value))), "set"
    return ([*map(typed, value)], type(value)) if isinstance(value, list | tuple) else repr(value)


def test_it_accepts_and_refuses_what_cpython_does():
    accepted = 0
    for text in texts():
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                expected = ast.literal_eval(text)
        except (SyntaxError, TypeError, ValueError):
            with pytest.raises(noexec.Error) as refusal:
                print(repr(text), noexec.literal_eval(text))
            assert refusal.value.diagnostics[0]["line"] and refusal.value.diagnostics[0]["hint"], text
        else:
            accepted += 1
            assert typed(noexec.literal_eval(text)) == typed(expected), text
    assert 5_000 < accepted < 25_000


def test_json_is_read_as_json_reads_it():
    value = {"a": [True, False, None, -1.5e-7, 10**30], "😀/é\n": {}}
    for text in (json.dumps(value), json.dumps(value, indent=2).replace("/", "\\/")):
        assert noexec.literal_eval(text, json=True) == value
        assert noexec.literal_eval(f"Here it is:\n```json\n{text}\n```\n", markdown=True) == value
        with pytest.raises(ValueError, match="cut short"):
            noexec.literal_eval(text[:-1], json=True)


def test_expect_and_limits():
    assert noexec.literal_eval("[1]", expect=list) == [1]
    with pytest.raises(noexec.EvaluationError):
        noexec.literal_eval("(1,)", expect=list)
    with pytest.raises(noexec.LimitError):
        noexec.literal_eval("[1, 2]", limits={"source": 3})


def test_calls():
    assert noexec.parse_calls("[f(1, b=2), a.b(c={'d': null})]", json=True) == [
        {"name": "f", "args": [1], "kwargs": {"b": 2}},
        {"name": "a.b", "args": [], "kwargs": {"c": {"d": None}}},
    ]
    with pytest.raises(noexec.RejectedError, match="line 1, column 3"):
        noexec.parse_calls("f(__import__('os'))")
