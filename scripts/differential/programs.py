"""Random programs, from the templates in tests/programs. strict.rules explains their format."""

import random
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

PROFILES = ("strict", "calc", "script", "full")
RULES = Path(__file__).resolve().parents[2] / "tests" / "programs"
REFERENCE = re.compile(r"<([A-Za-z_]+(?: \w+=\w+)*)>")
MAX_EXPRESSION_DEPTH = 4
MAX_STATEMENT_DEPTH = 3


@dataclass
class Rule:
    choices: list[str] = field(default_factory=list)
    fallback: str | None = None


def read_rules(profile: str) -> dict[str, Rule]:
    """The rules of a profile, with those of the narrower ones."""
    rules: dict[str, Rule] = {}
    layers = PROFILES[: PROFILES.index(profile) + 1]
    for file in (
        file for name in layers for file in [RULES / f"{name}.rules", *sorted(RULES.glob(f"{name}/*"))]
    ):
        # The newline lets a file start with a rule.
        for section in ("\n" + file.read_text(encoding="utf-8")).split("\n@")[1:]:
            header, *lines = section.replace("\n| ", "\r").split("\n")
            name, _, fallback = header.partition(" else ")
            rule = rules.setdefault(name, Rule(fallback=fallback or None))
            for line in lines:
                rule.choices += choices_in(line)
    return rules


def choices_in(line: str) -> list[str]:
    if not line or line.startswith("#"):
        return []
    weight, text = re.split(r"(?<=^\d)x ", line) if re.match(r"\dx ", line) else ("1", line)
    return text.replace("\r", "\n").split(" ;; ") * int(weight)


@dataclass(frozen=True, slots=True)
class Reference:
    name: str
    bindings: dict[str, str]
    # What starts each further line of its expansion.
    newline: str
    following_text: str


@cache
def split(template: str) -> tuple[str, list[Reference]]:
    """The text before the first reference, and the references."""
    texts = REFERENCE.split(template)[::2]
    references = []
    for match, text in zip(REFERENCE.finditer(template), texts[1:], strict=True):
        name, *bindings = match[1].split(" ")
        indent = template[: match.start()].rpartition("\n")[2]
        references.append(Reference(name, dict(pair.split("=") for pair in bindings), "\n" + indent, text))
    return texts[0], references


class Generator:
    """Writes programs that a profile admits. One seed always gives the same ones."""

    def __init__(self, profile: str, seed: int) -> None:
        self.profile = profile
        self.rules = read_rules(profile)
        self.random = random.Random(f"{profile} {seed}").random

    def program(self) -> str:
        return self.expand(self.profile, {}, 0, 0)

    def expand(self, name: str, aliases: dict[str, str], statements: int, expressions: int) -> str:
        name = aliases.get(name, name)
        rule = self.rules[name]
        template = rule.choices[int(self.random() * len(rule.choices))] if rule.choices else ""
        if rule.fallback:
            if name[0].isupper():
                stop = self.random() * MAX_STATEMENT_DEPTH < statements
                statements += 1
            else:
                stop = self.random() * MAX_EXPRESSION_DEPTH < expressions
                expressions += 1
            template = rule.fallback if stop else template
        if "<" not in template:
            return template
        text, references = split(template)
        for reference in references:
            inner = aliases | reference.bindings if reference.bindings else aliases
            expansion = self.expand(reference.name, inner, statements, expressions)
            text += expansion.replace("\n", reference.newline) + reference.following_text
        return text
