// Writes the table for module/unicode-names, from the data of the crate that the native build uses.
//
//     node crates/wasm/tools/unicode-names.js FILE

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** Every name and alias with its code point, and the first and last code point of each range of ideographs. */
export function readUnicodeData() {
  const options = { cwd: import.meta.dirname, maxBuffer: Infinity, stdio: ["ignore", "pipe", "inherit"] };
  const query = ["metadata", "--quiet", "--format-version=1", "--filter-platform=wasm32-unknown-unknown"];
  const { packages } = JSON.parse(execFileSync("cargo", query, options));
  const crate = dirname(packages.find(({ name }) => name === "unicode_names2").manifest_path);
  const records = ["UnicodeData.txt", "NameAliases.txt"]
    .flatMap((file) => [
      ...readFileSync(join(crate, "data", file), "utf8").matchAll(/^([0-9A-F]+);([^;]+)/gm),
    ])
    .map(([, code, name]) => ({ code: parseInt(code, 16), name }));
  return {
    names: records.filter(({ name }) => !name.startsWith("<")),
    ideographBounds: records.filter(({ name }) => name.startsWith("<CJK Ideograph")).map(({ code }) => code),
  };
}

function table({ names, ideographBounds }) {
  const lines = names.map(({ code, name }, index) => {
    const previous = names[index - 1] ?? { code: 0, name: "" };
    let shared = 0;
    while (shared < name.length && name[shared] === previous.name[shared]) shared += 1;
    return `${code - previous.code} ${shared} ${name.slice(shared)}`;
  });
  return [ideographBounds.join(" "), ...lines].join("\n");
}

if (process.argv[1] === import.meta.filename) {
  const [file, text] = [process.argv[2], table(readUnicodeData())];
  // A new timestamp would rebuild the parser.
  if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileSync(file, text);
}
