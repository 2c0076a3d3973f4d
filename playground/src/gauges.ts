import { find } from "./dom.js";
import type { Evaluation } from "./messages.js";

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB"];

/** Shows what a run spent. With no run, the gauges are empty. */
export function showUsage(evaluation: Evaluation | undefined): void {
  showGauge("fuel", (units) => units.toLocaleString("en"), evaluation);
  showGauge("memory", formatBytes, evaluation);
}

function showGauge(
  name: "fuel" | "memory",
  format: (amount: number) => string,
  evaluation?: Evaluation,
): void {
  const response = evaluation?.response;
  const used = response?.usage[name] ?? 0;
  const limit = evaluation?.limits[name];
  const exceeded = response?.ok === false && response.error.diagnostics[0]?.code === name;
  // On a linear scale, nearly every run would show an empty bar.
  const share = limit === undefined ? 0 : Math.log1p(used) / Math.log1p(limit);
  find(`#${name}`, HTMLElement).classList.toggle("exceeded", exceeded);
  find(`#${name} b`, HTMLElement).textContent = exceeded ? "Over" : format(used);
  find(`#${name} span`, HTMLElement).textContent =
    limit === undefined ? "" : `${exceeded ? "" : "of "}${format(limit)}`;
  find(`#${name} .fill`, HTMLElement).style.width = `${String(100 * (exceeded ? 1 : Math.min(share, 1)))}%`;
}

function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${(bytes / 1024 ** power).toLocaleString("en", { maximumFractionDigits: 1 })} ${BYTE_UNITS[power] ?? ""}`;
}
