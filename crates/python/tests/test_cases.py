"""The project's case files, through the wheel, on a thread with a 256 KiB stack."""

import builtins
import json
import re
import subprocess
import sys

import pytest
from casefiles import agrees, read
from verdict import observed

import noexec
from support import COMMAND, ROOT, codes, on_small_stack

FILES = sorted(ROOT.glob("tests/cases/*.jsonl*"))
INSTANCE = re.compile(r"\w\(|<\w")
FIELDS = ("code", "profile", "entry", "inputs", "limits", "markdown", "stdin", "now", "seed", "modules")


def request(case):
    return {name: case[name] for name in FIELDS if name in case}


def meets(case, response):
    expect, error = case["expect"], response.get("error", {})
    if "kind" in expect:
        coded = "code" not in expect or expect["code"] in codes(error.get("diagnostics", []))
        return error.get("kind") in expect["kind"] and coded
    if error.get("kind") in ("syntax", "rejected"):
        # The gate finds before the run what CPython finds during it.
        return expect.get("error") in ("SyntaxError", "NameError", "AttributeError")
    return agrees(case, observed(response))


def sorted_sets(text):
    """Characters in order, since a set that is built again in CPython may iterate differently."""
    return sorted(text) if "{" in text else text


def evaluates_like(api, case, response):
    try:
        value = api.evaluate(**request(case))
    except noexec.Error as error:
        if response["ok"]:
            return codes(error.diagnostics) in (["no-value"], ["result-type"])
        return error.diagnostics == response["error"]["diagnostics"]
    if not response["ok"]:
        return "integer string conversion" in response["error"]["message"]
    has_instance = INSTANCE.search(response["repr"]) or response["type"] not in vars(builtins)
    if case.get("profile") == "full" and has_instance:
        # An instance comes as its plain equivalent, which has another repr.
        return "value" not in response or json.loads(json.dumps(value)) == response["value"]
    if type(value).__name__ != response["type"]:
        return False
    # CPython's own repr recurses, so it cannot print the deepest values on this stack.
    deep = sum(map(response["repr"].count, "[({")) > 400
    return (
        deep
        or "int_digits" in case.get("limits", {})
        or sorted_sets(repr(value)) == sorted_sets(response["repr"])
    )


def batch(cases):
    lines = "".join(json.dumps({"id": case["id"], **request(case)}) + "\n" for case in cases).encode()
    done = subprocess.run([COMMAND, "batch"], input=lines, capture_output=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def faults(api, case, batch_response):
    response = api.run(**request(case), id=case["id"])
    if not meets(case, response):
        yield "`run` is wrong"
    # As text, since 2 == 2.0 and the order of fields counts.
    if json.dumps(response) != json.dumps(batch_response):
        yield "`run` differs from the batch response"
    if not evaluates_like(api, case, response):
        yield "`evaluate` differs from `run`"


def failures(api, cases, batch_responses):
    return on_small_stack(
        lambda: [
            (case["id"], case["code"][:200], fault)
            for case, batch_response in zip(cases, batch_responses, strict=True)
            for fault in faults(api, case, batch_response)
        ]
    )


def test_there_are_case_files():
    assert {path.name.partition("-")[0] for path in FILES} >= {"strict", "calc", "script", "full"}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_in_process_and_in_a_sandbox(path):
    cases = read(path)
    batch_responses = batch(cases)
    assert failures(noexec, cases, batch_responses) == []
    if sys.platform == "linux":
        with noexec.Sandbox(1, timeout=600) as sandbox:
            assert failures(sandbox, cases, batch_responses) == []
