// `cargo test` holds the native build to CPython's answers. These hold the package to the native build.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compare, readRequests } from "../tools/compare.js";
import { readUnicodeData } from "../tools/unicode-names.js";

const CASES = join(import.meta.dirname, "../../../tests/cases");

async function assertSame(requests) {
  assert.ok(requests.length > 0);
  const mismatches = await compare(requests);
  assert.equal(mismatches.length, 0, mismatches.slice(0, 5).join("\n"));
}

for (const name of readdirSync(CASES).filter((name) => /\.jsonl(\.gz)?$/.test(name))) {
  test(`${name} gets the native responses`, () => assertSame(readRequests(join(CASES, name))));
}

test("malformed requests get the native responses", () => {
  const requests = [
    { code: "1", profile: "everything" },
    { code: "1", profile: 2 },
    { code: "1", deadline: 5, id: "kept" },
    { code: "1", timeout: 0 },
    { code: "1", entry: "a.b" },
    { code: "1", limits: { time: 1 } },
    { code: "1", limits: { fuel: -1 } },
    { code: "1", limits: { fuel: 1.5 } },
    { code: "'😀' + '\ud800'" },
    ...[4, 5, 6, 7].map((source) => ({ code: `'${"😀".repeat(9)}'`, limits: { source } })),
  ];
  return assertSame(requests.map((request) => JSON.stringify(request)));
});

test("the module's own table of Unicode names agrees with the native one", () => {
  const { names, ideographBounds } = readUnicodeData();
  const ideographs = ideographBounds.flatMap((code) => [code - 1, code, code + 1]);
  const all = [
    ...names.map(({ name }) => name),
    ...ideographs.map((code) => `CJK UNIFIED IDEOGRAPH-${code.toString(16)}`),
    ...["04E00", "004E00", "", "-4E00"].map((digits) => `CJK UNIFIED IDEOGRAPH-${digits}`),
    ...hangulSyllables().map((syllable) => `HANGUL SYLLABLE ${syllable}`),
    ...["snowman", "SNOWMAN ", "SNOW", "HANGUL SYLLABLE G", "HANGUL SYLLABLE GAX"],
  ];
  return assertSame(all.map((name) => JSON.stringify({ code: `'\\N{${name}}'` })));
});

/** Every spelling of up to two letters in each consonant's place. Most name nothing. */
function hangulSyllables() {
  const letters = ["", ..."BCDGHJKLMNPRST"];
  const clusters = [...new Set(letters.flatMap((first) => letters.map((second) => first + second)))];
  const vowels = "A AE E EO EU I O OE U WA WAE WE WEO WI YA YAE YE YEO YI YO YU".split(" ");
  return [
    ...clusters.flatMap((cluster) => [`${cluster}A`, `HI${cluster}`]),
    ...vowels.map((vowel) => `M${vowel}N`),
  ];
}

test("the batch script answers each line in order", () => {
  const input =
    '{"id": 1, "code": "x", "profile": "calc", "inputs": {"x": 2.0}}\n\nnot JSON\n{"code": "6 * 7"}';
  const output = execFileSync(process.execPath, [join(import.meta.dirname, "../tools/batch.js")], { input });
  const responses = String(output)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    responses.map(({ repr, error }) => repr ?? error.kind),
    ["2.0", "request", "42"],
  );
});
