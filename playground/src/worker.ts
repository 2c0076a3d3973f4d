import { check, defaultLimits, describe, init, JsonInputs, run, type Options, type Response } from "noexec";
import { PROFILES, type Draft } from "./draft.js";
import type { Evaluation, Reply, Trouble } from "./messages.js";

/** Laying out megabytes of text would freeze the page. */
const CHARACTERS_SHOWN = 20_000;
const MINUTE_MS = 60_000;

const loaded = init();

addEventListener("message", ({ data }: MessageEvent<Draft>) => {
  void loaded
    .then(() => reply(data))
    .catch((error: unknown) => trouble("The engine failed", error))
    .then((message) => {
      postMessage(message);
    });
});

function reply(draft: Draft): Reply {
  const { code, profile, markdown } = draft;
  // In a batch request too, `null` means no inputs.
  const hasInputs = profile !== "strict" && !["", "null"].includes(draft.inputs.trim());
  const inputs = hasInputs ? new JsonInputs(draft.inputs) : undefined;
  const world = profile === "full" ? { stdin: draft.stdin, now: localTime() } : {};
  return evaluation(code, { profile, markdown, inputs, entry: draft.entry.trim() || undefined, ...world });
}

/** The present, with the offset of the visitor's time zone. */
function localTime(): string {
  const minutesAhead = -new Date().getTimezoneOffset();
  const wallClock = new Date(Date.now() + minutesAhead * MINUTE_MS).toISOString();
  const offset = new Date(Math.abs(minutesAhead) * MINUTE_MS).toISOString().slice(11, 16);
  return wallClock.replace("Z", (minutesAhead < 0 ? "-" : "+") + offset);
}

function evaluation(code: string, options: Options): Evaluation {
  const start = performance.now();
  const response = run(code, options);
  const milliseconds = performance.now() - start;
  const rejected = !response.ok && response.error.kind === "rejected";
  return {
    response: shortened(response),
    milliseconds,
    limits: defaultLimits(),
    description: describe(options.profile),
    admittedBy: rejected
      ? PROFILES.find((profile) => check(code, { ...options, profile }).length === 0)
      : undefined,
  };
}

function shortened(response: Response): Response {
  response.stdout = clip(response.stdout);
  response.stderr = clip(response.stderr);
  if (response.ok && response.repr !== undefined && response.repr.length > CHARACTERS_SHOWN) {
    response.repr = clip(response.repr);
    response.text = clip(response.text ?? "");
    delete response.value;
  }
  return response;
}

function clip(text: string): string {
  if (text.length <= CHARACTERS_SHOWN) return text;
  const start = text.slice(0, CHARACTERS_SHOWN).replace(/\p{Surrogate}$/u, "");
  return `${start}\n… the playground shows only the first ${CHARACTERS_SHOWN.toLocaleString("en")} characters`;
}

function trouble(title: string, error: unknown): Trouble {
  return { title, detail: error instanceof Error ? error.message : String(error) };
}
