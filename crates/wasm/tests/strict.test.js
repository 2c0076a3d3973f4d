// `noexec/strict`, beside the whole package.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as whole from "../pkg/node.js";
import * as strict from "../pkg/strict/node.js";
import { respond } from "../tools/batch.js";
import { readRequests } from "../tools/compare.js";

const CASES = join(import.meta.dirname, "../../../tests/cases");

/** A hint can name only what the build has, and a search of its emptier tables takes less fuel. */
function essentials(response) {
  if (response.ok || response.error.kind !== "rejected") return { ...response, usage: undefined };
  return response.error.diagnostics.map(({ code, line, column }) => [code, line, column]);
}

function assertSame(request) {
  const [got, expected] = [strict, whole].map((noexec) => essentials(respond(request, noexec)));
  assert.deepEqual(got, expected, request.slice(0, 300));
}

for (const name of readdirSync(CASES).filter((name) => name.startsWith("strict-"))) {
  test(`${name} gets the same responses`, () => readRequests(join(CASES, name)).forEach(assertSame));
}

test("the wider profiles' cases get the same value, or a refusal from both", () => {
  const verdict = (response) =>
    ["rejected", "syntax", "limit"].includes(response.error?.kind) ? "refused" : essentials(response);
  for (const name of readdirSync(CASES).filter((name) => /^(calc|script|full)-/.test(name))) {
    for (const line of readRequests(join(CASES, name))) {
      const request = JSON.stringify({ ...JSON.parse(line), profile: "strict" });
      assert.deepEqual(verdict(respond(request, strict)), verdict(respond(request, whole)), request);
    }
  }
});

test("data, inputs that the entry names, and long displays come out the same", () => {
  const long = Array.from({ length: 300 }, (_, index) => `${index}: (1 + ${index},)`).join(", ");
  for (const request of [
    { code: "{'a': {3, 1, 2}, 'b': set(), 'c': -1+2j}", read: "literal" },
    { code: "maps.route('Oslo', by={1, 2})", read: "calls" },
    { code: "result = 1", entry: "x", inputs: { x: [1, { y: 2.5 }] } },
    { code: "result = 1", entry: "result()" },
    { code: `{${long}}` },
    { code: "1 < 2 < 3 in [3] and not 0 or 5" },
  ])
    assertSame(JSON.stringify(request));
});

test("names are in normal form, and characters have names", () => {
  for (const request of [
    { code: "ｒe\u017fult = '\\N{snowman}\\N{HANGUL SYLLABLE GA}'" },
    { code: "'\\N{no such name}'" },
    { code: "e\u0301\u0323 = 1", entry: "\u1eb9\u0301" },
    { code: "Ｔrue" },
    { code: `a${"\u0301\u0323".repeat(200_000)}` },
  ])
    assertSame(JSON.stringify(request));
});

test("it has the same interface, and no other profile", () => {
  assert.deepEqual(Object.keys(strict), Object.keys(whole));
  assert.equal(strict.evaluate("2 ** 64"), 2n ** 64n);
  assert.equal(strict.describe(), whole.describe());
  assert.equal(strict.grammar(), whole.grammar());
  for (const profile of ["calc", "script", "full"]) {
    assert.equal(strict.run("1", { profile }).error.kind, "request");
    assert.throws(() => strict.describe(profile), { kind: "request" });
  }
});

test("constants and tagged inputs are refused by name", () => {
  const inputs = { a: new strict.Tagged("decimal", "1.10") };
  for (const [options, message] of [
    [{ constants: { a: 1 } }, /leaves out constants/],
    [{ inputs }, /leaves out tagged values/],
  ])
    assert.throws(() => strict.evaluate("result = 1", { entry: "a", ...options }), {
      kind: "request",
      message,
    });
});
