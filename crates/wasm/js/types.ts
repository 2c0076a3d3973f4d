import type { JsonInputs } from "./json-inputs.js";
import type { Complex, Float } from "./numbers.js";
import type { Profile } from "./profile.js";
import type { Tagged } from "./tagged.js";

export type { Profile };

/** The budgets of a run. All are on by default, and zero never means "unlimited". */
export interface Limits {
  /** Bytes of source text. */
  source: number;
  /** Units of work. */
  fuel: number;
  /** Bytes of values held. */
  memory: number;
  /** Bytes of the result as text, plus what was printed. */
  output: number;
  /** Decimal digits in a conversion between int and text. */
  int_digits: number;
  /** Nested calls. */
  call_depth: number;
  /** Calls of the host's functions. */
  host_calls: number;
}

/** How to read and run a source. */
export interface CompileOptions {
  /** The default is `"strict"`. */
  profile?: Profile | undefined;
  /** Names the answer: a variable (`"ans"`) or a call with no arguments (`"solve()"`). */
  entry?: string | undefined;
  /** The limits to change. */
  limits?: Partial<Limits> | undefined;
  /** Takes the fenced Python out of a longer Markdown reply. */
  markdown?: boolean | undefined;
  /** Seconds after which each run ends in a `limit` error of code `timeout`. There is none by default. */
  timeout?: number | undefined;
  /** The text that `input()` and `sys.stdin` read. */
  stdin?: string | undefined;
  /** What the clock says: ISO 8601 with an offset, or a `Date`, which is in UTC. There is no clock by default. */
  now?: string | Date | undefined;
  /** The seed of `random`, until the program sets one. The default is 0. */
  seed?: number | bigint | undefined;
  /** The only modules that `full` may use, or those to add to `calc` or `script`. */
  modules?: readonly string[] | undefined;
  /** The inputs that will exist. Any other free name is refused before the run. */
  names?: readonly string[] | undefined;
  /** Lets `order.total` read `order['total']`. */
  fields?: boolean | undefined;
  /** Values that every run has, copied once. In a session, its first variables. */
  constants?: Inputs | undefined;
  /** Functions that the program can call, from `calc` up. */
  functions?: Readonly<Record<string, HostFunction>> | undefined;
}

/**
 * It gets the program's arguments as values, then one object of the keywords if there are any, and returns plain
 * data. The program chooses the arguments, so check them.
 */
export interface HostFunction {
  (...values: never[]): unknown;
  /** For `describe`, such as `(query: str) -> list`. */
  signature?: string;
  /** For `describe`. */
  doc?: string;
}

/** What the async calls take besides. */
export interface AsyncOptions {
  /** An `AbortSignal`. It ends the run at its next wait, with a `limit` error of code `cancelled`. */
  signal?: Signal | undefined;
}

/** The part of an `AbortSignal` that is used. */
export interface Signal {
  readonly aborted: boolean;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

/** What one cell of a session can set. */
export interface CellOptions extends Pick<CompileOptions, "stdin" | "now"> {
  /** They become variables of the session. */
  inputs?: Inputs | JsonInputs | undefined;
}

/** How `literalEval` and `parseCalls` read. */
export interface DataOptions extends Pick<CompileOptions, "limits" | "markdown"> {
  /** Also takes `true`, `false` and `null`. */
  json?: boolean | undefined;
}

/** A call that `parseCalls` has read. */
export interface Call {
  /** With its dots. */
  name: string;
  args: Value[];
  kwargs: Record<string, Value>;
}

/** The fields of a batch request. */
export interface Options extends CompileOptions {
  /** Returned as the response's `id`. */
  id?: unknown;
  inputs?: Inputs | JsonInputs | undefined;
}

/** Where `init` finds the WebAssembly module: its address, its bytes, a `fetch` response or a compiled module. */
export type ModuleSource = string | object;

/** The scalars that convert in both directions. */
export type Scalar = null | boolean | number | bigint | string | Uint8Array | Complex | Tagged;

/** What `evaluate` returns. */
export type Value = Scalar | Value[] | Set<Value> | Map<Value, Value> | { [key: string]: Value };

/**
 * Values that are copied into a run as global variables. `strict` can read none of them.
 *
 * Only plain data is accepted: scalars, `Float`, and arrays, plain objects, `Map`s and `Set`s of them. That is
 * checked at run time, since TypeScript cannot tell an interface from a class.
 */
export type Inputs = Readonly<Record<string, Scalar | Float | object>>;

/** What `JSON.parse` returns. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/**
 * One thing to fix, or one warning. Positions are 1-based and count characters, not UTF-16 units; the end
 * is just past the last character. They are `null` if no one place is at fault.
 */
export interface Diagnostic {
  /** A stable identifier, such as `import` or `fuel`. */
  code: string;
  message: string;
  /** What to write instead. */
  hint: string | null;
  line: number | null;
  column: number | null;
  end_line: number | null;
  end_column: number | null;
  /** With the code `unsupported-module`, the module that the program needs. */
  module?: string;
  /** In a session, the cell that the position is in. */
  cell?: number;
}

/** Which stage refused or failed. `request` is the caller's mistake; the others are the program's. */
export type ErrorKind = "syntax" | "rejected" | "runtime" | "limit" | "request";

/** Why there is no result. */
export interface ResponseError {
  kind: ErrorKind;
  /** The class of Python exception, for `runtime` and `syntax` errors. */
  type: string | null;
  message: string;
  /** Every violation in source order, or an exception followed by its callers. Never empty. */
  diagnostics: Diagnostic[];
}

/** What a run spent. The counts are the same on every platform. */
export interface Usage {
  fuel: number;
  memory: number;
}

interface Report {
  id: unknown;
  /** What the program printed, even if it then failed. */
  stdout: string;
  /** What it wrote to `sys.stderr`. */
  stderr: string;
  /** Admitted code that probably does not mean what its author thought. */
  warnings: Diagnostic[];
  usage: Usage;
}

/** A run that ended well. If the program gave no value, it has no `type`, `repr` or `text`. */
export interface SuccessResponse extends Report {
  ok: true;
  /** `type(value).__name__`. */
  type?: string;
  /** `repr(value)`. */
  repr?: string;
  /** `str(value)`. */
  text?: string;
  /** Present only if JSON holds the value intact. */
  value?: Json;
  /** A host function ended the run. */
  finished?: true;
}

/** A run that was refused, or that failed. */
export interface FailureResponse extends Report {
  ok: false;
  error: ResponseError;
}

/** One line of the output of `noexec batch`. */
export type Response = SuccessResponse | FailureResponse;

/** A source that passed the gate. It holds no state between runs, and never needs freeing. */
export interface Program {
  /** The inputs that it reads, in order of first use. */
  readonly names: readonly string[];
  readonly warnings: readonly Diagnostic[];
  /** Runs it, and returns the response. */
  run(inputs?: Inputs | JsonInputs): Response;
  /** Runs it, and returns the value or throws a `NoexecError`. */
  evaluate(inputs?: Inputs | JsonInputs): Value;
  runAsync(inputs?: Inputs | JsonInputs, options?: AsyncOptions): Promise<Response>;
  evaluateAsync(inputs?: Inputs | JsonInputs, options?: AsyncOptions): Promise<Value>;
}
