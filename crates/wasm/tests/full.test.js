import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile, evaluate, run } from "../pkg/node.js";

const full = { profile: "full" };
const READS_ALL = "import random, time\ninput(), int(time.time()), random.random()";

test("a program finds what the options say, and nothing else", () => {
  for (const now of ["1970-01-01T02:00:00+01:00", new Date(3_600_000)]) {
    const options = { ...full, stdin: "é\nb", now, seed: -7n };
    assert.deepEqual(evaluate(READS_ALL, options), ["é", 3600, 0.32383276483316237]);
    assert.deepEqual(compile(READS_ALL, options).evaluate(), ["é", 3600, 0.32383276483316237]);
  }
  assert.equal(evaluate("import random\nrandom.random()", full), 0.8444218515250481);
  assert.equal(run("import time\ntime.time()", full).error.kind, "rejected");
});

test("stderr is apart from stdout, in a response and in an error", () => {
  const code = "import sys\nprint('a')\nprint('b', file=sys.stderr)\n1 / 0";
  assert.throws(() => evaluate(code, full), { stdout: "a\n", stderr: "b\n" });
  assert.equal(run(code, full).stderr, "b\n");
});

test("a module that is left out is named", () => {
  const code = "import math\nmath.pi";
  assert.deepEqual(check(code, { ...full, modules: ["math"] }), []);
  assert.equal(check(code, { ...full, modules: [] })[0].module, "math");
});

test("a bad option is named", () => {
  const bad = {
    stdin: [1, "\ud800"],
    now: ["today", new Date(NaN)],
    seed: [1.5, 2n ** 63n],
    modules: ["math", [["math"]], ["numpy"], [undefined]],
  };
  for (const [name, values] of Object.entries(bad)) {
    for (const value of values)
      assert.throws(() => evaluate("1", { ...full, [name]: value }), {
        kind: "request",
        message: RegExp(name),
      });
  }
});

const RECURSING = {
  "__repr__ in a list": "class A:\n def __repr__(s): return repr([A()])\nrepr(A())",
  "__repr__ in the answer": "class A:\n def __repr__(s): return repr({1: (A(),)})\n[A()]",
  "__repr__ in deep lists": `class A:
 def __repr__(s):
  x = A()
  for _ in range(900): x = [x]
  return repr(x)
repr(A())`,
  "__format__ in a template": "class A:\n def __format__(s, f): return '{:{}}'.format(1, A())\nf'{A()}'",
  "__str__ in %": "class A:\n def __str__(s): return '%s' % A()\nstr(A())",
  "__lt__ in sorted": "class A:\n def __lt__(s, o): return sorted([A(), A()])\nsorted([A(), A()])",
  "__lt__ in tuples": "class A:\n def __lt__(s, o): return (A(),) < (A(),)\nA() < A()",
  "__hash__ in a dict": "class A:\n def __hash__(s): return len({(A(),): 1})\n{A(): 1}",
  "__eq__ in a dict": `class A:
 def __hash__(s): return 0
 def __eq__(s, o): return A() in {A(): 1}
A() == A()`,
  "__eq__ in values": "class A:\n def __eq__(s, o): return {1: [A()]} == {1: [A()]}\nA() == A()",
  "__eq__ in sets": `class A:
 def __hash__(s): return 0
 def __eq__(s, o): return {frozenset([A()])} == {frozenset([A()])}
A() == A()`,
};

for (const [name, code] of Object.entries(RECURSING)) {
  test(`an endless ${name} ends in a limit or a RecursionError, and not in a trap`, () => {
    for (const limits of [{}, { call_depth: 1e6 }]) {
      const { kind, type } = run(code, { ...full, limits }).error;
      assert.ok(kind === "limit" || type === "RecursionError", `${kind}: ${type}`);
    }
  });
}
