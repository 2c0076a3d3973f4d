import { evaluate, init } from "noexec";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const fromWorker = new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));

let early;
try {
  evaluate("1");
} catch (error) {
  early = error.message;
}
const missing = await init("missing.wasm").catch(() => "rejected");
await Promise.all([init(), init()]);

const seen = { early, missing, page: String(evaluate("2 ** 64")), worker: String(await fromWorker) };
document.querySelector("output").textContent = JSON.stringify(seen);
