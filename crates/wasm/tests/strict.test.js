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
