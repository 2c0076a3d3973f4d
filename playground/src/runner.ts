import type { Draft } from "./draft.js";
import type { Reply } from "./messages.js";

/** Evaluates drafts in a worker, one at a time. Only the latest draft waits its turn, and only it is answered. */
export class Runner {
  readonly #onReply: (reply: Reply) => void;
  #worker: Worker | undefined;
  #busy = false;
  #waiting: Draft | undefined;

  constructor(onReply: (reply: Reply) => void) {
    this.#onReply = onReply;
  }

  submit(draft: Draft): void {
    this.#waiting = this.#busy ? draft : undefined;
    if (this.#busy) return;
    this.#busy = true;
    this.#worker ??= this.#start();
    this.#worker.postMessage(draft);
  }

  #start(): Worker {
    const worker = new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      this.#finish(data);
    });
    worker.addEventListener("error", () => {
      worker.terminate();
      this.#worker = undefined;
      this.#finish({ title: "The engine failed", detail: "Its worker could not be loaded." });
    });
    return worker;
  }

  #finish(reply: Reply): void {
    this.#busy = false;
    if (this.#waiting) this.submit(this.#waiting);
    else this.#onReply(reply);
  }
}
