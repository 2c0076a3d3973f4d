import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { generation } from "../pkg/boundary.js";
import { compile, Complex, evaluate, evaluateAsync, run, Session } from "../pkg/node.js";

const script = { profile: "script" };

const RESULTS = [
  ["None", null],
  ["[True, False]", [true, false]],
  ["[0, -255, 2**53 - 1, 1 - 2**53]", [0, -255, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER]],
  [
    "[2**53, -2**53, -2**63, 2**63, -2**64]",
    [2n ** 53n, -(2n ** 53n), -(2n ** 63n), 2n ** 63n, -(2n ** 64n)],
  ],
  ["10**5000", 10n ** 5000n],
  ["[0.1 + 0.2, -0.0, 5e-324, 1.7976931348623157e308]", [0.1 + 0.2, -0, Number.MIN_VALUE, Number.MAX_VALUE]],
  ["[1e999, -1e999, 1e999 - 1e999]", [Infinity, -Infinity, NaN]],
  ["1.5 - 2j", new Complex(1.5, -2)],
  [String.raw`['', '\ufeffé😀', 'a\n)\r\0"\\']`, ["", "\ufeffé😀", 'a\n)\r\0"\\']],
  [String.raw`[b'', b'\x00\xffa']`, [new Uint8Array(), Uint8Array.of(0, 255, 97)]],
  ["((), [], {}, (1, [2]))", [[], [], {}, [1, [2]]]],
  ["{1, 'a', (2, 3)}", new Set([1, "a", [2, 3]])],
  ["{'a': None, '': {'b': 1}}", { a: null, "": { b: 1 } }],
  [
    "{1: 'int', '1': 'str', None: 0, (1,): {}}",
    new Map([
      [1, "int"],
      ["1", "str"],
      [null, 0],
      [[1], {}],
    ]),
  ],
  [
    "{2**53 + 1: 'int', 2.0**53: 'float'}",
    new Map([
      [2n ** 53n + 1n, "int"],
      [2 ** 53, "float"],
    ]),
  ],
];

for (const [code, expected] of RESULTS) {
  test(`evaluates ${code}`, () => assert.deepEqual(evaluate(code), expected));
}

test("a frozenset is a Set", () => {
  assert.deepEqual(evaluate("frozenset([1, 2])", script), new Set([1, 2]));
});

test("a key __proto__ stays data", () => {
  const result = evaluate("{'__proto__': {'admin': True}}");
  assert.deepEqual(Object.entries(result), [["__proto__", { admin: true }]]);
  assert.equal(Object.getPrototypeOf(result), Object.prototype);
});

test("a container that holds itself does so in JavaScript too", () => {
  const result = evaluate("xs = []\nd = {'xs': xs}\nxs += [xs, d, {1: xs}]\nd", script);
  assert.equal(result.xs[0], result.xs);
  assert.equal(result.xs[1], result);
  assert.equal(result.xs[2].get(1), result.xs);
});

test("a value 1,000 deep converts", () => {
  let depth = 0;
  for (let value = evaluate("x = []\nfor _ in range(999): x = [x]\nx", script); value; value = value[0])
    depth++;
  assert.equal(depth, 1000);
});

const LOSSY = [
  ["[range(3)]", /'range' object/],
  ["lambda: 1", /'function' object/],
  ["{'a': 1}.keys()", /'dict_keys' object/],
  ["{-0.0}", /-0\.0 as a key/],
  ["{-0.0: 1}", /-0\.0 as a key/],
];

for (const [code, message] of LOSSY) {
  test(`refuses to convert ${code}`, () => {
    assert.throws(() => evaluate(code, script), {
      name: "NoexecError",
      kind: "runtime",
      type: "TypeError",
      message,
    });
  });
}

test("no value is an error, unlike None", () => {
  assert.throws(() => evaluate("# nothing"), { name: "NoexecError", kind: "runtime", type: "NameError" });
});

/** Ints whose hashes in V8 end in 16 zero bits, made by undoing its mixing function step by step. */
const COLLIDING_INTS = `
def unfold(value, shift):
    return value ^ (value >> shift) ^ (value >> 2 * shift) if shift > 10 else unfold(value ^ (value >> shift), 2 * shift)
def key(hash):
    hash = unfold(hash, 16) * pow(2057, -1, 2**32) % 2**32
    hash = unfold(hash, 4) * pow(5, -1, 2**32) % 2**32
    return ((unfold(hash, 12) + 1) * pow(32767, -1, 2**32) + 2**31) % 2**32 - 2**31
{key(i << 16) for i in range(30000)}`;

test("keys that would take JavaScript quadratic time are refused, and as many others are not", () => {
  const shifted = ["{i << 64 for i in range(10**5)}", "[{i << 64: 0 for i in range(2000)}] * 50"];
  for (const code of [...shifted, COLLIDING_INTS]) {
    assert.throws(() => evaluate(code, script), { kind: "limit", message: /collide/ });
  }
  for (const key of ["i", "i / 7", "i << 32", "2**64 + i"]) {
    assert.equal(evaluate(`{${key} for i in range(10**5)}`, script).size, 10 ** 5);
  }
});

test("keys that look like indices do not each take an array", () => {
  const entry = JSON.stringify(new URL("../pkg/node.js", import.meta.url));
  const program = `import(${entry}).then(({ evaluate }) => console.log(evaluate("[{'1000': 1}] * 50000").at(-1)))`;
  const printed = execFileSync("node", ["--max-old-space-size=64", "-e", program], { encoding: "utf8" });
  assert.equal(printed, "{ '1000': 1 }\n");
});

test("the memory of a large run is let go, but not from under a session or a waiting run", async () => {
  const script = { profile: "script" };
  const large = "len([0] * 3_000_000 + [1] * 4_000_000)";
  const limits = { memory: 2 ** 28 };
  const formula = compile("n + 1", { profile: "calc" });
  const before = generation();
  assert.equal(evaluate(large, { ...script, limits }), 7_000_000);
  assert.equal(generation(), before + 1);
  assert.equal(formula.evaluate({ n: 1 }), 2);

  const session = new Session(script);
  session.evaluate("kept = 5");
  evaluate(large, { ...script, limits });
  assert.equal(session.evaluate("kept"), 5);
  session.close();

  const functions = { later: async () => (await null) ?? evaluate(large, { ...script, limits }) };
  assert.equal(await evaluateAsync("later() + 1", { ...script, functions }), 7_000_001);
});

test("a long list of numbers keeps each of them", () => {
  const items = "0, -7, 2**53 - 1, 1 - 2**53, 0.1, -0.0, 1e300, 5e-324";
  const expected = [0, -7, 2 ** 53 - 1, 1 - 2 ** 53, 0.1, -0, 1e300, 5e-324];
  assert.deepEqual(evaluate(`[[${items}], (${items})]`), [expected, expected]);
  assert.deepEqual(evaluate(`[${items}, 2**53]`), [...expected, 2n ** 53n]);
  assert.deepEqual(evaluate(`[${items}, 1e999]`), [...expected, Infinity]);
  assert.deepEqual(evaluate(`[${items}, True]`), [...expected, true]);
});

test("a long response has both its texts, whatever they hold", () => {
  const piece = ',"text":,"repr":';
  const long = piece.repeat(10_000);
  const [list, str] = [`['${piece}' * 10_000]`, `'${piece}' * 10_000`].map((code) => run(code));
  assert.deepEqual([list.repr, list.text, list.value], [`['${long}']`, `['${long}']`, [long]]);
  assert.deepEqual([str.repr, str.text, str.value], [`'${long}'`, long, long]);
});
