"""Loads the grammars in a real constrained-decoding engine, and feeds it the examples a byte at a time."""

import json
from pathlib import Path

import llguidance
import pytest

HERE = Path(__file__).parents[1]
EXAMPLES = json.loads((HERE / "examples.json").read_text(encoding="utf-8"))
TOKENIZER = llguidance.LLTokenizer("byte")


def load(profile):
    return llguidance.grammar_from("gbnf", (HERE / f"{profile}.gbnf").read_text(encoding="utf-8"))


GRAMMARS = {profile: load(profile) for profile in EXAMPLES}


def can_write(profile, code):
    matcher = llguidance.LLMatcher(TOKENIZER, GRAMMARS[profile], log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(TOKENIZER.tokenize_str(code)) and matcher.is_accepting()


def examples(verdict):
    return [(profile, code) for profile, lists in EXAMPLES.items() for code in lists[verdict]]


@pytest.mark.parametrize("profile", EXAMPLES)
def test_the_grammar_loads(profile):
    assert llguidance.LLMatcher.validate_grammar(GRAMMARS[profile], TOKENIZER) == ""


@pytest.mark.parametrize(
    ("profile", "code"), [*examples("admitted"), *(("calc", code) for code in EXAMPLES["strict"]["admitted"])]
)
def test_a_model_can_write_what_the_gate_admits(profile, code):
    assert can_write(profile, code)


@pytest.mark.parametrize(("profile", "code"), examples("refused"))
def test_a_model_cannot_write_what_the_gate_refuses(profile, code):
    assert not can_write(profile, code)
