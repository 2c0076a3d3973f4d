import { Notebook } from "./engine.js";
import { badRequest, enter, generation, hold, toResponse } from "./boundary.js";
import { drive, driveAsync, type Starter } from "./host.js";
import { writeInputs } from "./inputs.js";
import { toRequest, type Request } from "./request.js";
import { readResponse, readResult } from "./result.js";
import { Tape } from "./tape.js";
import type { AsyncOptions, CellOptions, Options, Response, Value } from "./types.js";

const LONE_SURROGATE = /\p{Surrogate}/u;

/**
 * Runs one cell after another, and keeps their variables, functions, classes and imports. `memory` is for the whole
 * session, and the other limits for each cell. A call that comes while a cell is under way is a `request` error.
 */
export class Session {
  readonly #request: Request;
  #notebook: Notebook | undefined;
  #generation = 0;
  #isBusy = false;
  #release: (() => void) | undefined;

  /** `inputs` are its first variables. */
  constructor(options: Omit<Options, "id"> = {}) {
    const { inputs, constants } = options;
    if (inputs && constants) throw badRequest("a session takes `inputs` or `constants`, which mean the same");
    this.#request = toRequest("", { ...options, constants: inputs ?? constants });
    this.#open();
  }

  /** The value of the cell's final expression, or `null` if it has none. */
  evaluate(code: string, options: CellOptions = {}): Value {
    return readResult(this.#drive("evaluate", code, options));
  }

  run(code: string, options: CellOptions = {}): Response {
    try {
      return readResponse(this.#drive("run", code, options));
    } catch (thrown) {
      return toResponse(thrown);
    }
  }

  async evaluateAsync(code: string, options: CellOptions & AsyncOptions = {}): Promise<Value> {
    return readResult(await this.#driveAsync("evaluate", code, options));
  }

  async runAsync(code: string, options: CellOptions & AsyncOptions = {}): Promise<Response> {
    return this.#driveAsync("run", code, options).then(readResponse, toResponse);
  }

  /** Forgets all that the cells have done. */
  reset(): void {
    this.close();
    this.#open();
  }

  /** Frees its memory now, which the garbage collector would do only later. */
  close(): void {
    this.#requireIdle();
    const notebook = this.#notebook;
    this.#notebook = undefined;
    this.#release?.();
    if (notebook && this.#generation === generation()) enter(notebook.free.bind(notebook));
  }

  #open(): void {
    const { json, declared, constants } = this.#request;
    this.#notebook = enter(() => new Notebook(json, declared, constants));
    this.#generation = generation();
    this.#release?.();
    this.#release = hold(this);
  }

  #requireIdle(): void {
    if (this.#isBusy) throw badRequest("the session is busy with another cell; run one at a time");
  }

  #drive(method: "run" | "evaluate", code: string, options: CellOptions): string {
    const start = this.#begin(code, options);
    try {
      return drive(method, this.#request, start);
    } finally {
      this.#isBusy = false;
    }
  }

  async #driveAsync(
    method: "run" | "evaluate",
    code: string,
    options: CellOptions & AsyncOptions,
  ): Promise<string> {
    const { signal, ...rest } = options;
    const start = this.#begin(code, rest);
    try {
      return await driveAsync(method, this.#request, start, signal);
    } finally {
      this.#isBusy = false;
    }
  }

  #begin(code: string, { inputs, stdin, now, ...unknown }: CellOptions): Starter {
    this.#requireIdle();
    const notebook = this.#notebook;
    if (!notebook) throw badRequest("the session is closed");
    if (this.#generation !== generation()) {
      this.#open();
      throw badRequest("the session's state is lost, because the engine restarted; this cell did not run");
    }
    const time = now instanceof Date ? now.toJSON() : now;
    for (const [name, text] of Object.entries({
      code,
      stdin: stdin ?? "",
      now: now === undefined ? "" : time,
    })) {
      if (typeof text !== "string" || LONE_SURROGATE.test(text))
        throw badRequest(`\`${name}\` must be well-formed text`);
    }
    for (const name of Object.keys(unknown)) throw badRequest(`a cell cannot set \`${name}\``);
    this.#isBusy = true;
    return () => {
      const tape = new Tape(() => undefined);
      try {
        writeInputs(inputs, this.#request.memoryLimit, tape);
        return enter(() => notebook.start(code, stdin, time, ...tape.take()));
      } finally {
        tape.discard();
      }
    };
  }
}
