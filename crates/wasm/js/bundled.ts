// The entry point for a bundler that builds for Node. A bundle has no files beside it, so this one holds the module.

import { brotliDecompressSync } from "node:zlib";
import { initSync } from "./boundary.js";
import embedded from "./embedded.js";

initSync(brotliDecompressSync(Buffer.from(embedded, "base64")));

export * from "./index.js";
export { default } from "./index.js";
