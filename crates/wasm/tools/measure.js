// Prints the size and speed table of docs/reference/javascript.md, for the package as last built.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { compile, evaluate } from "../pkg/node.js";
import { launch, serve } from "./browser.js";

const PACKAGE = join(import.meta.dirname, "../pkg");
const ROUNDS = 11;
const CALLS = 20_000;

const gzip = (bytes) => gzipSync(bytes, { level: 9 });

async function median(measure) {
  const samples = [];
  while (samples.length < ROUNDS) samples.push(await measure());
  return samples.sort((a, b) => a - b)[ROUNDS >> 1];
}

function kilobytes(compress, directory = PACKAGE) {
  const files = readdirSync(directory).filter((name) => /\.(js|wasm)$/.test(name) && name !== "embedded.js");
  return files.reduce((sum, name) => sum + compress(readFileSync(join(directory, name))).length, 0) / 1000;
}

/** Its text is run in a new process or page. */
async function timeToFirstResult(url) {
  const start = performance.now();
  const noexec = await import(url);
  await noexec.init();
  noexec.evaluate("result = 1 + 1");
  return performance.now() - start;
}

function startInNode() {
  const url = JSON.stringify(pathToFileURL(join(PACKAGE, "node.js")));
  return Number(execFileSync(process.execPath, ["-e", `(${timeToFirstResult})(${url}).then(console.log)`]));
}

async function startInBrowser(browser, server) {
  const page = await browser.newPage();
  await page.goto(`${server.url}package.json`);
  const milliseconds = await page.evaluate(timeToFirstResult, `${server.url}index.js`);
  await page.close();
  return milliseconds;
}

function microseconds(call) {
  const start = performance.now();
  for (let n = 0; n < CALLS; n++) call(n);
  return ((performance.now() - start) * 1000) / CALLS;
}

const [browser, server] = await Promise.all([launch(), serve(PACKAGE)]);
const formula = compile("n * 2 + 1", { profile: "calc" });
const rows = [
  ["WebAssembly and JavaScript", kilobytes((bytes) => bytes), "kB"],
  ["The same, gzipped", kilobytes(gzip), "kB"],
  ["The same, with Brotli", kilobytes(brotliCompressSync), "kB"],
  ["`noexec/strict`, gzipped", kilobytes(gzip, join(PACKAGE, "strict")), "kB"],
  ["Import to first result, Node", await median(startInNode), "ms"],
  [
    "Import to first result, Chromium, empty cache",
    await median(() => startInBrowser(browser, server)),
    "ms",
  ],
  [
    "`evaluate` of a short sum, Node",
    await median(() => microseconds((n) => evaluate(`${n} * 2 + 1`))),
    "µs",
  ],
  [
    "A compiled formula with a new input, Node",
    await median(() => microseconds((n) => formula.evaluate({ n }))),
    "µs",
  ],
];
console.log("| What | Figure |\n|---|---|");
for (const [what, figure, unit] of rows) {
  console.log(
    `| ${what} | ${figure.toLocaleString("en", { maximumFractionDigits: figure < 10 ? 1 : 0 })} ${unit} |`,
  );
}
console.log(
  `\nNode ${process.versions.node}, Chromium ${browser.version()}, ${cpus().length} cores of ${cpus()[0].model}`,
);
await browser.close();
server.close();
