// The inputs of one run on their way to the engine, in the format of `../src/tape.rs`.

import { Reader } from "./engine.js";
import { enter, generation } from "./boundary.js";

/** Lines held back before they go to the engine. Most inputs have fewer, and cross with the call that runs them. */
const LINES_HELD = 4096;

export class Tape {
  /** Not sent yet. */
  readonly lines: string[] = [];
  readonly #beforeSending: (() => void) | undefined;
  #reader: Reader | undefined;
  #generation = 0;

  /** With no argument it sends nothing, and all of it stays in `lines`. */
  constructor(beforeSending?: () => void) {
    this.#beforeSending = beforeSending;
  }

  get sends(): boolean {
    return this.#beforeSending !== undefined;
  }

  sendIfLong(): void {
    if (this.sends && this.lines.length >= LINES_HELD) this.#send();
  }

  /** Sends a long value as it is, where a line would take several copies of it. */
  sendWhole(value: string | Uint8Array): void {
    const reader = this.#send();
    enter(() => {
      if (typeof value === "string") reader.text(value);
      else reader.bytes(value);
    });
  }

  /** The arguments of a run, which frees the reader. */
  take(): [rest: string, reader: Reader | undefined] {
    const reader = this.#reader;
    this.#reader = undefined;
    return [this.lines.join("\n"), reader];
  }

  /** Frees what was sent, if no run took it. */
  discard(): void {
    const reader = this.#reader;
    if (reader && this.#generation === generation()) enter(reader.free.bind(reader));
  }

  #send(): Reader {
    if (!this.#reader) {
      this.#beforeSending?.();
      this.#reader = enter(() => new Reader());
      this.#generation = generation();
    }
    const [reader, text] = [this.#reader, this.lines.splice(0).join("\n")];
    enter(() => {
      reader.lines(text);
    });
    return reader;
  }
}
