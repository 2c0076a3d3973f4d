"""Runs generated programs on both implementations, and reports each distinct disagreement."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from typing import TextIO

from programs import Generator
from shrink import shrink
from verdict import FAILURES, REFUSALS, Verdict, differences, judge, observed
from worker import Json, Worker

# Small, so that a runaway program costs little.
LIMITS = {"fuel": 5_000_000, "memory": 16 << 20, "output": 1 << 20}
ORACLE_SECONDS = 0.2
PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|[-+]?\d[\d.e+-]*")


@dataclass
class Trial:
    code: str
    expect: Json | None
    response: Json | None
    verdict: Verdict

    def symptom(self) -> tuple[str, ...]:
        """What went wrong, without the particular numbers and strings."""
        if not self.response or self.expect is None:
            return (self.verdict,)
        seen = observed(self.response)
        if self.verdict in REFUSALS:
            return (self.verdict, PARTICULARS.sub("_", seen["message"]))
        first = next(iter(differences(self.expect, seen)), ())
        return (self.verdict, *(PARTICULARS.sub("_", text)[:80] for text in first))

    def report(self) -> str:
        code = self.code.replace("\n", "\n    ")
        seen = self.response and observed(self.response)
        return f"{self.verdict}:\n    {code}\n  CPython {self.expect!s:.400}\n  noexec  {seen!s:.400}"


@dataclass
class Campaign:
    profile: str
    noexec: Worker
    oracle: Worker
    # How many findings to shrink and print, and whether refusals count as findings.
    show: int
    refusals: bool
    saved: TextIO | None

    def attempt(self, code: str) -> Trial:
        request = {"code": code, "profile": self.profile, "limits": LIMITS}
        expect, response = self.oracle.ask(request), self.noexec.ask(request)
        return Trial(code, expect, response, judge(code, expect, response))

    def shrunk(self, trial: Trial) -> Trial:
        def still_holds(code: str) -> bool:
            other = self.attempt(code)
            return (
                other.symptom() == trial.symptom()
                if trial.verdict in REFUSALS
                else other.verdict == trial.verdict
            )

        return self.attempt(shrink(trial.code, still_holds))

    def record(self, trial: Trial, name: str) -> None:
        print(trial.report(), flush=True)
        if self.saved and trial.expect is not None:
            case = {"id": name, "code": trial.code, "profile": self.profile, "expect": trial.expect}
            print(json.dumps(case), file=self.saved, flush=True)

    def run(self, seed: int, count: int) -> Counter[Verdict]:
        generator = Generator(self.profile, seed)
        wanted = FAILURES + REFUSALS if self.refusals else FAILURES
        counts: Counter[Verdict] = Counter()
        met: set[tuple[str, ...]] = set()
        shown: set[tuple[str, ...]] = set()
        for number in range(count):
            trial = self.attempt(generator.program())
            counts[trial.verdict] += 1
            if trial.verdict not in wanted or len(shown) >= self.show:
                continue
            # A bare wrong value says nothing of its cause until it is shrunk.
            symptom = trial.symptom()
            if symptom in met and len(set(symptom[2:])) > 1:
                continue
            met.add(symptom)
            trial = self.shrunk(trial)
            identity = (
                trial.symptom() if trial.verdict != Verdict.WRONG else (PARTICULARS.sub("_", trial.code),)
            )
            if identity not in shown:
                shown.add(identity)
                self.record(trial, f"{seed}-{number}")
        return counts
