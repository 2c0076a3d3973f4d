// `noexec batch` on the npm package's public `run`: JSON Lines in, JSON Lines out.
//
//     node crates/wasm/tools/batch.js <requests.jsonl

import { once } from "node:events";
import { createInterface } from "node:readline";
import { isInteger, parse } from "lossless-json";
import * as noexec from "../pkg/node.js";

/** The response to one line. Ints in `inputs` are exact, and `2.0` stays a float. */
export function respond(line, { Float, run } = noexec) {
  const { code, ...options } = JSON.parse(line);
  const exactNumber = (text) => (isInteger(text) ? BigInt(text) : new Float(Number(text)));
  if (options.inputs) options.inputs = parse(line, null, exactNumber).inputs;
  if (Number.isInteger(options.seed) && !Number.isSafeInteger(options.seed))
    options.seed = parse(line, null, exactNumber).seed;
  return run(code, options);
}

function respondOrRefuse(line) {
  try {
    return respond(line);
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof TypeError)) throw error;
    // A line that is no JSON object has no `code`, and gets that `request` error.
    return noexec.run();
  }
}

if (process.argv[1] === import.meta.filename) {
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    if (line.trim() === "") continue;
    if (!process.stdout.write(`${JSON.stringify(respondOrRefuse(line))}\n`))
      await once(process.stdout, "drain");
  }
}
