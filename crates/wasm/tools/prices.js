// Prints the time that a unit of fuel takes in this package, for each operation in `benches/fuel`.
//
//     node crates/wasm/tools/prices.js [WORD]

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../pkg/node.js";

const OPERATIONS = join(import.meta.dirname, "../../../benches/fuel");
const FUEL = 4_000_000;
const UNROLLED = 8;
// The best counts: by then V8 has optimised the code, as it does early in a long run.
const ROUNDS = 3;

function measure(code, limits) {
  const start = performance.now();
  const response = run(code, { profile: "full", limits });
  return { milliseconds: performance.now() - start, fuel: response.usage.fuel, error: response.error };
}

/** Each operation of a paragraph, with a function that times a unit of its fuel. */
function* operations(paragraph, word) {
  const lines = paragraph.split("\n").filter((line) => !line.startsWith("#"));
  const setup = lines.filter((line) => !/^[>?]/.test(line)).join("\n");
  let baseline;
  for (const line of lines.filter((line) => /^[>?]/.test(line))) {
    for (const name of line.slice(2).split(" ;; ")) {
      if (!name.includes(word)) continue;
      baseline ??= Array.from({ length: ROUNDS }, () => measure(`${setup}\npass`, {})).reduce((a, b) =>
        a.milliseconds < b.milliseconds ? a : b,
      );
      const turn = line.startsWith("?") ? ` try: ${name}\n except Exception: pass\n` : ` ${name}\n`;
      const price = () => {
        const loop = measure(`${setup}\nwhile True:\n${turn.repeat(UNROLLED)}`, {
          fuel: baseline.fuel + FUEL,
        });
        const fuel = loop.fuel - baseline.fuel;
        const isSpent = loop.error?.diagnostics[0].code === "fuel" && fuel > FUEL / 4;
        return isSpent ? ((loop.milliseconds - baseline.milliseconds) * 1e6) / fuel : NaN;
      };
      yield { name, price };
    }
  }
}

const chosen = readdirSync(OPERATIONS)
  .filter((name) => name.endsWith(".txt") && name !== "sources.txt")
  .flatMap((name) => readFileSync(join(OPERATIONS, name), "utf8").split("\n\n"))
  .flatMap((paragraph) => [...operations(paragraph, process.argv[2] ?? "")]);
const rounds = Array.from({ length: ROUNDS }, () => chosen.map(({ price }) => price()));
const rows = chosen
  .map(({ name }, index) => [Math.min(...rounds.map((round) => round[index])), name])
  .filter(([price]) => !Number.isNaN(price))
  .sort(([a], [b]) => a - b);
for (const [price, name] of rows) console.log(price.toFixed(2).padStart(7), name);
const at = (share) => rows[Math.floor((rows.length - 1) * share)][0].toFixed(2);
console.log(`ns a unit, of ${rows.length} operations: median ${at(0.5)}, 95% ${at(0.95)}, most ${at(1)}`);
