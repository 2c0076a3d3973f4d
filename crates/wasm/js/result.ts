// Builds a result from a tape, in the format of `../src/tape.rs`. Anything that JavaScript would lose is refused.

import { NoexecError } from "./error.js";
import { Complex } from "./numbers.js";
import type { Value } from "./types.js";

type Container = Value[] | Set<Value> | Map<Value, Value> | Record<string, Value>;

interface Frame {
  container: Container;
  /** The key of a dict that is waiting for its value. */
  key?: Value | undefined;
}

/** An int of up to this many hexadecimal digits is below 2^53. */
const SAFE_HEX_DIGITS = 13;

export function readResult(tape: string): Value {
  const frames: Frame[] = [];
  let result: Value = null;
  for (const line of tape.split("\n")) {
    if (line === ")") {
      frames.pop();
      continue;
    }
    const container = emptyContainer(line);
    const value = container ?? readLeaf(line, frames);
    const parent = frames.at(-1);
    if (parent) add(parent, value);
    else result = value;
    if (container) frames.push({ container });
  }
  return result;
}

function emptyContainer(line: string): Container | undefined {
  if (line === "[" || line === "(") return [];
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
    case "b":
      return new Uint8Array(rest.length / 2).map((_, at) => parseInt(rest.slice(2 * at, 2 * at + 2), 16));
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

function readFloat(text: string): number {
  return Number(text.replace("inf", "Infinity"));
}

function add(frame: Frame, value: Value): void {
  const { container, key } = frame;
  if (Array.isArray(container)) {
    container.push(value);
  } else if (container instanceof Set) {
    container.add(distinctKey(container, value));
  } else if (key === undefined) {
    frame.key = value;
  } else {
    frame.key = undefined;
    if (container instanceof Map) container.set(distinctKey(container, key), value);
    // Assigning would call the setter of `__proto__`.
    else
      Object.defineProperty(container, key as string, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
  }
}

function distinctKey(container: Set<Value> | Map<Value, Value>, key: Value): Value {
  const hint = "return a list of the items in place of the set or dict";
  if (Object.is(key, -0))
    throw unconvertible("the result has -0.0 as a key, which JavaScript would make 0", hint);
  if (container.has(key)) throw unconvertible("the result has two keys that JavaScript would merge", hint);
  return key;
}

function unconvertible(message: string, hint: string): NoexecError {
  const nowhere = { line: null, column: null, end_line: null, end_column: null };
  const diagnostics = [{ code: "result-type", message, hint, ...nowhere }];
  return new NoexecError(`TypeError: ${message}\n  hint: ${hint}`, {
    kind: "runtime",
    type: "TypeError",
    diagnostics,
  });
}
