/** Throw it in a host function to end the run with `value`. The program cannot catch it. */
export class Finish extends Error {
  override readonly name = "Finish";

  constructor(readonly value?: unknown) {
    super("a host function ended the run");
  }
}
