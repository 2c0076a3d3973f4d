/**
 * All the inputs, as the text of a JSON object, which the engine reads as `noexec batch` does: keys keep their
 * order, ints are exact at any size, and `2.0` stays a float. `JSON.parse` keeps none of those.
 */
export class JsonInputs {
  constructor(readonly text: string) {}
}
