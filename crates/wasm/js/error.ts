import type { Diagnostic, ErrorKind, ResponseError } from "./types.js";

/** A refusal or a failure. Its `message` has the positions and hints, and is fit to hand back to a model. */
export class NoexecError extends Error {
  override readonly name = "NoexecError";
  readonly kind: ErrorKind;
  /** The class of Python exception, for `runtime` and `syntax` errors. */
  readonly type: string | null;
  /** Every violation in source order, or an exception followed by its callers. Never empty. */
  readonly diagnostics: Diagnostic[];
  /** What the program printed before it failed. */
  readonly stdout: string;
  /** What it wrote to `sys.stderr`. */
  readonly stderr: string;

  constructor(message: string, error: Omit<ResponseError, "message">, stdout = "", stderr = "") {
    super(message);
    this.kind = error.kind;
    this.type = error.type;
    this.diagnostics = error.diagnostics;
    this.stdout = stdout;
    this.stderr = stderr;
  }
}
