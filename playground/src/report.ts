// Draws the result card.

import type { Diagnostic, ErrorKind, Profile, Response, SuccessResponse } from "noexec";
import { button, element, explanation, find, prose } from "./dom.js";
import { showUsage } from "./gauges.js";
import type { Evaluation, Reply, Trouble } from "./messages.js";

export interface Actions {
  reveal: (diagnostic: Diagnostic) => void;
  choose: (profile: Profile) => void;
}

type Tone = "good" | "bad" | "warn" | "quiet";

const VERDICTS: Record<ErrorKind, string> = {
  syntax: "Syntax error",
  rejected: "Refused by the gate",
  runtime: "Exception",
  limit: "Stopped by a limit",
  request: "Bad request",
};

/** A value longer than this is set in smaller type. */
const HEADLINE_CHARACTERS = 20;

export function showBusy(): void {
  find("#result", HTMLElement).setAttribute("aria-busy", "true");
}

export function showReply(reply: Reply, actions: Actions): void {
  if ("response" in reply) showEvaluation(reply, actions);
  else showTrouble(reply);
  find("#result", HTMLElement).setAttribute("aria-busy", "false");
}

function showEvaluation(evaluation: Evaluation, actions: Actions): void {
  const { response, milliseconds, admittedBy } = evaluation;
  const blocks = response.ok ? [answer(response)] : [];
  if (admittedBy) blocks.push(offer(admittedBy, actions));
  blocks.push(...diagnostics(response, actions));
  if (response.stdout) blocks.push(labelled("Printed", element("pre", "printed", response.stdout)));
  if (response.stderr) blocks.push(labelled("Standard error", element("pre", "printed", response.stderr)));
  find("#report", HTMLElement).replaceChildren(...blocks);

  if (!response.ok) showStatus(VERDICTS[response.error.kind], "bad");
  else if (response.type === undefined) showStatus("No value", "quiet");
  else showStatus("Evaluated", response.warnings.length > 0 ? "warn" : "good");

  showUsage(evaluation);
  find("#time", HTMLElement).textContent = milliseconds < 1 ? "under 1 ms" : `${milliseconds.toFixed(0)} ms`;
  find("#description", HTMLElement).textContent = evaluation.description;
  find("#response", HTMLElement).textContent = responseText(response);
}

function showTrouble({ title, detail }: Trouble): void {
  const problem = element("div", "diagnostic bad", prose("message", title), element("p", "detail", detail));
  find("#report", HTMLElement).replaceChildren(problem);
  showStatus("Not run", "bad");
  showUsage(undefined);
  find("#time", HTMLElement).textContent = "";
  find("#response", HTMLElement).textContent = "";
}

function showStatus(text: string, tone: Tone): void {
  const status = find("#status", HTMLElement);
  status.className = `status ${tone}`;
  if (status.textContent !== text) status.textContent = text;
}

function answer({ type, repr }: SuccessResponse): HTMLElement {
  if (type === undefined || repr === undefined) {
    return prose("empty", "To get a value, assign to `result` or end with an expression.");
  }
  const value = element("pre", repr.length > HEADLINE_CHARACTERS ? "value" : "value headline", repr);
  return labelled("Value", value, element("code", "type", type));
}

function labelled(label: string, content: HTMLElement, ...tags: HTMLElement[]): HTMLElement {
  return element("div", "block", element("h3", "", label, ...tags), content);
}

function offer(profile: Profile, { choose }: Actions): HTMLElement {
  const accept = button("button", `Switch to ${profile}`, () => {
    choose(profile);
    find("#report", HTMLElement).focus();
  });
  return element("div", "offer", prose("", `The wider \`${profile}\` profile admits this code.`), accept);
}

function diagnostics(response: Response, actions: Actions): HTMLElement[] {
  const warnings = response.warnings.map((warning) => card(warning, warning.code, "warn", actions));
  if (response.ok) return warnings;
  const { kind, type, diagnostics: found } = response.error;
  const errors = found.map((diagnostic, index) => {
    const isCaller = kind === "runtime" && index > 0;
    const label = diagnostic.code === "exception" && type !== null ? type : diagnostic.code;
    return card(diagnostic, label, isCaller ? "quiet" : "bad", actions);
  });
  return [...errors, ...warnings];
}

function card(diagnostic: Diagnostic, label: string, tone: Tone, { reveal }: Actions): HTMLElement {
  const { line, column } = diagnostic;
  const heading = element("div", "heading", element("code", "label", label));
  if (line !== null && column !== null) {
    heading.append(
      button("place", `line ${String(line)}, column ${String(column)}`, () => {
        reveal(diagnostic);
      }),
    );
  }
  return element("div", `diagnostic ${tone}`, heading, ...explanation(diagnostic));
}

/** One field a line. Indenting a deeply nested `value` would take a quadratic amount of text. */
function responseText(response: Response): string {
  const fields = Object.entries(response).map(([name, field]: [string, unknown]) => {
    const indent = name === "error" || name === "warnings" ? 2 : 0;
    return `  "${name}": ${JSON.stringify(field, null, indent).replaceAll("\n", "\n  ")}`;
  });
  return `{\n${fields.join(",\n")}\n}`;
}
