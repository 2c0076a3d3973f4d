// Builds a result from a tape, in the format of `../src/tape.rs`. Anything that JavaScript would lose is refused.

import { NoexecError } from "./error.js";
import { Complex } from "./numbers.js";
import { Tagged, type Tag } from "./tagged.js";
import type { Response, Value } from "./types.js";

type Container = Value[] | Set<Value> | Map<Value, Value> | Record<string, Value>;

interface Frame {
  container: Container;
  /** The key of a dict that is waiting for its value. */
  key: Value | undefined;
  /** How many items an array has so far, or how many keys that look like indices an object has. */
  count: number;
}

/** An int of up to this many hexadecimal digits is below 2^53. */
const SAFE_HEX_DIGITS = 13;
const INT_MARK = "i".charCodeAt(0);
const INDEX = /^\d+$/;
const HUGE_INDEX = 2 ** 30;
const LIST_INSTEAD = "return a list of the items in place of the set or dict";
const NOWHERE = { line: null, column: null, end_line: null, end_column: null };

/** Undoes `response` in `../src/lib.rs`. */
export function readResponse(json: string): Response {
  const response = JSON.parse(json) as Response & { text?: unknown; repr?: string };
  return typeof response.text === "number" ? Object.assign(response, { text: response.repr }) : response;
}

export function readResult(tape: string): Value {
  const frames: Frame[] = [];
  let result: Value = null;
  // Splitting the tape would hold millions of lines at once.
  for (let start = 0, end; start < tape.length; start = end + 1) {
    end = tape.indexOf("\n", start);
    if (end < 0) end = tape.length;
    const top = frames.at(-1);
    if (top && tape.charCodeAt(start) === INT_MARK && end - start <= SAFE_HEX_DIGITS) {
      add(top, parseInt(tape.slice(start + 1, end), 16));
      continue;
    }
    const line = tape.slice(start, end);
    if (line === ")") {
      frames.pop();
      continue;
    }
    const container = emptyContainer(line);
    const value = container ?? readLeaf(line, frames);
    if (top) add(top, value);
    else result = value;
    if (container) frames.push({ container, key: undefined, count: 0 });
  }
  return result;
}

function emptyContainer(line: string): Container | undefined {
  // An array that grew by `push` would have room for 17 items at least.
  if (line.startsWith("[")) return line === "[0" ? [] : new Array<Value>(Number(line.slice(1)));
  if (line === "{") return {};
  if (line === "<") return new Set();
  return line === "m" ? new Map() : undefined;
}

function readLeaf(line: string, frames: Frame[]): Value {
  const rest = line.slice(1);
  switch (line[0]) {
    case "N":
      return null;
    case "T":
      return true;
    case "F":
      return false;
    case "i":
      return readInt(rest);
    case "f":
      return readFloat(rest);
    case "c":
      return new Complex(...(rest.split(" ").map(readFloat) as [number, number]));
    case '"':
      return JSON.parse(line) as string;
    case "j":
      return JSON.parse(rest) as number[];
    case "b":
      return readBytes(rest);
    case "$":
      return new Tagged(...(JSON.parse(rest) as [Tag, string]));
    case "!":
      throw tooManyCollisions();
    case "^":
      return (frames.at(-Number(rest)) as Frame).container;
    default:
      throw unconvertible(
        `the result holds a '${rest}' object, which JavaScript has no form for`,
        "return plain data: for example, wrap a range, a dict view or an iterator in list(…)",
      );
  }
}

function readInt(hex: string): number | bigint {
  if (hex.length <= SAFE_HEX_DIGITS) return parseInt(hex, 16);
  const int = hex.startsWith("-") ? -BigInt(`0x${hex.slice(1)}`) : BigInt(`0x${hex}`);
  return Number.isSafeInteger(Number(int)) ? Number(int) : int;
}

function readBytes(hex: string): Uint8Array {
  const digit = (at: number): number => (hex.charCodeAt(at) & 15) + (hex.charCodeAt(at) >> 6) * 9;
  const bytes = new Uint8Array(hex.length / 2);
  for (let at = 0; at < bytes.length; at++) bytes[at] = digit(2 * at) * 16 + digit(2 * at + 1);
  return bytes;
}

function readFloat(text: string): number {
  return Number(text.replace("inf", "Infinity"));
}

function add(frame: Frame, value: Value): void {
  const { container, key } = frame;
  if (Array.isArray(container)) {
    container[frame.count++] = value;
  } else if (container instanceof Set) {
    container.add(distinctKey(container, value));
  } else if (key === undefined) {
    frame.key = value;
  } else {
    frame.key = undefined;
    if (container instanceof Map) container.set(distinctKey(container, key), value);
    else setField(frame, container, key as string, value);
  }
}

function setField(frame: Frame, object: Record<string, Value>, key: string, value: Value): void {
  // For the one key "1000", V8 would make room for 1,500 items. An object that has had a huge index stays sparse.
  if (INDEX.test(key) && frame.count++ === 0) {
    object[HUGE_INDEX] = null;
    Reflect.deleteProperty(object, HUGE_INDEX);
  }
  // Assigning would call the setter of `__proto__`.
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

function distinctKey(container: Set<Value> | Map<Value, Value>, key: Value): Value {
  if (Object.is(key, -0))
    throw unconvertible("the result has -0.0 as a key, which JavaScript would make 0", LIST_INSTEAD);
  if (container.has(key))
    throw unconvertible("the result has two keys that JavaScript would merge", LIST_INSTEAD);
  return key;
}

function tooManyCollisions(): NoexecError {
  const message = "the result has too many keys that would collide in a JavaScript Set or Map";
  const diagnostics = [{ code: "output", message, hint: LIST_INSTEAD, ...NOWHERE }];
  return new NoexecError(`${message}\n  hint: ${LIST_INSTEAD}`, { kind: "limit", type: null, diagnostics });
}

function unconvertible(message: string, hint: string): NoexecError {
  const diagnostics = [{ code: "result-type", message, hint, ...NOWHERE }];
  return new NoexecError(`TypeError: ${message}\n  hint: ${hint}`, {
    kind: "runtime",
    type: "TypeError",
    diagnostics,
  });
}
