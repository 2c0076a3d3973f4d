"""A Sandbox whose worker is a stand-in that sends whatever the test chooses."""

import json
import random

import pytest

import noexec
from noexec import _replies, _worker
from support import linux_only, on_small_stack

pytestmark = linux_only


def number(value):
    return value.to_bytes(8, "little")


def message(contents):
    return number(len(contents)) + contents


def response(code="1", **changes):
    return b"R" + json.dumps({**noexec.run(code), **changes}).encode()


def stand_in(monkeypatch, greeting, reply=b""):
    boot = (
        f"import os; os.write(1, {message(greeting)}); os.read(0, 9999); os.write(1, {reply}); os.read(0, 1)"
    )
    monkeypatch.setattr(_worker, "_BOOT", boot)


def test_the_stand_in_can_answer_properly(monkeypatch):
    stand_in(monkeypatch, b"", message(b"V[i" + number(5) + b"."))
    with noexec.Sandbox() as sandbox:
        assert sandbox.evaluate("1") == [5]


def test_a_worker_that_cannot_confine_itself_gets_no_request(monkeypatch):
    stand_in(monkeypatch, b"Landlock is missing")
    with pytest.raises(noexec.SandboxError, match="cannot confine a worker: Landlock is missing"):
        noexec.Sandbox()


MALFORMED = {
    "empty": b"",
    "unknown tag": b"V!",
    "unclosed": b"V[N",
    "two values": b"VNN",
    "too deep": b"V" + b"(" * 5000 + b"." * 5000,
    "overlong str": b"Vs" + number(2**62),
    "bad UTF-8": b"Vs" + message(b"\xff"),
    "unhashable key": b"V{[.N.",
    "key alone": b"V{N.",
    "cycle to nowhere": b"V[^" + number(2) + b".",
    "zero step": b"Vr" + bytes(48),
    "deep JSON": b"R" + b"[" * 5000,
    "not a response": b"R[]",
    "wrong field type": response(stdout=1),
    "no text": response(text=None),
    "no error": response(ok=False),
    "bad warning": response(warnings=[{"code": "x"}]),
    "unknown kind": response("1 +").replace(b'"kind": "syntax"', b'"kind": "other"'),
}
REPLIES = {name: message(contents) for name, contents in MALFORMED.items()} | {
    "huge": number(2**40),
    "two replies": message(b"VN") * 2,
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_a_malformed_reply_is_a_clear_error(monkeypatch, reply):
    stand_in(monkeypatch, b"", reply)
    with noexec.Sandbox() as sandbox:
        assert "malformed reply" in on_small_stack(lambda: sandbox.run("1"))["error"]["message"]
        with pytest.raises(noexec.LimitError, match="malformed reply"):
            on_small_stack(lambda: sandbox.evaluate("1"))


def test_random_replies_give_a_value_or_an_error():
    chance = random.Random(1)
    pieces = [
        *(bytes([tag]) for tag in b"[({<#......NTF"),
        b"i" + number(1),
        b"^" + number(1),
        b"s" + number(0),
    ]
    outcomes = set()
    for _ in range(20_000):
        try:
            value = _replies.decode(True, b"V" + b"".join(chance.choices(pieces, k=chance.randrange(8))))
        except noexec.LimitError as error:
            value = error
        outcomes.add(type(value))
    assert outcomes >= {list, tuple, dict, set, frozenset, noexec.LimitError}


def call(name=b"f", count=0, rest=b""):
    return message(b"C" + message(name) + number(2**64 - 1) + number(count) + rest)


CALLS = {
    "unknown name": call(b"system"),
    "missing argument": call(count=2**60, rest=b"N"),
    "cyclic argument": call(count=1, rest=b"[^" + number(1) + b"."),
    "opaque argument": call(count=1, rest=b"?" + message(b"ellipsis")),
    "bad date": call(count=1, rest=b"$" + message(b"date") + message(b"2027-02-30")),
    "zero denominator": call(count=1, rest=b"/" + message(b"\1") + message(b"")),
    "keyword alone": call(rest=message(b"k")),
    "two at once": call() * 2,
}


@pytest.mark.parametrize("sent", CALLS.values(), ids=CALLS)
def test_a_malformed_call_stops_the_worker_and_reaches_no_function(monkeypatch, sent):
    stand_in(monkeypatch, b"", sent)
    calls = []
    with noexec.Sandbox() as sandbox, pytest.raises(noexec.LimitError, match="malformed reply"):
        sandbox.evaluate("1", profile="calc", functions={"f": lambda *args, **_: calls.append(args)})
    assert not calls


def test_the_parent_counts_the_calls(monkeypatch):
    boot = f"import os\nos.write(1, {message(b'')})\nwhile os.read(0, 9999): os.write(1, {call()})"
    monkeypatch.setattr(_worker, "_BOOT", boot)
    calls = []
    with noexec.Sandbox() as sandbox, pytest.raises(noexec.LimitError, match="malformed reply"):
        sandbox.evaluate(
            "1", profile="calc", functions={"f": lambda: calls.append(1)}, limits={"host_calls": 3}
        )
    assert len(calls) == 3
