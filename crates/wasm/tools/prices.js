// Prints the time that a unit of fuel takes in this package, for each operation in `benches/fuel`.
//
//     node crates/wasm/tools/prices.js [WORD]

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../pkg/node.js";

const OPERATIONS = join(import.meta.dirname, "../../../benches/fuel");
const FUEL = 4_000_000;
const UNROLLED = 8;

/** The second run is the one that V8 has optimised, as it does within a long one. */
function measure(code, limits) {
  const once = () => {
    const start = performance.now();
    const response = run(code, { profile: "full", limits });
    return { milliseconds: performance.now() - start, fuel: response.usage.fuel, error: response.error };
  };
  const [first, second] = [once(), once()];
  return first.milliseconds < second.milliseconds ? first : second;
}

function* prices(paragraph, word) {
  const lines = paragraph.split("\n").filter((line) => !line.startsWith("#"));
  const setup = lines.filter((line) => !/^[>?]/.test(line)).join("\n");
  let baseline;
  for (const line of lines.filter((line) => /^[>?]/.test(line))) {
    for (const name of line.slice(2).split(" ;; ")) {
      if (!name.includes(word)) continue;
      baseline ??= measure(`${setup}\npass`, {});
      const turn = line.startsWith("?") ? ` try: ${name}\n except Exception: pass\n` : ` ${name}\n`;
      const loop = measure(`${setup}\nwhile True:\n${turn.repeat(UNROLLED)}`, { fuel: baseline.fuel + FUEL });
      const fuel = loop.fuel - baseline.fuel;
      if (loop.error?.diagnostics[0].code === "fuel" && fuel > FUEL / 4)
        yield [((loop.milliseconds - baseline.milliseconds) * 1e6) / fuel, name];
    }
  }
}

const rows = readdirSync(OPERATIONS)
  .filter((name) => name.endsWith(".txt") && name !== "sources.txt")
  .flatMap((name) => readFileSync(join(OPERATIONS, name), "utf8").split("\n\n"))
  .flatMap((paragraph) => [...prices(paragraph, process.argv[2] ?? "")])
  .sort(([a], [b]) => a - b);
for (const [price, name] of rows) console.log(price.toFixed(2).padStart(7), name);
const at = (share) => rows[Math.floor((rows.length - 1) * share)][0].toFixed(2);
console.log(`ns a unit, of ${rows.length} operations: median ${at(0.5)}, 95% ${at(0.95)}, most ${at(1)}`);
