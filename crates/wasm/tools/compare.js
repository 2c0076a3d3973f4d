// Runs case files natively and in WebAssembly, and compares the whole responses.
//
//     node crates/wasm/tools/compare.js FILE.jsonl[.gz]...
//
// NOEXEC names the native command; the default is target/quick/noexec.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gunzipSync } from "node:zlib";
import { parse, stringify } from "lossless-json";
import { evaluate } from "../pkg/node.js";
import { respond } from "./batch.js";

const NATIVE = process.env.NOEXEC ?? join(import.meta.dirname, "../../../target/quick/noexec");
const REQUEST_FIELDS = [
  "id",
  "code",
  "profile",
  "entry",
  "inputs",
  "limits",
  "markdown",
  "stdin",
  "now",
  "seed",
  "modules",
];
const MISMATCHES_SHOWN = 5;

const linesOf = (bytes) => String(bytes).split("\n").filter(Boolean);

/** A case file's requests, as lines of JSON. */
export function readRequests(file) {
  const bytes = readFileSync(file);
  return linesOf(file.endsWith(".gz") ? gunzipSync(bytes) : bytes).map((line) => {
    const fields = Object.entries(parse(line)).filter(([name]) => REQUEST_FIELDS.includes(name));
    return stringify(Object.fromEntries(fields));
  });
}

/** Describes each request whose responses differ. It throws if one traps, or leaves the engine broken. */
export async function compare(requests) {
  const pending = runNatively(requests);
  const responses = requests.map((request) => {
    const response = respond(request);
    if (!response.ok && evaluate("1 + 1") !== 2)
      throw new Error(`the engine is broken after ${clip(request)}`);
    return response;
  });
  const expected = await pending;
  return requests.flatMap((request, index) => {
    const [native, wasm] = [expected[index] ?? {}, responses[index]];
    const names = Object.keys({ ...native, ...wasm }).filter(
      (name) => !isDeepStrictEqual(native[name], wasm[name]),
    );
    const show = (response) =>
      clip(names.map((name) => `${name}: ${JSON.stringify(response[name])}`).join(", "));
    return names.length === 0 ? [] : `${clip(request)}\n  native ${show(native)}\n  wasm   ${show(wasm)}`;
  });
}

/** By way of files, since nothing would drain a pipe while this thread runs the same requests. */
async function runNatively(requests) {
  const directory = mkdtempSync(join(tmpdir(), "noexec-compare-"));
  const [input, output] = [join(directory, "requests"), join(directory, "responses")];
  writeFileSync(input, requests.join("\n"));
  const files = [openSync(input, "r"), openSync(output, "w")];
  try {
    const [status] = await once(spawn(NATIVE, ["batch"], { stdio: [...files, "inherit"] }), "exit");
    if (status !== 0) throw new Error(`${NATIVE} batch failed`);
    return linesOf(readFileSync(output)).map((line) => JSON.parse(line));
  } finally {
    files.forEach((file) => closeSync(file));
    rmSync(directory, { recursive: true });
  }
}

function clip(text) {
  return text.length > 300 ? `${text.slice(0, 300)}…` : text;
}

if (process.argv[1] === import.meta.filename) {
  for (const file of process.argv.slice(2)) {
    const requests = readRequests(file);
    const mismatches = await compare(requests);
    mismatches.slice(0, MISMATCHES_SHOWN).forEach((mismatch) => console.log(mismatch));
    console.log(`${basename(file)}: ${requests.length - mismatches.length} of ${requests.length} identical`);
    if (mismatches.length > 0) process.exitCode = 1;
  }
}
