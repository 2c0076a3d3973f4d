// Every call into WebAssembly goes through `enter`, which turns what it throws into errors and outlives a trap.

import * as engine from "./engine.js";
import { NoexecError } from "./error.js";
import type { FailureResponse, Limits, ModuleSource } from "./types.js";
import { takeLackOfNames } from "./unicode.js";

/** `Failure` in `../src/lib.rs`. */
interface Failure {
  response: FailureResponse;
  message: string;
  stdout: string;
  stderr: string;
}

const STOPPED = "noexec's engine stopped, and will restart; the host may be short of memory or stack";

/** An engine that has grown past this is replaced when it can be, as its memory never shrinks. */
const LARGE_ENGINE_BYTES = 96 << 20;
const REPORTED_BYTES = 64 << 20;

let defaults: Readonly<Limits> | undefined;
let loading: Promise<void> | undefined;
let restarts = 0;
let needsRestart = false;
/** Calls of the engine under way. A host function can make another. */
let depth = 0;
/** Things in the engine that could not be made again, or only slowly. */
let holds = 0;
let memory: { buffer: ArrayBuffer } | undefined;
const owners = new FinalizationRegistry<() => void>((release) => {
  release();
});
const responses = new WeakMap<NoexecError, FailureResponse>();

/**
 * Loads the WebAssembly module. Await it once before any other call, in a browser or a Web Worker. In Node the
 * module is already loaded, and this does nothing.
 *
 * @param source The default is the `.wasm` file that is shipped with the package.
 */
export async function init(source?: ModuleSource): Promise<void> {
  if (defaults) return;
  loading ??= engine
    .default(source === undefined ? undefined : { module_or_path: source as engine.InitInput })
    .then(readDefaults)
    .finally(() => (loading = undefined));
  await loading;
}

export function initSync(module: Uint8Array): void {
  engine.initSync({ module });
  readDefaults();
}

function readDefaults(): void {
  const entries = JSON.parse(engine.defaultLimits()) as [keyof Limits, number][];
  defaults = Object.freeze(Object.fromEntries(entries) as Record<keyof Limits, number>);
}

/** The limits that apply where a request sets none. */
export function defaultLimits(): Readonly<Limits> {
  return loaded();
}

function loaded(): Readonly<Limits> {
  if (!defaults) throw new Error("noexec is not loaded yet: call `await init()` first");
  return defaults;
}

/** Changes when the engine restarts, which takes every compiled program with it. */
export function generation(): number {
  return restarts;
}

/** Calls the engine. `call` must do nothing else that can throw. */
export function enter<T>(call: () => T): T {
  loaded();
  if (needsRestart && depth > 0) throw new Error(STOPPED);
  depth += 1;
  try {
    // Not straight after the trap: if the caller's stack had run out, restarting would fail too.
    if (needsRestart) restart();
    return call();
  } catch (thrown) {
    if (typeof thrown === "string") throw toError(thrown);
    // A trap skips Rust's destructors, so the instance's memory and stack pointer cannot be used again.
    restarts += 1;
    needsRestart = true;
    throw new Error(STOPPED, { cause: thrown });
  } finally {
    depth -= 1;
  }
}

function restart(): void {
  engine.__wbg_reset_state();
  [needsRestart, memory] = [false, undefined];
}

/** Keeps this engine until the function that it returns is called, or `owner` is collected. */
export function hold(owner?: object): () => void {
  const release = counted();
  if (owner) owners.register(owner, release);
  return release;
}

/** Apart from `hold`, so that it keeps no reference to the owner. */
function counted(): () => void {
  let isHeld = true;
  holds += 1;
  return () => {
    holds -= Number(isHeld);
    isHeld = false;
  };
}

/** Lets the memory of a large run go, before its result is built. */
export function shrink(): void {
  if (holds > 0 || depth > 0 || needsRestart || !defaults) return;
  memory ??= enter(() => engine.engineMemory() as { buffer: ArrayBuffer });
  const bytes = memory.buffer.byteLength;
  if (bytes < LARGE_ENGINE_BYTES) return;
  restarts += 1;
  needsRestart = true;
  enter(() => undefined);
  reportGarbage(bytes);
}

/** The collector does not know that an engine's memory has become garbage. Untouched buffers tell it, and cost no memory. */
function reportGarbage(bytes: number): void {
  try {
    for (let left = bytes; left > 0; left -= REPORTED_BYTES) new ArrayBuffer(REPORTED_BYTES);
  } catch {
    // The collector has then run already.
  }
}

/** An error of kind `request`. */
export function badRequest(message: string): NoexecError {
  return toError(enter(() => engine.refusal(message)));
}

/** The response that stands for an error of the engine. Any other exception is thrown on. */
export function toResponse(thrown: unknown): FailureResponse {
  const response = thrown instanceof NoexecError ? responses.get(thrown) : undefined;
  if (!response) throw thrown;
  return response;
}

function toError(failure: string): NoexecError {
  const parsed = JSON.parse(failure) as Failure;
  const { response, message, stdout, stderr } = takeLackOfNames() ? withoutNames(parsed) : parsed;
  const error = new NoexecError(message, response.error, stdout, stderr);
  responses.set(error, response);
  return error;
}

/** The name may well exist, so this is a refusal and no syntax error. */
function withoutNames(failure: Failure): Failure {
  const message = "this build cannot look up `\\N{…}`";
  const hint = "write the character itself, or its code point, as in \\u2603";
  const diagnostics = failure.response.error.diagnostics.map((found) => ({
    ...found,
    code: "unsupported",
    message,
    hint,
  }));
  failure.response.error = { kind: "rejected", type: null, message, diagnostics };
  return { ...failure, message: `${message}\n  hint: ${hint}` };
}
