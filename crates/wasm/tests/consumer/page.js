import { evaluate, init } from "noexec";
import * as strict from "noexec/strict";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const fromWorker = new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));

let early;
try {
  evaluate("1");
} catch (error) {
  early = error.message;
}
const missing = await init("missing.wasm").catch(() => "rejected");
await Promise.all([init(), init(), strict.init()]);

const seen = { early, missing, page: String(evaluate("2 ** 64")), worker: String(await fromWorker) };
seen.strict = [strict.evaluate("6 * 7"), strict.check("'\\N{SNOWMAN}'")[0].code, strict.check("1 +")[0].code];
document.querySelector("output").textContent = JSON.stringify(seen);
