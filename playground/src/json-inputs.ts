import { Float, type Inputs } from "noexec";

/** Reads inputs as `noexec batch` does: ints are exact at any size, and `2.0` stays a float. */
export function parseInputs(json: string): Inputs {
  return json.trim() === "" ? {} : (JSON.parse(json, exactNumber) as Inputs);
}

function exactNumber(_key: string, value: unknown, context?: { source?: string }): unknown {
  if (typeof value !== "number") return value;
  if (context?.source !== undefined)
    return /[.e]/i.test(context.source) ? new Float(value) : BigInt(context.source);
  // Older browsers do not show a reviver the number's text.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new RangeError("this browser would round a number so large");
  return value;
}
