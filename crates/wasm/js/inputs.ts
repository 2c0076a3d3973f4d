// Copies inputs onto a tape, in the format of `../src/tape.rs`. Anything that Python would see differently is refused.

import { badRequest } from "./boundary.js";
import { Complex, Float } from "./numbers.js";
import { isPlainObject, kindOf, tagOf } from "./plain.js";

const MAX_DEPTH = 1000;
/** No value takes less of a run's memory. Counting it stops an array that is shared many times over. */
const VALUE_BYTES = 16;
/** On top of the memory limit, so that it is the engine that judges small inputs. */
const ALLOWANCE = 1 << 20;
const STEPS_SHOWN = 8;
const KEY_CHARS_SHOWN = 40;
const LONE_SURROGATE = /\p{Surrogate}/u;
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** A value inside a container. `step` leads to it from there: an index, a key, or `AS_KEY`. */
type Child = [step: unknown, value: unknown];
/** The step to a key of a dict or a member of a set, which Python must be able to hash. */
const AS_KEY = Symbol("key");

interface Frame {
  container: object;
  children: Iterator<Child, void>;
  /** Whether the container is itself in a key. */
  inKey: boolean;
  step?: unknown;
}

export function writeInputs(inputs: unknown, memoryLimit: number): string {
  if (inputs === undefined || inputs === null) return "";
  if (!isPlainObject(inputs)) throw badRequest(`\`inputs\` must be a plain object, not ${kindOf(inputs)}`);
  return new TapeWriter(memoryLimit).write(inputs);
}

class TapeWriter {
  readonly #lines: string[] = [];
  readonly #frames: Frame[] = [];
  readonly #memoryLimit: number;
  #bytes = 0;
  #name = "";

  constructor(memoryLimit: number) {
    this.#memoryLimit = memoryLimit;
  }

  write(inputs: Record<string, unknown>): string {
    for (const [name, value] of this.#entries(inputs)) {
      this.#name = name;
      this.#add(value, false);
      this.#finishContainers();
      this.#lines.push(`=${this.#quote(name)}`);
    }
    return this.#lines.join("\n");
  }

  #finishContainers(): void {
    for (let frame = this.#frames.at(-1); frame; frame = this.#frames.at(-1)) {
      const child = frame.children.next();
      if (child.done) {
        this.#frames.pop();
        this.#lines.push(")");
      } else {
        frame.step = child.value[0];
        this.#add(child.value[1], frame.inKey || frame.step === AS_KEY);
      }
    }
  }

  #add(value: unknown, inKey: boolean): void {
    this.#charge(VALUE_BYTES);
    this.#lines.push(this.#scalar(value) ?? this.#open(value, inKey));
  }

  #scalar(value: unknown): string | undefined {
    switch (typeof value) {
      case "boolean":
        return value ? "T" : "F";
      case "number":
        return Number.isSafeInteger(value) && !Object.is(value, -0)
          ? intLine(value)
          : `f${this.#float(value)}`;
      case "bigint": {
        const line = intLine(value);
        this.#charge(Math.max(0, line.length / 2 - VALUE_BYTES));
        return line;
      }
      case "string":
        return this.#quote(value);
      case "object":
        if (value === null) return "N";
        if (value instanceof Float) return `f${this.#float(value.value)}`;
        if (value instanceof Complex) return `c${this.#float(value.real)} ${this.#float(value.imag)}`;
        return tagOf(value) === "Uint8Array" ? this.#hex(value as Uint8Array) : undefined;
      default:
        return undefined;
    }
  }

  #float(value: unknown): string {
    if (typeof value !== "number") this.#refuse(`holds ${kindOf(value)} in place of a number`);
    return Object.is(value, -0) ? "-0" : String(value);
  }

  #quote(text: string): string {
    this.#charge(text.length);
    if (LONE_SURROGATE.test(text)) this.#refuse("holds a lone surrogate, which is not a character");
    return JSON.stringify(text);
  }

  #hex(bytes: Uint8Array): string {
    this.#charge(bytes.length);
    return `b${Array.from(bytes, (byte) => HEX[byte]).join("")}`;
  }

  #open(value: unknown, inKey: boolean): string {
    const [line, children] = this.#container(value, inKey);
    if (inKey && line !== "(") this.#refuse(`is ${kindOf(value)}, which Python cannot hash`);
    // A cycle always ends up here, so the common case need not look for one.
    if (this.#frames.length === MAX_DEPTH) this.#refuseDepth();
    this.#frames.push({ container: value as object, children, inKey });
    return line;
  }

  #container(value: unknown, inKey: boolean): [line: string, children: Frame["children"]] {
    if (Array.isArray(value)) return [inKey ? "(" : "[", value.entries()];
    if (isPlainObject(value)) return ["{", this.#members(this.#entries(value), true)];
    const tag = typeof value === "object" && value !== null ? tagOf(value) : undefined;
    if (tag === "Map") return ["{", this.#members((value as Map<unknown, unknown>).entries(), true)];
    if (tag === "Set") return ["<", this.#members((value as Set<unknown>).entries(), false)];
    return this.#refuse(`is ${kindOf(value)}, which is not plain data`);
  }

  #entries(object: Record<string, unknown>): [string, unknown][] {
    const isListed = (key: symbol): boolean => Object.prototype.propertyIsEnumerable.call(object, key);
    if (Object.getOwnPropertySymbols(object).some(isListed)) this.#refuse("has a symbol as a key");
    return Object.entries(object);
  }

  /** Resumes after each key once the whole of it is on the tape. */
  *#members(entries: Iterable<[unknown, unknown]>, withValues: boolean): Generator<Child, void> {
    const seen = new Set<string>();
    for (const [key, value] of entries) {
      const start = this.#lines.length;
      yield [AS_KEY, key];
      if (typeof key !== "string") {
        const identity = this.#lines.slice(start).map(asPythonCompares).join("\n");
        if (seen.has(identity)) this.#refuse("equals an earlier one in Python, which would merge them");
        seen.add(identity);
      }
      if (withValues) yield [key, value];
    }
  }

  #charge(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= this.#memoryLimit + ALLOWANCE) return;
    if (this.#cycleStart() >= 0) this.#refuseDepth();
    throw badRequest(`the inputs are larger than the memory limit (${String(this.#memoryLimit)} bytes)`);
  }

  /** The index of the first open container that is also open further out, or -1. */
  #cycleStart(): number {
    const containers = this.#frames.map((frame) => frame.container);
    return containers.findIndex((container, index) => containers.indexOf(container) < index);
  }

  #refuseDepth(): never {
    const cycleStart = this.#cycleStart();
    this.#frames.length = Math.max(cycleStart, 0);
    this.#refuse(cycleStart < 0 ? `is nested more than ${String(MAX_DEPTH)} deep` : "contains itself");
  }

  #refuse(problem: string): never {
    const steps = this.#frames.map((frame) => frame.step);
    const keyAt = steps.indexOf(AS_KEY);
    const path = (keyAt < 0 ? steps : steps.slice(0, keyAt)).map(showStep);
    if (path.length > STEPS_SHOWN) path.splice(STEPS_SHOWN, Infinity, "…");
    const place = this.#name === "" ? "`inputs`" : `input ${this.#name}${path.join("")}`;
    throw badRequest(`${keyAt < 0 ? "" : "a key or member of "}${place} ${problem}`);
  }
}

function intLine(int: number | bigint): string {
  return `i${int.toString(16)}`;
}

/** Gives equal numbers equal lines: Python takes `True`, `1`, `1.0` and `1+0j` for one key. */
function asPythonCompares(line: string): string {
  if (line === "T" || line === "F") return intLine(Number(line === "T"));
  if (!line.startsWith("f") && !line.startsWith("c")) return line;
  const [real = 0, imag = 0] = line.slice(1).split(" ").map(Number);
  return imag === 0 && Number.isInteger(real) ? intLine(BigInt(real)) : `c${String(real)} ${String(imag)}`;
}

function showStep(step: unknown): string {
  if (typeof step === "string") return `[${JSON.stringify(step.slice(0, KEY_CHARS_SHOWN))}]`;
  return typeof step === "number" ? `[${String(step)}]` : "[…]";
}
