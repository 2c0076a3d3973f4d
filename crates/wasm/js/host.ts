// Drives a run that can call the host's functions, and carries their answers to the engine.

import { reply, type Run } from "./engine.js";
import { Finish } from "./finish.js";
import { badRequest, enter, generation, hold } from "./boundary.js";
import { NoexecError } from "./error.js";
import { TOO_LARGE, writeInputs } from "./inputs.js";
import type { Request } from "./request.js";
import { readResult } from "./result.js";
import { Tape } from "./tape.js";
import type { Signal, Value } from "./types.js";

export type Starter = () => Run;
type Method = "run" | "evaluate";

/** A longer delay would make `setTimeout` fire at once. */
const MAX_DELAY = 2 ** 31 - 1;

class Driver {
  /** What the run waits for, and for how many seconds at most. */
  awaited: [promise: PromiseLike<unknown>, seconds: number | undefined] | undefined;
  readonly #generation = generation();
  /** The host's mistake that has ended the run. */
  #mistake: string | undefined;

  constructor(
    readonly run: Run,
    readonly request: Request,
    readonly isAsync: boolean,
    readonly signal?: Signal,
  ) {}

  step(method: Method): string | undefined {
    this.#requireEngine();
    let ended;
    try {
      ended = enter(() => this.run.step(this, method === "evaluate"));
    } catch (thrown) {
      if (this.#mistake === undefined) throw thrown;
    }
    if (this.#mistake !== undefined) throw badRequest(this.#mistake);
    return ended;
  }

  /** The engine calls this. Whatever it throws stops the engine, so it catches all that the host's code throws. */
  answer(name: string, call: string, canWait: boolean, secondsLeft: number | undefined): void {
    let returned: unknown;
    try {
      if (this.signal?.aborted) {
        this.cancel();
        return;
      }
      const [values, keywords] = readResult(call) as [Value[], Record<string, Value>];
      if (Object.keys(keywords).length > 0) values.push(keywords);
      returned = this.request.functions?.get(name)?.(...(values as never[]));
      if (isThenable(returned)) {
        this.#wait(name, returned, canWait, secondsLeft);
        return;
      }
    } catch (thrown) {
      this.fail(thrown);
      return;
    }
    this.send("value", returned);
  }

  send(kind: "value" | "finish", result: unknown): void {
    const tape = new Tape(() => undefined);
    try {
      writeInputs({ result: result ?? null }, this.request.memoryLimit, tape);
      this.#reply(kind, ...tape.take());
    } catch (thrown) {
      const why = describe(thrown);
      this.#reply(
        why.startsWith(TOO_LARGE) ? "too large" : "not data",
        why.replace(/\binput (?=result)/, ""),
      );
    } finally {
      tape.discard();
    }
  }

  fail(thrown: unknown): void {
    if (thrown instanceof Finish) this.send("finish", thrown.value);
    else this.#reply(pythonClass(thrown), describe(thrown));
  }

  cancel(): void {
    this.#reply("cancel", "");
  }

  free(): void {
    if (this.#generation === generation()) enter(this.run.free.bind(this.run));
  }

  #wait(name: string, promise: PromiseLike<unknown>, canWait: boolean, seconds: number | undefined): void {
    if (this.isAsync && canWait) {
      this.awaited = [promise, seconds];
      return;
    }
    // Nothing will wait for it, and its rejection must not end the process.
    promise.then(undefined, () => undefined);
    if (this.isAsync) return;
    this.#mistake = `the function \`${name}\` is async, so start the run with \`evaluateAsync\` or \`runAsync\``;
    this.cancel();
  }

  #reply(...parts: Parameters<typeof reply>): void {
    this.#requireEngine();
    enter(() => {
      reply(...parts);
    });
  }

  #requireEngine(): void {
    if (this.#generation !== generation()) throw new Error("noexec's engine stopped during the run");
  }
}

/** Gives the response, or the answer's tape. */
export function drive(method: Method, request: Request, start: Starter): string {
  const driver = new Driver(start(), request, false);
  try {
    return driver.step(method) ?? "";
  } finally {
    driver.free();
  }
}

export async function driveAsync(
  method: Method,
  request: Request,
  start: Starter,
  signal?: Signal,
): Promise<string> {
  const release = hold();
  let driver: Driver | undefined;
  try {
    driver = new Driver(start(), request, true, signal);
    for (;;) {
      const ended = driver.step(method);
      if (ended !== undefined || !driver.awaited) return ended ?? "";
      // The answer and the next step follow with no wait between, so no other run can take it.
      const settled = await settle(...driver.awaited, signal);
      if (!settled) driver.cancel();
      else if (settled.status === "fulfilled") driver.send("value", settled.value);
      else driver.fail(settled.reason);
    }
  } finally {
    release();
    driver?.free();
  }
}

/** Gives nothing if the time or the signal came first. */
async function settle(
  promise: PromiseLike<unknown>,
  seconds: number | undefined,
  signal: Signal | undefined,
): Promise<PromiseSettledResult<unknown> | undefined> {
  let giveUp = (): void => undefined;
  const givenUp = new Promise<[]>((resolve) => {
    giveUp = () => {
      resolve([]);
    };
  });
  // Timers can fire a little early, and the engine must find its deadline passed.
  const timer =
    seconds === undefined ? undefined : setTimeout(giveUp, Math.min(seconds * 1000 + 3, MAX_DELAY));
  signal?.addEventListener("abort", giveUp);
  if (signal?.aborted) giveUp();
  try {
    return (await Promise.race([givenUp, Promise.allSettled([promise])]))[0];
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | null | undefined)?.then === "function";
}

/** The engine takes a name that is no builtin exception's for `RuntimeError`. */
function pythonClass(thrown: unknown): string {
  if (thrown instanceof NoexecError) return thrown.type ?? "RuntimeError";
  if (thrown instanceof RangeError) return "ValueError";
  return thrown instanceof Error && /^[A-Z]\w*$/.test(thrown.name) ? thrown.name : "RuntimeError";
}

function describe(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown);
  } catch {
    return "<exception str() failed>";
  }
}
