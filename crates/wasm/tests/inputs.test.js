import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { runInNewContext } from "node:vm";
import { Complex, evaluate, Float, JsonInputs, run } from "../pkg/node.js";

const calc = (inputs, limits) => ({ profile: "calc", inputs, limits });
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 1);

const SEEN_AS = [
  [null, "None"],
  [[true, false], "[True, False]"],
  [[2, -255, 2 ** 53 - 1], "[2, -255, 9007199254740991]"],
  [[2n, -(2n ** 64n)], "[2, -18446744073709551616]"],
  [[0.1, -0, 2 ** 53, 1e21, 5e-324], "[0.1, -0.0, 9007199254740992.0, 1e+21, 5e-324]"],
  [[NaN, Infinity, -Infinity], "[nan, inf, -inf]"],
  [new Float(2), "2.0"],
  [new Complex(1, -0), "(1-0j)"],
  ['é😀\n"\0', String.raw`'é😀\n"\x00'`],
  [[Uint8Array.of(0, 97), Buffer.from("abc").subarray(1)], String.raw`[b'\x00a', b'bc']`],
  [new Set([1, 2]), "{1, 2}"],
  [
    new Map([
      [1, "a"],
      ["1", "b"],
      [[1, [2]], [3]],
    ]),
    "{1: 'a', '1': 'b', (1, (2,)): [3]}",
  ],
  [Object.assign(Object.create(null), { a: {} }), "{'a': {}}"],
  [JSON.parse('{"__proto__": 1}'), "{'__proto__': 1}"],
  [
    runInNewContext("({ a: [new Map(), new Set([1]), new Uint8Array(1)] })"),
    String.raw`{'a': [{}, {1}, b'\x00']}`,
  ],
];

for (const [x, repr] of SEEN_AS) {
  test(`Python sees ${repr}`, () => assert.equal(run("x", calc({ x })).repr, repr));
}

const cycle = { rows: [] };
cycle.rows.push(cycle);

const REFUSED = [
  [undefined, "input x is undefined, which is not plain data"],
  [new Array(1), "input x[0] is undefined, which is not plain data"],
  [
    { rows: [0, { when: new Date() }] },
    'input x["rows"][1]["when"] is an instance of Date, which is not plain data',
  ],
  [() => 1, "input x is a function, which is not plain data"],
  [Symbol("s"), "input x is a symbol, which is not plain data"],
  [new (class Account {})(), "input x is an instance of Account, which is not plain data"],
  [Object.create({ inherited: 1 }), "input x is an instance of a class, which is not plain data"],
  [new Float64Array(1), "input x is an instance of Float64Array, which is not plain data"],
  [new Float("2"), "input x holds a string in place of a number"],
  [{ [Symbol("s")]: 1 }, "input x has a symbol as a key"],
  [["\ud83d"], "input x[0] holds a lone surrogate, which is not a character"],
  [{ "\ude00": 1 }, "a key or member of input x holds a lone surrogate, which is not a character"],
  [new Set([[{}]]), "a key or member of input x is an object, which Python cannot hash"],
  [cycle, 'input x["rows"][0] contains itself'],
  [nested(1001), "input x is nested more than 1000 deep"],
];

for (const [x, message] of REFUSED) {
  test(`refuses: ${message}`, () => {
    assert.throws(() => evaluate("1", calc({ x })), { name: "NoexecError", kind: "request", message });
    assert.equal(run("1", calc({ x })).error.message, message);
  });
}

const EQUAL_IN_PYTHON = [
  [1, true],
  [true, 1],
  [1, 1n],
  [new Float(-0), 0],
  [2 ** 60, 2n ** 60n],
  [new Float(0), false],
  [0.5, new Complex(0.5, 0)],
  [
    ["a", 1],
    ["a", true],
  ],
  [Uint8Array.of(1), Uint8Array.of(1)],
];

for (const keys of EQUAL_IN_PYTHON) {
  test(`refuses keys that Python would merge: ${inspect(keys)}`, () => {
    for (const x of [new Set(keys), new Map(keys.map((key) => [key, 0]))]) {
      assert.throws(() => evaluate("x", calc({ x })), { kind: "request", message: /would merge/ });
    }
  });
}

test("an input 1,000 deep is accepted", () => {
  assert.equal(evaluate("len(x)", calc({ x: nested(1000) })), 1);
});

test("an array shared 2^60 times over is refused, not expanded", () => {
  const x = Array.from({ length: 60 }).reduce((inner) => [inner, inner], 1);
  assert.throws(() => evaluate("1", calc({ x }, { memory: 1 << 20 })), {
    message: /larger than the memory limit/,
  });
});

test("inputs are copies", () => {
  const xs = [1];
  assert.deepEqual(evaluate("xs.append(2)\nxs", { profile: "script", inputs: { xs } }), [1, 2]);
  assert.deepEqual(xs, [1]);
});

test("a missing input is a NameError", () => {
  assert.throws(() => evaluate("y", calc({ x: 1 })), {
    type: "NameError",
    message: /name 'y' is not defined/,
  });
});

test("inputs must be a plain object", () => {
  for (const inputs of [[1], new Map([["x", 1]]), "x"]) {
    assert.throws(() => evaluate("1", calc(inputs)), { kind: "request", message: /must be a plain object/ });
  }
});

test("a getter may throw, or call noexec", () => {
  const getter = (get) => Object.defineProperty({}, "x", { enumerable: true, get });
  assert.throws(() => run("x", calc(getter(() => decodeURI("%")))), URIError);
  assert.equal(evaluate("x + 1", calc(getter(() => evaluate("2 * 3")))), 7);
});

test("inputs that cross in pieces arrive whole and in order", () => {
  const rows = Array.from({ length: 5000 }, (_, n) => [
    n,
    "é😀\n".repeat(n % 100),
    new Uint8Array(n % 300).fill(n),
  ]);
  const keyed = new Map(rows.map((row) => [row, new Set(["k".repeat(300)])]));
  const inputs = { first: 1, rows, keyed, last: "z".repeat(1000) };
  assert.deepEqual(evaluate("[first, rows, last]", calc(inputs)), [1, rows, inputs.last]);
  assert.equal(evaluate("[list(key) for key in keyed] == rows", calc(inputs)), true);
  keyed.set([...rows[0]], 0);
  assert.throws(() => evaluate("1", calc(inputs)), { message: /would merge/ });
});

test("a getter may pass large inputs of its own", () => {
  const xs = new Array(10_000).fill(1);
  const inputs = Object.defineProperty({ xs }, "n", {
    enumerable: true,
    get: () => evaluate("sum(xs)", calc({ xs })),
  });
  assert.equal(evaluate("n + sum(xs)", calc(inputs)), 20_000);
});

test("text counts against the memory limit by its bytes", () => {
  const x = "語".repeat(1 << 20);
  assert.throws(() => evaluate("1", calc({ x }, { memory: 1 << 20 })), {
    message: /larger than the memory limit/,
  });
});

test("JSON text keeps its order, its ints and its floats", () => {
  const json = new JsonInputs('{"d": {"10": 100000000000000000001,\n "2": 2.0}}');
  assert.equal(run("d", calc(json)).repr, "{'10': 100000000000000000001, '2': 2.0}");
  for (const text of ["{n", "[1]", '{"s": "\ud800"}', 1]) {
    assert.equal(run("1", calc(new JsonInputs(text))).error.kind, "request");
  }
});
