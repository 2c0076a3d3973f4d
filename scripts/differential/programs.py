"""Random programs, from the templates in tests/programs. strict.rules explains their format."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path

PROFILES = ("strict", "calc", "script")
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
    for layer in PROFILES[: PROFILES.index(profile) + 1]:
        text = (RULES / f"{layer}.rules").read_text(encoding="utf-8")
        for section in text.split("\n@")[1:]:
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


class Generator:
    """Writes programs that a profile admits. One seed always gives the same ones."""

    def __init__(self, profile: str, seed: int) -> None:
        self.profile = profile
        self.rules = read_rules(profile)
        self.random = random.Random(f"{profile} {seed}").random

    def program(self) -> str:
        return self.expand(self.profile, {}, 0, 0)

    def expand(self, reference: str, aliases: dict[str, str], statements: int, expressions: int) -> str:
        name, *bindings = reference.split(" ")
        if bindings:
            aliases = aliases | dict(binding.split("=") for binding in bindings)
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

        def fill(match: re.Match[str]) -> str:
            text = self.expand(match[1], aliases, statements, expressions)
            if "\n" not in text:
                return text
            indent = template[: match.start()].rpartition("\n")[2]
            return text.replace("\n", "\n" + indent)

        return REFERENCE.sub(fill, template)
