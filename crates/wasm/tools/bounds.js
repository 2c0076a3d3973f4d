// Prints the CPU time and peak memory of the largest inputs and results, each in a process of its own.
//
//     node crates/wasm/tools/bounds.js [WORD]

import { execFileSync } from "node:child_process";
import { evaluate, NoexecError, run } from "../pkg/node.js";

const count = (length, make) => Array.from({ length }, (_, n) => make(n));

/** `N` is raised as far as the default limits allow. */
const RESULTS = [
  "[0] * N",
  "[0.5, None] * N",
  "['ab'] * N",
  "[[]] * N",
  "[[0]] * N",
  "[{1, 2, 3, 4, 5}] * N",
  "[{'a': {'a': {'a': 1}}}] * N",
  "[{'1000': 1}] * N",
  "[{1: 1}] * N",
  "[b''] * N",
  "[2**64] * N",
  "[{f'k{i}': 1} for i in range(N)]",
  "{f'k{i}': 1 for i in range(N)}",
  "set(range(N))",
  "{i << 64 for i in range(N)}",
  "b'a' * N",
  "'\\0' * N + '😀'",
];

const INPUTS = {
  ints: (size) => count(size, (n) => n),
  "ints, a large source and a large answer": (size) => new Array(size).fill(1),
  floats: (size) => count(size, (n) => n / 7),
  strings: (size) => new Array(size * 0.9).fill("é\n"),
  arrays: (size) => new Array(size).fill([]),
  objects: (size) => new Array(size / 4).fill({ key: "value" }),
  set: (size) => new Set(count(size >> 2, (n) => n)),
  "set of tuples": (size) => new Set(count(size >> 3, (n) => [n])),
  "one string": (size) => Buffer.alloc(size * 32, "\n").toString(),
  "one wide string": (size) => Buffer.alloc(size * 30, "語").toString(),
  bytes: (size) => new Uint8Array(size * 32).fill(1),
  "one int": (size) => BigInt.asUintN(size * 64, -1n),
};
/** The code for an input, where it is not the default. */
const SOURCES = { "ints, a large source and a large answer": `${"x[0]+1\n".repeat(120_000)}x[:10**6]` };
const INPUT_SIZE = 2_000_000;

function verdict(call) {
  try {
    return call()?.error?.diagnostics[0].code ?? "ok";
  } catch (error) {
    if (error instanceof NoexecError) return error.diagnostics[0].code;
    throw error;
  }
}

/** Runs in the child. An input's own memory is the caller's, so it is left out. */
function measure(method, subject) {
  const resident = process.memoryUsage.rss();
  const x = INPUTS[subject]?.(INPUT_SIZE) ?? null;
  const own = process.memoryUsage.rss() - resident;
  const start = process.cpuUsage();
  const options = { profile: "script", inputs: { x } };
  const outcome = verdict(() =>
    ({ evaluate, run })[method](x === null ? subject : (SOURCES[subject] ?? "type(x) == int"), options),
  );
  const { user, system } = process.cpuUsage(start);
  const mebibytes = Math.round((process.resourceUsage().maxRSS * 1024 - own) / 2 ** 20);
  console.log(
    `| ${method} | ${subject} | ${outcome} | ${((user + system) / 1e6).toFixed(2)} s | ${mebibytes} MiB |`,
  );
}

/** Within a tenth of the largest. */
function largest(shape) {
  const sized = (size) => shape.replace(/\bN\b/, Math.round(size));
  let [fits, fails] = [2 ** 10, 2 ** 24];
  while (fails > fits * 1.1) {
    const middle = Math.sqrt(fits * fails);
    if (verdict(() => void evaluate(sized(middle), { profile: "script" })) === "ok") fits = middle;
    else fails = middle;
  }
  return sized(fits);
}

const [word = "", subject] = process.argv.slice(2);
if (subject) {
  measure(word, subject);
} else {
  const child = (...parts) => execFileSync("node", [import.meta.filename, ...parts], { stdio: "inherit" });
  for (const name of Object.keys(INPUTS).filter((name) => name.includes(word))) child("run", name);
  for (const shape of RESULTS.filter((shape) => shape.includes(word))) {
    const code = largest(shape);
    for (const method of ["evaluate", "run"]) child(method, code);
  }
}
