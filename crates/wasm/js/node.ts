// The entry point for Node. It loads synchronously, so there is no set-up step and `require` works too.

import { readFileSync } from "node:fs";
import { initSync } from "./boundary.js";

initSync(readFileSync(new URL("engine_bg.wasm", import.meta.url)));

export * from "./index.js";
export { default } from "./index.js";
