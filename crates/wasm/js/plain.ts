// Telling plain data from the rest. `instanceof` would misjudge values from an iframe or a `vm` context.

/** The built-in class of an object: `Map`, `Date`, `Uint8Array`… */
export function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Whether a value is an object literal, or an object with no prototype. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null || tagOf(value) !== "Object") return false;
  const prototype = Object.getPrototypeOf(value) as object | null;
  if (prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && Object.hasOwn(prototype, "isPrototypeOf");
}

/** Says what a value is, for an error message. */
export function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  if (Array.isArray(value)) return "an array";
  if (isPlainObject(value)) return "an object";
  const name = (value.constructor as { name?: unknown } | undefined)?.name;
  return typeof name === "string" && name && name !== "Object"
    ? `an instance of ${name}`
    : "an instance of a class";
}
