import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { initSync } from "../pkg/engine.js";
import { check, compile, defaultLimits, describe, evaluate, grammar, NoexecError, run } from "../pkg/node.js";

const calc = { profile: "calc" };
const engineBytes = () => initSync().memory.buffer.byteLength;

test("strict is the default everywhere", () => {
  assert.equal(run("abs(1)").error.kind, "rejected");
  assert.throws(() => evaluate("abs(1)"), { kind: "rejected" });
  assert.throws(() => compile("abs(1)"), { kind: "rejected" });
  assert.notDeepEqual(check("abs(1)"), []);
  assert.equal(describe(), describe("strict"));
});

test("an error carries its kind, type, diagnostics and what was printed", () => {
  assert.throws(
    () => evaluate("print('before')\nresult = 1 / 0", { profile: "script" }),
    (error) => {
      assert.ok(error instanceof NoexecError && error instanceof Error);
      assert.equal(error.message, "ZeroDivisionError: division by zero (line 2, column 10)");
      assert.deepEqual([error.kind, error.type, error.stdout], ["runtime", "ZeroDivisionError", "before\n"]);
      assert.deepEqual(
        error.diagnostics.map(({ line, column, end_column }) => [line, column, end_column]),
        [[2, 10, 15]],
      );
      return true;
    },
  );
});

test("check gates without running, and is empty exactly when the code is admitted", () => {
  assert.deepEqual(check("1 / 0"), []);
  assert.deepEqual(check("result = 500,000"), []);
  assert.deepEqual(
    check("import os\nimport sys").map(({ code, line }) => [code, line]),
    [
      ["import", 1],
      ["import", 2],
    ],
  );
  assert.throws(() => check("1", { profile: "wide" }), { kind: "request" });
});

test("columns count characters", () => {
  assert.equal(check("'😀😀' + x")[0].column, 8);
});

test("a lone surrogate in the code is refused, not replaced", () => {
  assert.throws(() => evaluate("'\ud800'"), { kind: "syntax", message: /lone surrogate/ });
});

test("run returns any id as it is", () => {
  const id = { big: 2n ** 70n };
  assert.equal(run("1", { id }).id, id);
  assert.equal(run("import os", { id }).id, id);
  assert.equal(run("1").id, null);
});

test("arguments that JSON would drop or change are request errors", () => {
  const bad = [NaN, Infinity, () => 1, "5", {}].map((fuel) => ({ limits: { fuel } }));
  for (const options of [
    ...bad,
    { limits: new Map([["fuel", 1]]) },
    { profile: Symbol() },
    "calc",
    null,
    [],
  ]) {
    assert.equal(run("1", options).error?.kind, "request");
  }
  for (const code of [undefined, 1, Buffer.from("1")])
    assert.match(run(code).error.message, /must be a string/);
  assert.equal(evaluate("1", { profile: undefined, limits: { fuel: 2n ** 63n, memory: undefined } }), 1);
});

test("a compiled program lists its names and warnings, and keeps nothing between runs", () => {
  const program = compile("total = price * count\ntotal + tax", calc);
  assert.deepEqual(program.names, ["price", "count", "tax"]);
  assert.equal(program.evaluate({ price: 2, count: 3, tax: 1 }), 7);
  assert.equal(program.run({ price: 2, count: 3 }).error.type, "NameError");
  assert.equal(program.run({ price: undefined }).error.kind, "request");
  assert.equal(compile("result = 500,000").warnings[0].code, "thousands-separator");
  assert.throws(() => compile("n", { ...calc, inputs: { n: 1 } }), { kind: "request" });
});

test("a compiled program keeps the options that it was given", () => {
  const options = { limits: { memory: 1000 } };
  const program = compile("'a' * 10000", options);
  options.limits.memory = 1 << 30;
  assert.equal(program.run().error.kind, "limit");
});

test("no call leaks the engine's memory, and old programs still run", () => {
  const text = "x".repeat(50_000);
  const first = compile("n + 1", calc);
  const churn = (rounds) => {
    for (let n = 0; n < rounds; n++) {
      compile(`'${text}' * ${n}`);
      run(`'${text}'`);
      check(`'${text}'`);
      assert.throws(() => evaluate(`'${text}' + 1`));
    }
  };
  churn(100);
  const before = engineBytes();
  churn(500);
  assert.ok(engineBytes() - before < 1 << 20, `grew from ${before} to ${engineBytes()} bytes`);
  assert.equal(first.evaluate({ n: 1 }), 2);
});

test("an oversized source is refused without being copied in", () => {
  const before = engineBytes();
  assert.equal(run("1".repeat(100 * defaultLimits().source)).error.diagnostics[0].code, "source");
  assert.ok(engineBytes() - before < 10 * defaultLimits().source);
});

test("the engine and its programs outlive the host's stack running out inside it", () => {
  const program = compile("n + 1", calc);
  const deep = `${"[".repeat(150)}${"]".repeat(150)}`;
  let stopped = false;
  const descend = () => {
    try {
      descend();
    } catch (error) {
      stopped ||= error.cause instanceof RangeError;
      run(deep);
    }
  };
  descend();
  assert.ok(stopped);
  assert.equal(run(deep).repr, deep);
  assert.equal(program.evaluate({ n: 1 }), 2);
});

test("describe and grammar follow the profile", () => {
  assert.match(describe("calc"), /sqrt/);
  assert.doesNotMatch(describe("strict"), /sqrt/);
  for (const profile of ["strict", "calc"]) {
    assert.equal(
      grammar(profile),
      readFileSync(new URL(`../../../grammar/${profile}.gbnf`, import.meta.url), "utf8"),
    );
  }
  assert.equal(grammar("script"), null);
  for (const profile of ["wide", 1, null]) {
    assert.throws(() => describe(profile), { kind: "request" });
    assert.throws(() => grammar(profile), { kind: "request" });
  }
});

test("a timeout ends a run, keeps what was printed, and starts again with each run", () => {
  const options = { profile: "script", limits: { fuel: 2n ** 63n }, timeout: 0.02 };
  const code = "print('before')\nwhile True: pass";
  const program = compile(code, options);
  for (const { error, stdout } of [run(code, options), program.run(), program.run()]) {
    assert.deepEqual([error.kind, error.diagnostics[0].code, stdout], ["limit", "timeout", "before\n"]);
  }
  assert.throws(() => evaluate(code, options), { kind: "limit" });
  assert.equal(evaluate("sum(i for i in range(10**6))", { ...calc, timeout: 3600 }), 499999500000);
});

test("a timeout is a number above zero", () => {
  for (const timeout of [0, -1, NaN, "1"]) assert.equal(run("1", { timeout }).error.kind, "request");
});

test("large inputs that are refused, or whose code is, leave nothing in the engine", () => {
  const rows = new Array(100_000).fill(1);
  const churn = (rounds) => {
    for (let n = 0; n < rounds; n++) {
      assert.equal(run("1", { ...calc, inputs: { rows, bad: undefined } }).error.kind, "request");
      assert.equal(run("1 +", { ...calc, inputs: { rows } }).error.kind, "syntax");
    }
  };
  churn(2);
  const before = engineBytes();
  churn(30);
  assert.ok(engineBytes() - before < 1 << 20);
});
