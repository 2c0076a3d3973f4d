// Compiled programs live in WebAssembly memory, which the garbage collector cannot see, and finalizers never
// run inside a synchronous loop. So only the latest programs stay there; an older one compiles again when used.

import { Compiled } from "./engine.js";
import { enter, generation, toResponse } from "./boundary.js";
import { writeInputs } from "./inputs.js";
import type { Request } from "./request.js";
import { readResult } from "./result.js";
import { Tape } from "./tape.js";
import type { Diagnostic, Program, Response, Value } from "./types.js";

/** In characters of source, which a compiled program's size follows. */
const RESIDENT_WEIGHT = 1 << 20;
const WEIGHT_OF_AN_EMPTY_PROGRAM = 100;

/** Oldest first. */
const resident = new Map<Request, Compiled>();
let residentWeight = 0;
let residentGeneration = 0;

function weightOf(request: Request): number {
  return request.json.length + WEIGHT_OF_AN_EMPTY_PROGRAM;
}

function compiled(request: Request): Compiled {
  if (residentGeneration !== generation()) {
    resident.clear();
    residentWeight = 0;
    residentGeneration = generation();
  }
  return resident.get(request) ?? admit(request);
}

function admit(request: Request): Compiled {
  const program = new Compiled(request.json);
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
type Lender = (request: Request, use: (program: Compiled) => string) => string;

const reusing: Lender = (request, use) => enter(() => use(compiled(request)));

/** Compiles for one call, and leaves nothing behind. */
export const once: Lender = (request, use) =>
  enter(() => {
    const program = new Compiled(request.json);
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

function call(method: "run" | "evaluate", lend: Lender, request: Request, inputs: unknown): string {
  // Compiling comes before large inputs, so that they reuse the memory of the syntax tree.
  const tape = new Tape(() => {
    lend = reusing;
    reusing(request, () => "");
  });
  try {
    writeInputs(inputs, request.memoryLimit, tape);
    return lend(request, (program) => program[method](...tape.take()));
  } finally {
    tape.discard();
  }
}

export function runWith(lend: Lender, request: Request, inputs: unknown): Response {
  return JSON.parse(call("run", lend, request, inputs)) as Response;
}

export function evaluateWith(lend: Lender, request: Request, inputs: unknown): Value {
  return readResult(call("evaluate", lend, request, inputs));
}

export function toProgram(request: Request): Program {
  return Object.freeze({
    names: JSON.parse(reusing(request, (program) => program.names())) as string[],
    warnings: JSON.parse(reusing(request, (program) => program.warnings())) as Diagnostic[],
    evaluate: (inputs?: unknown): Value => evaluateWith(reusing, request, inputs),
    run(inputs?: unknown): Response {
      try {
        return runWith(reusing, request, inputs);
      } catch (thrown) {
        return toResponse(thrown);
      }
    },
  });
}
