"""The project's case files, through the wheel, on a thread with a 256 KiB stack."""

import json
import subprocess

import pytest
from casefiles import agrees, read
from verdict import observed

import noexec
from support import COMMAND, ROOT, codes, linux_only, on_small_stack

FILES = sorted(ROOT.glob("tests/cases/*.jsonl*"))
FIELDS = ("code", "profile", "entry", "inputs", "limits", "markdown")
every_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)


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
    if type(value).__name__ != response["type"]:
        return False
    # CPython's own repr recurses, so it cannot print the deepest values on this stack.
    deep = sum(map(response["repr"].count, "[({")) > 400
    return (
        deep
        or "int_digits" in case.get("limits", {})
        or sorted_sets(repr(value)) == sorted_sets(response["repr"])
    )


def failures(api, cases):
    def passes(case):
        response = api.run(**request(case))
        return meets(case, response) and evaluates_like(api, case, response)

    return on_small_stack(lambda: [(case["id"], case["code"][:200]) for case in cases if not passes(case)])


def test_there_are_case_files():
    assert {path.name.partition("-")[0] for path in FILES} >= {"strict", "calc", "script"}


@every_file
def test_in_process(path):
    assert failures(noexec, read(path)) == []


@linux_only
@every_file
def test_in_a_sandbox(path):
    with noexec.Sandbox(1) as sandbox:
        assert failures(sandbox, read(path)) == []


@every_file
def test_run_gives_exactly_the_batch_response(path):
    requests = [{"id": case["id"], **request(case)} for case in read(path)]
    lines = "".join(json.dumps(each) + "\n" for each in requests).encode()
    batch = subprocess.run([COMMAND, "batch"], input=lines, capture_output=True, check=True)
    for each, line in zip(requests, batch.stdout.splitlines(), strict=True):
        assert json.dumps(noexec.run(**each)) == json.dumps(json.loads(line))
