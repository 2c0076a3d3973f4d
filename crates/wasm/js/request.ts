// Turns the arguments of a call into a batch request. The engine judges its fields, so that every interface
// gives the same errors; the checks here are for what JSON would drop or change on the way.

import { badRequest, defaultLimits } from "./boundary.js";
import { writeInputs } from "./inputs.js";
import { isPlainObject, kindOf } from "./plain.js";
import { Tape } from "./tape.js";
import type { HostFunction, Limits } from "./types.js";

export interface Request {
  /** Without the options that need not be JSON. */
  json: string;
  memoryLimit: number;
  functions?: ReadonlyMap<string, HostFunction> | undefined;
  /** The name, signature and doc of each function, as JSON. */
  declared?: string | undefined;
  /** As a tape. */
  constants?: string | undefined;
}

export function toRequest(code: unknown, options: unknown): Request {
  if (typeof code !== "string") throw badRequest(`\`code\` must be a string, not ${kindOf(code)}`);
  if (!isPlainObject(options)) throw badRequest(`the options must be a plain object, not ${kindOf(options)}`);
  const source = clip(code, limitOf(options, "source"));
  const fields = { ...options, ...NOT_JSON, code: source };
  const request: Request = { json: toJson(fields, "the options"), memoryLimit: limitOf(options, "memory") };
  if (options.functions !== undefined) Object.assign(request, readFunctions(options.functions));
  if (options.constants !== undefined) {
    const tape = new Tape();
    writeInputs(options.constants, request.memoryLimit, tape);
    [request.constants] = tape.take();
  }
  return request;
}

const NOT_JSON = { id: undefined, inputs: undefined, functions: undefined, constants: undefined };

function readFunctions(given: unknown): Pick<Request, "functions" | "declared"> {
  if (!isPlainObject(given)) throw badRequest(`\`functions\` must be a plain object, not ${kindOf(given)}`);
  const functions = new Map<string, HostFunction>();
  for (const [name, value] of Object.entries(given)) {
    if (typeof value !== "function") throw badRequest(`the function \`${name}\` cannot be ${kindOf(value)}`);
    functions.set(name, value as HostFunction);
  }
  const text = (value: unknown, otherwise: string): string =>
    wellFormed(typeof value === "string" ? value : otherwise);
  const declared = Array.from(functions, ([name, { signature, doc }]) => [
    text(name, ""),
    text(signature, "(...)"),
    text(doc, ""),
  ]);
  return { functions, declared: JSON.stringify(declared) };
}

function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

function limitOf({ limits }: Record<string, unknown>, name: keyof Limits): number {
  const limit = isPlainObject(limits) ? limits[name] : undefined;
  return typeof limit === "number" || typeof limit === "bigint" ? Number(limit) : defaultLimits()[name];
}

/** Keeps enough of an oversized source to have it refused. WebAssembly never gives memory back. */
function clip(code: string, limit: number): string {
  if (code.length <= limit + 2) return code;
  const endsInsideAPair = (code.codePointAt(limit) ?? 0) > 0xffff;
  return code.slice(0, limit + (endsInsideAPair ? 2 : 1));
}

/** The fields of a request, and the parts of its `limits` and `modules`. */
const OBJECT_LEVELS = 2;

function toJson(value: unknown, name: string, level = 0): string {
  if (typeof value === "bigint") return value.toString();
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) {
    return JSON.stringify(value);
  }
  if (level === 1 && name === "`now`" && value instanceof Date) {
    if (Number.isNaN(value.getTime())) throw badRequest("`now` cannot be an invalid Date");
    return JSON.stringify(value.toISOString());
  }
  if (level === 1 && Array.isArray(value)) {
    return `[${Array.from(value, (item) => toJson(item, `an item of ${name}`, level + 1)).join(",")}]`;
  }
  if (level === OBJECT_LEVELS || !isPlainObject(value))
    throw badRequest(`${name} cannot be ${kindOf(value)}`);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${JSON.stringify(key)}:${toJson(member, `\`${key}\``, level + 1)}`);
  return `{${members.join(",")}}`;
}
