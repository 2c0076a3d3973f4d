import assert from "node:assert/strict";
import { test } from "node:test";
import * as whole from "../pkg/node.js";
import * as strict from "../pkg/strict/node.js";

const { check, compile, evaluate, run, Tagged } = whole;

test("both builds read literals and calls", () => {
  for (const { literalEval, parseCalls } of [whole, strict]) {
    assert.deepEqual(literalEval("{'a': (1, -2.5), 'b': set()}"), { a: [1, -2.5], b: new Set() });
    assert.deepEqual(literalEval("Here:\n```json\n[true, None]\n```", { markdown: true, json: true }), [
      true,
      null,
    ]);
    assert.throws(() => literalEval("[555-1234]"), { kind: "rejected" });
    assert.throws(() => literalEval("[1, 2"), /cut short/);
    assert.deepEqual(parseCalls("a.f(1, b=2)"), [{ name: "a.f", args: [1], kwargs: { b: 2 } }]);
  }
  assert.throws(() => new strict.Session(), { kind: "request" });
});

test("decimals, fractions and times are exact", () => {
  const texts = {
    decimal: "1.10",
    fraction: "-1/3",
    date: "2027-03-01",
    time: "09:30:00",
    datetime: "2027-03-01T09:30:00+01:00",
    timedelta: "P1DT2.5S",
  };
  const x = Object.entries(texts).map((pair) => new Tagged(...pair));
  assert.deepEqual(evaluate("x", { profile: "calc", inputs: { x } }), x);
  assert.equal(
    JSON.stringify(evaluate("x[0] * 3", { profile: "calc", inputs: { x } })),
    '{"$decimal":"3.30"}',
  );
  for (const bad of [new Tagged("date", "2027-02-30"), new Tagged("nope", "1"), new Tagged("decimal", 1)]) {
    assert.equal(run("x", { profile: "calc", inputs: { x: bad } }).error.kind, "request");
  }
});

test("a formula takes names, fields, modules and constants, and only what it reads of a row", () => {
  const rates = Object.fromEntries(Array.from({ length: 20_000 }, (_, n) => [`k${n}`, n]));
  const options = {
    profile: "calc",
    names: ["order"],
    fields: true,
    modules: ["decimal"],
    constants: { rates },
  };
  assert.equal(check("ordr.total", options)[0].hint, "did you mean `order`?");
  const formula = compile("Decimal(rates[order.key]) / 2", options);
  rates.k3 = 0;
  const { text, usage } = formula.run({ order: { key: "k3" }, unread: () => 1 });
  assert.ok(text === "1.5" && usage.fuel < 5000);
  assert.throws(
    () => compile("prize", { profile: "calc" }).evaluate({ price: Symbol() }),
    /did you mean `price`/,
  );
});
