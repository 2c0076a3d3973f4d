// The entry point for browsers and Web Workers, and the whole public interface.

import * as engine from "./engine.js";
import { badRequest, enter, toResponse } from "./boundary.js";
import { NoexecError } from "./error.js";
import { isPlainObject, kindOf } from "./plain.js";
import { evaluateAsyncWith, evaluateWith, once, runAsyncWith, runWith, toProgram } from "./program.js";
import { toRequest } from "./request.js";
import type {
  AsyncOptions,
  Call,
  CompileOptions,
  DataOptions,
  Diagnostic,
  Options,
  Profile,
  Program,
  Response,
  Value,
} from "./types.js";

export { defaultLimits, init, init as default } from "./boundary.js";
export { NoexecError } from "./error.js";
export { Finish } from "./finish.js";
export { JsonInputs } from "./json-inputs.js";
export { Complex, Float } from "./numbers.js";
export { Session } from "./session.js";
export { Tagged, type Tag } from "./tagged.js";
export type * from "./types.js";

/**
 * Evaluates Python text, and returns its value.
 *
 * @throws {NoexecError} If the text is refused, fails, or gives no value that JavaScript can hold.
 */
export function evaluate(code: string, options: Options = {}): Value {
  return evaluateWith(once, toRequest(code, options), options.inputs);
}

/** Evaluates Python text, and returns the response of `noexec batch`, for a failure too. */
export function run(code: string, options: Options = {}): Response {
  let response: Response;
  try {
    response = runWith(once, toRequest(code, options), options.inputs);
  } catch (thrown) {
    response = toResponse(thrown);
  }
  response.id = (isPlainObject(options) ? options.id : undefined) ?? null;
  return response;
}

/** `evaluate`, which also awaits the host functions that return a promise. It computes on the calling thread. */
export async function evaluateAsync(code: string, options: Options & AsyncOptions = {}): Promise<Value> {
  return evaluateAsyncWith(once, toRequest(code, { ...options, signal: undefined }), options.inputs, options);
}

/** `run`, which also awaits the host functions that return a promise. */
export async function runAsync(code: string, options: Options & AsyncOptions = {}): Promise<Response> {
  const respond = async (): Promise<Response> =>
    runAsyncWith(once, toRequest(code, { ...options, signal: undefined }), options.inputs, options);
  return { ...(await respond().catch(toResponse)), id: options.id ?? null };
}

/**
 * Reads one value as Python's `ast.literal_eval` does, and computes nothing.
 *
 * @throws {NoexecError} If the text is anything else, or is cut short.
 */
export function literalEval(text: string, options: DataOptions = {}): Value {
  return evaluateWith(once, toRequest(text, { ...options, read: "literal" }), undefined);
}

/** Reads `f(1, b=2)`, or several such calls, and calls nothing. */
export function parseCalls(text: string, options: DataOptions = {}): Call[] {
  return evaluateWith(once, toRequest(text, { ...options, read: "calls" }), undefined) as unknown as Call[];
}

/**
 * Gates Python text without running it. Returns every reason to refuse it, so none if it is admitted.
 *
 * @throws {NoexecError} If the options are malformed.
 */
export function check(code: string, options: Options = {}): Diagnostic[] {
  try {
    once(toRequest(code, options), () => "");
    return [];
  } catch (thrown) {
    if (thrown instanceof NoexecError && thrown.kind !== "request") return thrown.diagnostics;
    throw thrown;
  }
}

/**
 * Gates and compiles Python text, to run it many times.
 *
 * @throws {NoexecError} If the text is refused.
 */
export function compile(code: string, options: CompileOptions = {}): Program {
  const request = toRequest(code, options);
  if ((options as Options).inputs !== undefined) {
    throw badRequest("`compile` takes no inputs; pass them to the program's `run` or `evaluate`");
  }
  return toProgram(request);
}

/** A short text for a prompt, which tells a model what a profile admits, and lists the functions. */
export function describe(profile: Profile = "strict", options: CompileOptions = {}): string {
  requireName(profile);
  const { json, declared } = toRequest("", { ...options, profile });
  return enter(() => engine.describe(json, declared));
}

/** A GBNF grammar for constrained decoding, or `null` if the profile has none. */
export function grammar(profile: Profile = "strict"): string | null {
  requireName(profile);
  return enter(() => engine.grammar(profile)) ?? null;
}

function requireName(profile: unknown): void {
  if (typeof profile !== "string") throw badRequest(`\`profile\` must be a string, not ${kindOf(profile)}`);
}
