import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that the page works from any directory of a static host.
  base: "./",
  resolve: { alias: { noexec: fileURLToPath(new URL("../crates/wasm/pkg/index.js", import.meta.url)) } },
  worker: { format: "es" },
  build: { license: { fileName: "licenses.md" } },
});
