// `node embed.js MODULE.wasm EMBEDDED.js` writes the file that `../js/embedded.d.ts` declares.

import { readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

const [module, embedded] = process.argv.slice(2);
// The highest quality takes many times as long.
const compressed = brotliCompressSync(readFileSync(module), {
  params: { [constants.BROTLI_PARAM_QUALITY]: 9 },
});
writeFileSync(embedded, `export default "${compressed.toString("base64")}";\n`);
