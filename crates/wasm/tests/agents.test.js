import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, describe, evaluate, evaluateAsync, Finish, run, runAsync, Session } from "../pkg/node.js";

const full = (functions, more) => ({ profile: "full", functions, ...more });
const throwing = (thrown) => () => {
  throw thrown;
};
const code = (response) => response.error.diagnostics[0].code;
const CATCH = "try:\n    f()\nexcept Exception as e:\n    result = type(e).__name__, str(e)";

test("data crosses both ways, once and in order", () => {
  const echo = (...values) => values;
  assert.deepEqual(evaluate("f(1, [2**70], k={'a'}), f()", full({ f: echo })), [
    [1, [2n ** 70n], { k: new Set("a") }],
    [],
  ]);
  const calls = [];
  const source =
    "class K:\n    def __hash__(self): return log('hash')\nsorted([3, 1], key=log), sum(log(x) for x in 'ab'), len({K()})";
  evaluate(source, full({ log: (value) => calls.push(value) }));
  assert.deepEqual(calls, [3, 1, "a", "b", "hash"]);
  assert.deepEqual(evaluate("f(), len(g())", full({ f() {}, g: () => Array(9999).fill("x".repeat(300)) })), [
    null,
    9999,
  ]);
});

test("a bad reply names the function", () => {
  const cyclic = [];
  cyclic.push(cyclic);
  for (const reply of [new Date(), { a: [() => 1] }, cyclic]) {
    assert.throws(
      () => evaluate("get()", full({ get: () => reply })),
      /get\(\) returned something that is not plain data: result/,
    );
  }
  assert.match(
    run("get()", full({ get: () => "x".repeat(1 << 27) })).error.message,
    /`get` returned is too large/,
  );
  assert.equal(run("f()", { functions: { f() {} } }).error.kind, "request");
  assert.equal(run("f()", full({ f: 1 })).error.kind, "request");
});

test("an exception can be caught, and the end of a run cannot", () => {
  assert.deepEqual(evaluate(CATCH, full({ f: throwing(new RangeError("no")) })), ["ValueError", "no"]);
  assert.deepEqual(evaluate(CATCH, full({ f: throwing("cancel") })), ["RuntimeError", "cancel"]);
  const { value, finished } = run(CATCH, full({ f: throwing(new Finish([1])) }));
  assert.deepEqual([value, finished], [[1], true]);
  assert.equal(code(run("while True: f()", full({ f() {} }, { limits: { host_calls: 3 } }))), "host_calls");
});

test("a function can use the engine, and push its own program out", () => {
  const crowd = () => Array.from({ length: 3 }, (_, n) => compile(`${n} #${"x".repeat(600_000)}`).evaluate());
  const program = compile(
    "f(), g(), f()",
    full({ f: () => evaluate("f() + 1", full({ f: () => 1 })), g: crowd }),
  );
  assert.deepEqual(program.evaluate(), [2, [0, 1, 2], 2]);
});

test("async functions are awaited, by several runs at once", async () => {
  const later = (value) => new Promise((resolve) => setTimeout(resolve, 5 - value, value));
  const program = compile("sorted([f(n), f(n) + 1], key=f)", full({ f: later }));
  assert.deepEqual(await Promise.all([1, 2, 3].map((n) => program.evaluateAsync({ n }))), [
    [1, 2],
    [2, 3],
    [3, 4],
  ]);
  assert.deepEqual(await evaluateAsync(CATCH, full({ f: () => Promise.reject(new TypeError("no")) })), [
    "TypeError",
    "no",
  ]);
  assert.match(
    run("f()", full({ f: () => Promise.reject(new Error("unseen")) })).error.message,
    /`f` is async/,
  );
  const inCallback = "class K:\n    def __hash__(self): return f(1)\n{K()}";
  assert.equal((await runAsync(inCallback, full({ f: later }))).error.kind, "rejected");
});

test("a wait ends at the timeout or the signal", async () => {
  const controller = new AbortController();
  const forever = () => new Promise(() => {});
  assert.equal(code(await runAsync(CATCH, full({ f: forever }, { timeout: 0.05 }))), "timeout");
  const waiting = runAsync(CATCH, full({ f: forever }, { signal: controller.signal, id: 7 }));
  controller.abort();
  assert.deepEqual([code(await waiting), (await waiting).id], ["cancelled", 7]);
});

test("describe lists the functions", () => {
  const search = Object.assign(() => [], { signature: "(query: str) -> list", doc: "Finds pages." });
  assert.ok(
    describe("script", { functions: { search } }).endsWith("search(query: str) -> list\n    Finds pages."),
  );
});

test("a session keeps its state through errors, until it is reset", () => {
  const session = new Session({ profile: "full", inputs: { xs: [1] }, limits: { fuel: 100_000 } });
  assert.equal(session.evaluate("\ndef f():\n    1 / 0\nxs.append(n)", { inputs: { n: 2 } }), null);
  assert.deepEqual(
    session.run("f()").error.diagnostics.map(({ cell, line }) => [cell, line]),
    [
      [1, 3],
      [2, 1],
    ],
  );
  assert.equal(code(session.run("xs.append(int(input()))\nwhile True: pass", { stdin: "3" })), "fuel");
  assert.deepEqual(session.evaluate("import time\nxs, int(time.time())", { now: new Date(60_000) }), [
    [1, 2, 3],
    60,
  ]);
  session.reset();
  assert.deepEqual(session.evaluate("xs"), [1]);
  session.close();
  assert.match(session.run("1").error.message, /closed/);
  assert.equal(new Session().run("x = 1").error.kind, "rejected");
});

test("a session takes one cell at a time", async () => {
  const controller = new AbortController();
  const session = new Session(
    full({ again: () => session.evaluate("1"), wait: () => new Promise(() => {}) }),
  );
  assert.match(session.run("again()").error.message, /busy/);
  const waiting = session.runAsync("x = 1\nwait()", { signal: controller.signal });
  assert.throws(() => session.reset(), /busy/);
  controller.abort();
  assert.equal(code(await waiting), "cancelled");
  assert.equal(await session.evaluateAsync("x"), 1);
});

test("ten thousand cells fit a small session", () => {
  const session = new Session({ profile: "calc", limits: { memory: 1 << 20 } });
  for (let n = 0; n < 10_000; n++) session.evaluate(`x = [${n}] * 20`);
  assert.equal(session.evaluate("x[0]"), 9999);
});
