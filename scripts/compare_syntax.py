"""Compares noexec's front end with CPython 3.13's on mutated programs and generated literals.

    python3.13 scripts/compare_syntax.py --count 100000 --seed 1

A program that CPython refuses to compile must not pass the gate, one that it compiles must not be called a
syntax error, and a literal must have the same value. Mutants are only compiled, never run, by CPython.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import warnings
from collections.abc import Iterator
from typing import Any

SEEDS = r"""
x = y = [1, 2.5, *z, (a, b), {1: 2, **c}, {3}]
a, (b, *c), [d] = e[1:2, ::3], f(g, *h, i=1, **j)
x += -y ** 2 if not z else lambda p, /, q=1, *r, s, **t: p
x: int = 1¶y[0]: str¶del x, (y[1], [z])
def f(a, b=1, *, c: int = 2, **d) -> int:¶    global g¶    g = a¶    return a, *b
def f(x):¶    y = 1¶    def g():¶        nonlocal y¶        y += x¶    return g
for i, j in x, y:¶    if i < j <= 3:¶        break¶    elif i not in j:¶        continue¶else:¶    pass
while (n := n - 1) is not None:¶→try:¶→→raise A from b¶→except (A, B) as e:¶→→assert e, 'm'¶→except:¶→→pass
try: x¶finally: y; z
s = [(k := i) for i in x if i for j, l in i] + sum(i for i in x) + {i: j for i in x}
s = f'{x!r:>{w}} {y = } {{}}' 'a' rf"{d["k"]}\n"
from math import sqrt as r, pi¶import math as m, typing¶from math import *
if x:¶    y = (1 +  # c¶  2) \¶        * 3¶¶    # d¶z = 0x_f + 1_0.e-1j
match = type(case)¶print(match.count(1), sep='')
"""
PIECES = r"""
( ) [ ] { } , : ; . = := == * ** + - / // @ < ! -> += \ # ' " ''' f' b' ¶ ¶→ → _ 0 1 1. 0x e j x y f i None
and as assert break continue def del elif else except finally for from global if import in is lambda nonlocal
not or pass raise return try while match case type *x x=1 (x:=1) () [] é ＊
"""
LITERAL_PIECES = r"""
a é 😀 ¶ → \ \\ \' \" ' " \n \0 \77 \400 \8 \x4 \x41 \xff \u00e9 \U0001F600 \U00110000 \N{DASH} \N{BULLET}
\N{bullet} \N \¶ { } {{ }} {1} {1!r} {1:>3} {'a'} {"a"!a:^5} {1=} {1+1=:3} {1:{2}} {1:{2:{1}}}
{1,2} {1!=2} ! : = #
"""
NUMBER_PIECES = "0 0 1 7 9 _ . e E - + j x o b f 00 1e308 9223372036854775808"
SPACES = [" ", "  ", "\f", "\r", "\r\n"]


def decoded(text: str) -> str:
    return text.replace("¶", "\n").replace("→", "\t")


def pool(words: str) -> list[str]:
    return [decoded(word) for word in words.split()]


def mutant(rng: random.Random, seeds: list[str], pieces: list[str]) -> str:
    tokens = re.findall(r"\w+|\*\*|\s|.", rng.choice(seeds))
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(tokens) + 1)
        other = rng.randrange(len(tokens) + 1)
        added = rng.choice([[], [rng.choice(pieces)], [f" {rng.choice(pieces)} "], tokens[other : other + 4]])
        tokens[at : at + rng.choice([0, 1, 1, 2, 5])] = added
    # noexec lets a source be indented as a whole, so the margin is pinned.
    return "pass\n" + "".join(tokens)


def string(rng: random.Random, pieces: list[str]) -> str:
    prefix = rng.choice(["", "", "r", "b", "Rb", "u", "f", "f", "F", "rf"])
    quote = rng.choice(["'", '"', "'''", '"""'])
    return prefix + quote + "".join(rng.choices(pieces, k=rng.randint(0, 4))) + quote


def sources(rng: random.Random, count: int) -> Iterator[tuple[str, bool]]:
    """Yields each source, and whether it is an expression of literals, which is safe to evaluate."""
    seeds = [decoded(line) for line in SEEDS.strip().split("\n")]
    pieces, text, digits = pool(PIECES) + SPACES, pool(LITERAL_PIECES) + SPACES, pool(NUMBER_PIECES)
    for _ in range(count):
        kind = rng.random()
        if kind < 0.6:
            yield mutant(rng, seeds, pieces), False
        elif kind < 0.9:
            yield " ".join(string(rng, text) for _ in range(rng.choice([1, 1, 2]))), True
        else:
            yield "".join(rng.choices(digits, k=rng.randint(1, 6))), True


def disagreement(source: str, is_literal: bool, response: dict[str, Any]) -> str | None:
    error = response.get("error") or {}
    try:
        compile(source, "<source>", "exec")
    except (SyntaxError, ValueError) as refusal:
        return None if error.get("kind") in ("syntax", "rejected") else f"CPython refuses it: {refusal}"
    if error.get("kind") == "syntax":
        return f"CPython compiles it, but: {error['message']}"
    if not is_literal or response.get("repr") is None:
        return None
    try:
        expected = repr(eval(source, {"__builtins__": {}}))
    except SyntaxError:
        return None
    except Exception as failure:
        expected = repr(failure)
    return None if expected == response["repr"] else f"CPython gives {expected}, not {response['repr']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--command", default="target/release/noexec batch")
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if sys.version_info[:2] != (3, 13):
        parser.error("run this with CPython 3.13")
    warnings.simplefilter("ignore")
    cases = list(sources(random.Random(args.seed), args.count))
    requests = [
        json.dumps({"code": code, "profile": "script", "limits": {"fuel": 1000}}) for code, _ in cases
    ]
    done = subprocess.run(
        shlex.split(args.command), input="\n".join(requests).encode(), stdout=subprocess.PIPE, check=True
    )
    found = 0
    for (source, is_literal), line in zip(cases, done.stdout.splitlines(), strict=True):
        if why := disagreement(source, is_literal, json.loads(line)):
            found += 1
            print(f"{source!r}\n    {why}")
    print(f"{found} disagreements in {len(cases)} sources")
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(main())
