// The entry point for Node. It loads synchronously, so there is no set-up step and `require` works too.

import { readFileSync } from "node:fs";
import { initSync } from "./boundary.js";
import { readNamesWith } from "./unicode.js";

readNamesWith(() => readFileSync(new URL("../character-names.txt", import.meta.url), "utf8"));
initSync(readFileSync(new URL("engine_bg.wasm", import.meta.url)));

export * from "./index.js";
export { default } from "./index.js";
