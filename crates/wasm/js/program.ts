// Compiled programs live in WebAssembly memory, which the garbage collector cannot see, and finalizers never
// run inside a synchronous loop. So only the latest programs stay there; an older one compiles again when used.

import { Compiled } from "./engine.js";
import { enter, generation, hold, shrink, toResponse } from "./boundary.js";
import { drive, driveAsync, type Starter } from "./host.js";
import { writeInputs } from "./inputs.js";
import { isPlainObject } from "./plain.js";
import type { Request } from "./request.js";
import { readResponse, readResult } from "./result.js";
import { Tape } from "./tape.js";
import type { AsyncOptions, Diagnostic, Program, Response, Value } from "./types.js";

/** In characters of source, which a compiled program's size follows. */
const RESIDENT_WEIGHT = 1 << 20;
const WEIGHT_OF_AN_EMPTY_PROGRAM = 100;
const MAX_SUGGESTIONS = 1000;

/** Oldest first. */
const resident = new Map<Request, Compiled>();
/** Copying constants again would be slow, so such a program stays until it is collected. */
let withConstants = new WeakMap<Request, Compiled>();
let residentWeight = 0;
let residentGeneration = 0;

function weightOf(request: Request): number {
  return request.json.length + WEIGHT_OF_AN_EMPTY_PROGRAM;
}

function compiled(request: Request): Compiled {
  if (residentGeneration !== generation()) {
    resident.clear();
    withConstants = new WeakMap();
    residentWeight = 0;
    residentGeneration = generation();
  }
  return resident.get(request) ?? withConstants.get(request) ?? admit(request);
}

function admit(request: Request): Compiled {
  const program = new Compiled(request.json, request.declared, request.constants);
  if (request.constants !== undefined) {
    withConstants.set(request, program);
    return program;
  }
  residentWeight += weightOf(request);
  for (const [oldRequest, oldProgram] of resident) {
    if (residentWeight <= RESIDENT_WEIGHT) break;
    oldProgram.free();
    resident.delete(oldRequest);
    residentWeight -= weightOf(oldRequest);
  }
  resident.set(request, program);
  return program;
}

/** Lends a compiled program to `use`, for the length of that call. */
type Lender = <T>(request: Request, use: (program: Compiled) => T) => T;

const reusing: Lender = (request, use) => enter(() => use(compiled(request)));

/** Compiles for one call, and leaves nothing behind. */
export const once: Lender = (request, use) =>
  enter(() => {
    const program = new Compiled(request.json, request.declared, request.constants);
    let trapped = false;
    try {
      return use(program);
    } catch (thrown) {
      trapped = typeof thrown !== "string";
      throw thrown;
    } finally {
      if (!trapped) program.free();
    }
  });

/** Copies the inputs, and lends the program to `use`. */
function withInputs<T>(
  lend: Lender,
  request: Request,
  inputs: unknown,
  use: (program: Compiled, tape: Tape) => T,
): T {
  // Compiling comes before large inputs, so that they reuse the memory of the syntax tree.
  const tape = new Tape(() => {
    if (request.constants === undefined) lend = reusing;
    lend(request, () => "");
  });
  try {
    writeInputs(inputs, request.memoryLimit, tape);
    return lend(request, (program) => use(program, tape));
  } finally {
    tape.discard();
  }
}

function starter(lend: Lender, request: Request, inputs: unknown): Starter {
  return () => withInputs(lend, request, inputs, (program, tape) => program.start(...tape.take()));
}

function call(method: "run" | "evaluate", lend: Lender, request: Request, inputs: unknown): string {
  // A getter among the inputs could start another run.
  const release = hold();
  try {
    if (request.functions) return drive(method, request, starter(lend, request, inputs));
    return withInputs(lend, request, inputs, (program, tape) => program[method](...tape.take()));
  } finally {
    release();
    shrink();
  }
}

export function runWith(lend: Lender, request: Request, inputs: unknown): Response {
  return readResponse(call("run", lend, request, inputs));
}

export function evaluateWith(lend: Lender, request: Request, inputs: unknown): Value {
  return readResult(call("evaluate", lend, request, inputs));
}

export async function runAsyncWith(
  lend: Lender,
  request: Request,
  inputs: unknown,
  { signal }: AsyncOptions,
): Promise<Response> {
  return readResponse(await driveAsync("run", request, starter(lend, request, inputs), signal));
}

export async function evaluateAsyncWith(
  lend: Lender,
  request: Request,
  inputs: unknown,
  { signal }: AsyncOptions,
): Promise<Value> {
  return readResult(await driveAsync("evaluate", request, starter(lend, request, inputs), signal));
}

export function toProgram(request: Request): Program {
  const names = JSON.parse(reusing(request, (program) => program.names())) as string[];
  const uses = JSON.parse(reusing(request, (program) => program.uses())) as string[];
  const used = (row: unknown): unknown => (isPlainObject(row) ? select(row, uses, names) : row);
  if (request.constants !== undefined) hold(request);
  return Object.freeze({
    names,
    warnings: JSON.parse(reusing(request, (program) => program.warnings())) as Diagnostic[],
    evaluate: (inputs?: unknown): Value => evaluateWith(reusing, request, used(inputs)),
    run(inputs?: unknown): Response {
      try {
        return runWith(reusing, request, used(inputs));
      } catch (thrown) {
        return toResponse(thrown);
      }
    },
    evaluateAsync: (inputs?: unknown, options: AsyncOptions = {}): Promise<Value> =>
      evaluateAsyncWith(reusing, request, used(inputs), options),
    runAsync: (inputs?: unknown, options: AsyncOptions = {}): Promise<Response> =>
      runAsyncWith(reusing, request, used(inputs), options).catch(toResponse),
  });
}

/** The part of a row that a program uses. If a name is missing, the other keys come empty, for a "did you mean". */
function select(row: Record<string, unknown>, uses: string[], names: string[]): Record<string, unknown> {
  const has = (name: string): boolean => Object.hasOwn(row, name);
  const others = names.every(has) ? [] : Object.keys(row).slice(0, MAX_SUGGESTIONS);
  const selected: Record<string, unknown> = {};
  for (const name of others.filter((key) => /^[A-Za-z]\w*$/.test(key))) selected[name] = null;
  for (const name of uses) if (has(name)) selected[name] = row[name];
  return selected;
}
