// Copies inputs onto a tape, in the format of `../src/tape.rs`. Anything that Python would see differently is refused.

import { badRequest } from "./boundary.js";
import { JsonInputs } from "./json-inputs.js";
import { Complex, Float } from "./numbers.js";
import { isPlainObject, kindOf, tagOf } from "./plain.js";
import { Tagged } from "./tagged.js";
import type { Tape } from "./tape.js";

export const TOO_LARGE = "the inputs are larger than the memory limit";
const MAX_DEPTH = 1000;
/** What a batch request counts for each value. Counting it stops an array that is shared many times over. */
const VALUE_BYTES = 32;
/** A key that must be compared with the others takes this much more. */
const KEY_BYTES = 64;
/** What the engine holds for one named input, besides its value. */
const INPUT_BYTES = 384;
/** A hexadecimal digit of a `BigInt` is held on both sides. */
const DIGIT_BYTES = 2;
/** On top of the memory limit, so that it is the engine that judges small inputs. */
const ALLOWANCE = 1 << 20;
/** A string or an array of bytes that is longer goes to the engine by itself. */
const LONG = 256;
const STEPS_SHOWN = 8;
const KEY_CHARS_SHOWN = 40;
const LONE_SURROGATE = /\p{Surrogate}/u;
const BEYOND_ASCII = /[\x80-\uffff]/;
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

export function writeInputs(inputs: unknown, memoryLimit: number, tape: Tape): void {
  if (inputs === undefined || inputs === null) return;
  const writer = new TapeWriter(memoryLimit, tape);
  if (inputs instanceof JsonInputs) writer.writeJson(inputs.text);
  else if (isPlainObject(inputs)) writer.write(inputs);
  else throw badRequest(`\`inputs\` must be a plain object, not ${kindOf(inputs)}`);
}

class TapeWriter {
  readonly #tape: Tape;
  readonly #lines: string[];
  readonly #frames: Frame[] = [];
  readonly #memoryLimit: number;
  #bytes = 0;
  #name = "";

  constructor(memoryLimit: number, tape: Tape) {
    this.#memoryLimit = memoryLimit;
    this.#tape = tape;
    this.#lines = tape.lines;
  }

  writeJson(text: unknown): void {
    if (typeof text !== "string") this.#refuse(`holds ${kindOf(text)} in place of JSON text`);
    this.#lines.push(`J${this.#text(text)}`);
  }

  write(inputs: Record<string, unknown>): void {
    for (const name of this.#keys(inputs)) {
      this.#name = name;
      this.#charge(INPUT_BYTES);
      this.#add(inputs[name], false);
      this.#finishContainers();
      this.#lines.push(`=${JSON.stringify(this.#text(name))}`);
    }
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
    // The lines of a key stay here until they have been compared with those of the others.
    if (!inKey) this.#tape.sendIfLong();
    if (!inKey && this.#tape.sends && (typeof value === "string" || isBytes(value)) && value.length > LONG) {
      this.#tape.sendWhole(typeof value === "string" ? this.#text(value) : this.#charged(value));
    } else {
      this.#lines.push(this.#scalar(value) ?? this.#open(value, inKey));
    }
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
        this.#charge(Math.max(0, line.length * DIGIT_BYTES - VALUE_BYTES));
        return line;
      }
      case "string":
        return JSON.stringify(this.#text(value));
      case "object":
        if (value === null) return "N";
        if (value instanceof Float) return `f${this.#float(value.value)}`;
        if (value instanceof Complex) return `c${this.#float(value.real)} ${this.#float(value.imag)}`;
        if (value instanceof Tagged)
          return `$${JSON.stringify([value.type, value.text].map((part) => this.#taggedText(part)))}`;
        return isBytes(value)
          ? `b${Array.from(this.#charged(value), (byte) => HEX[byte]).join("")}`
          : undefined;
      default:
        return undefined;
    }
  }

  #float(value: unknown): string {
    if (typeof value !== "number") this.#refuse(`holds ${kindOf(value)} in place of a number`);
    return Object.is(value, -0) ? "-0" : String(value);
  }

  #taggedText(text: unknown): string {
    return typeof text === "string"
      ? this.#text(text)
      : this.#refuse(`holds ${kindOf(text)} in place of text`);
  }

  #text(text: string): string {
    // The length alone refuses a huge string before anything reads it.
    this.#charge(text.length);
    if (!BEYOND_ASCII.test(text)) return text;
    this.#charge(utf8Length(text) - text.length);
    if (LONE_SURROGATE.test(text)) this.#refuse("holds a lone surrogate, which is not a character");
    return text;
  }

  #charged(bytes: Uint8Array): Uint8Array {
    this.#charge(bytes.length);
    return bytes;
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
    if (isPlainObject(value)) return ["{", fields(value, this.#keys(value))];
    const tag = typeof value === "object" && value !== null ? tagOf(value) : undefined;
    if (tag === "Map") return ["{", this.#members(value as Map<unknown, unknown>, true)];
    if (tag === "Set") return ["<", this.#members(value as Set<unknown>, false)];
    return this.#refuse(`is ${kindOf(value)}, which is not plain data`);
  }

  #keys(object: Record<string, unknown>): string[] {
    const isListed = (key: symbol): boolean => Object.prototype.propertyIsEnumerable.call(object, key);
    if (Object.getOwnPropertySymbols(object).some(isListed)) this.#refuse("has a symbol as a key");
    return Object.keys(object);
  }

  /** Resumes after each key once the whole of it is on the tape. */
  *#members(members: Map<unknown, unknown> | Set<unknown>, withValues: boolean): Generator<Child, void> {
    // JavaScript has kept strings and numbers apart already, so only the other keys are remembered.
    const seen = new Set<string>();
    for (const [key, value] of members.entries()) {
      this.#tape.sendIfLong();
      const start = this.#lines.length;
      yield [AS_KEY, key];
      if (typeof key !== "string" && typeof key !== "number") {
        this.#charge(KEY_BYTES);
        const identity = this.#lines.slice(start).map(asPythonCompares).join("\n");
        const twin = equalNumber(key);
        if (seen.has(identity) || (twin !== undefined && members.has(twin))) {
          this.#refuse("equals another in Python, which would merge them");
        }
        seen.add(identity);
      }
      if (withValues) yield [key, value];
    }
  }

  #charge(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes <= this.#memoryLimit + ALLOWANCE) return;
    if (this.#cycleStart() >= 0) this.#refuseDepth();
    throw badRequest(`${TOO_LARGE} (${String(this.#memoryLimit)} bytes)`);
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

function* fields(object: Record<string, unknown>, keys: string[]): Generator<Child, void> {
  for (const key of keys) {
    yield [AS_KEY, key];
    yield [key, object[key]];
  }
}

function isBytes(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value) && tagOf(value) === "Uint8Array";
}

function utf8Length(text: string): number {
  let bytes = 0;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    // Each half of a surrogate pair stands for two bytes.
    bytes += unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3;
  }
  return bytes;
}

/** The JavaScript number that Python would take for the same key, if there is one. */
function equalNumber(key: unknown): number | undefined {
  if (key instanceof Float) return key.value;
  if (key instanceof Complex) return key.imag === 0 ? key.real : undefined;
  if (typeof key !== "boolean" && typeof key !== "bigint") return undefined;
  const number = Number(key);
  return Number.isFinite(number) && BigInt(number) === BigInt(key) ? number : undefined;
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
