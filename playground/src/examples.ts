import { BLANK, type Draft } from "./draft.js";

export interface Example {
  title: string;
  /** Whether it shows noexec saying no. */
  refused: boolean;
  draft: Draft;
}

function example(title: string, lines: string[], choices: Partial<Draft> = {}): Example {
  return { title, refused: false, draft: { ...BLANK, ...choices, code: lines.join("\n") } };
}

function refusal(...parts: Parameters<typeof example>): Example {
  return { ...example(...parts), refused: true };
}

export const FIRST_EXAMPLE = example("A sum", [
  "# Edit this, or pick an example above. It runs as you type.",
  "result = (16 - 3 - 4) * 2 + 0.5",
]);

export const EXAMPLES: readonly Example[] = [
  FIRST_EXAMPLE,
  example("Big integers", ["# Exact at any size: a Mersenne prime of 157 digits.", "result = 2 ** 521 - 1"]),
  example(
    "A formula",
    [
      "# A formula from a user, and inputs from your program.",
      "rate = percent / 100 / 12",
      "payment = loan * rate / (1 - (1 + rate) ** (-12 * years))",
      'result = f"{payment:,.2f} a month"',
    ],
    { profile: "calc", inputs: '{"loan": 250000, "percent": 4.5, "years": 30}' },
  ),
  example(
    "A program",
    [
      "def primes(limit):",
      "    sieve = [True] * limit",
      "    for n in range(2, math.isqrt(limit) + 1):",
      "        if sieve[n]:",
      "            for multiple in range(n * n, limit, n):",
      "                sieve[multiple] = False",
      "    return [n for n in range(2, limit) if sieve[n]]",
      "",
      "for limit in limits:",
      "    found = primes(limit)",
      '    print(f"below {limit:>6,}: {len(found):>5,} primes")',
      'result = {"count": len(found), "largest": found[-1]}',
    ],
    { profile: "script", inputs: '{"limits": [10, 100, 1000, 10000]}' },
  ),
  example(
    "A model’s reply",
    [
      "Count the five-card hands that hold a full house:",
      "",
      "```python",
      "from math import comb",
      "",
      "def solve():",
      "    triples = 13 * comb(4, 3)",
      "    pairs = 12 * comb(4, 2)",
      "    return triples * pairs",
      "```",
    ],
    { profile: "script", entry: "solve()", markdown: true },
  ),
  example(
    "Classes",
    [
      "from dataclasses import dataclass",
      "from fractions import Fraction",
      "",
      "@dataclass",
      "class Die:",
      "    sides: int",
      "",
      "    def __iter__(self):",
      "        yield from range(1, self.sides + 1)",
      "",
      "rolls = [a + b for a in Die(6) for b in Die(8)]",
      "result = Fraction(rolls.count(7), len(rolls))",
    ],
    { profile: "full" },
  ),
  example(
    "Reading input",
    [
      "import re, sys",
      "from collections import Counter",
      "",
      "top = int(input())",
      'words = re.findall(r"\\w+", sys.stdin.read().lower())',
      "result = Counter(words).most_common(top)",
    ],
    { profile: "full", stdin: "2\nTo be, or not to be,\nthat is the question." },
  ),
  refusal("A dunder walk", [
    "# The classic way out of a Python sandbox.",
    "result = ().__class__.__base__.__subclasses__()",
  ]),
  refusal("9**9**9", [
    "# This has 369 million digits. It is refused before any is computed.",
    "result = 9**9**9",
  ]),
  refusal("An endless loop", ["n = 0", "while True:", "    n += 1"], { profile: "script" }),
  refusal("Not quite Python", [
    "# Nothing is repaired by guessing. A hint says what to write.",
    "result = 12 × 7",
  ]),
];
