"""Runs generated programs on both implementations, and reports each distinct disagreement."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched, compress
from typing import TextIO

from shrink import shrink
from verdict import FAILURES, Verdict, differences, judge, observed
from worker import Json, Worker

# Small, so that a runaway program costs little.
LIMITS = {"fuel": 1_000_000, "memory": 4 << 20, "output": 1 << 18}
ORACLE_SECONDS = 0.2
BATCH = 200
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
        if self.verdict == Verdict.REFUSED:
            return (self.verdict, PARTICULARS.sub("_", seen["message"]))
        first = next(iter(differences(self.expect, seen)), ())
        return (self.verdict, *(PARTICULARS.sub("_", text)[:80] for text in first))

    def report(self) -> str:
        code = self.code.replace("\n", "\n    ")
        seen = self.response and observed(self.response)
        return f"{self.verdict}:\n    {code}\n  CPython {self.expect!s:.400}\n  noexec  {seen!s:.400}"


@dataclass
class Tally:
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    # Programs that noexec ran to their end. A generator whose programs fail early tests little.
    finished: int = 0

    def add(self, trial: Trial) -> None:
        self.verdicts[trial.verdict] += 1
        self.finished += bool(trial.response and trial.response["ok"])

    def passes(self) -> bool:
        return not any(self.verdicts[verdict] for verdict in FAILURES)

    def __str__(self) -> str:
        total = self.verdicts.total()
        verdicts = ", ".join(f"{self.verdicts[verdict]:,} {verdict}" for verdict in Verdict)
        return f"{total:,} programs, {self.finished / max(total, 1):.0%} ran to the end: {verdicts}"


@dataclass
class Campaign:
    profile: str
    noexec: Worker
    oracle: Worker
    # How many findings to print, and whether refusals count as findings.
    show: int
    refusals: bool
    saved: TextIO | None
    shrinks: bool

    def attempt(self, code: str) -> Trial:
        return next(self.attempt_all([code]))

    def attempt_all(self, programs: Iterable[str]) -> Iterator[Trial]:
        for codes in batched(programs, BATCH, strict=False):
            requests = [{"code": code, "profile": self.profile, "limits": LIMITS} for code in codes]
            responses = self.noexec.ask_all(requests)
            # Where noexec met a limit, CPython would only spend its whole allowance.
            asked = [not response or observed(response).get("error") != "limit" for response in responses]
            answers = iter(self.oracle.ask_all(list(compress(requests, asked))))
            for code, response, was_asked in zip(codes, responses, asked, strict=True):
                expect = next(answers) if was_asked else None
                yield Trial(code, expect, response, judge(code, expect, response))

    def shrunk(self, trial: Trial) -> Trial:
        def still_holds(code: str) -> bool:
            other = self.attempt(code)
            if trial.verdict == Verdict.REFUSED:
                return other.symptom() == trial.symptom()
            return other.verdict == trial.verdict

        return self.attempt(shrink(trial.code, still_holds))

    def record(self, trial: Trial, number: int) -> None:
        print(trial.report(), flush=True)
        if self.saved and trial.expect is not None:
            case = {"id": number, "code": trial.code, "profile": self.profile, "expect": trial.expect}
            print(json.dumps(case), file=self.saved, flush=True)

    def run(self, programs: Iterable[str]) -> Tally:
        wanted = (*FAILURES, Verdict.REFUSED) if self.refusals else FAILURES
        tally = Tally()
        met: set[tuple[str, ...]] = set()
        shown: set[tuple[str, ...]] = set()
        for number, trial in enumerate(self.attempt_all(programs)):
            tally.add(trial)
            if trial.verdict not in wanted or len(shown) >= self.show:
                continue
            # A bare wrong value says nothing of its cause until it is shrunk.
            symptom = trial.symptom()
            if symptom in met and (trial.verdict == Verdict.REFUSED or len(set(symptom[2:])) > 1):
                continue
            met.add(symptom)
            trial = self.shrunk(trial) if self.shrinks else trial
            identity = (
                trial.symptom() if trial.verdict != Verdict.WRONG else (PARTICULARS.sub("_", trial.code),)
            )
            if identity not in shown:
                shown.add(identity)
                self.record(trial, number)
        return tally
