import { compile, evaluate, Finish, NoexecError, run, Session, type Diagnostic, type Value } from "noexec";
import * as strict from "noexec/strict";

interface Order {
  price: number;
  tags: string[];
}

export function total(order: Order): Value {
  return compile("order['price']", { profile: "calc", limits: { fuel: 100 } }).evaluate({ order });
}

export function answer(code: string): string | Diagnostic[] | undefined {
  const response = run(code);
  return response.ok ? response.repr : response.error.diagnostics;
}

export function isLimit(error: unknown): boolean {
  return error instanceof NoexecError && error.kind === "limit";
}

// @ts-expect-error There is no such profile.
evaluate("1", { profile: "everything" });
// @ts-expect-error There is no such limit.
evaluate("1", { limits: { seconds: 1 } });
// @ts-expect-error Only a failure has an error.
export const unchecked: unknown = run("1").error;

export const read: string = run("input()", {
  profile: "full",
  stdin: "a",
  now: new Date(),
  modules: [],
}).stderr;
export const sum: strict.Value = strict.evaluate("1 + 1", { profile: "strict" });
// @ts-expect-error This build has one profile.
strict.evaluate("1", { profile: "calc" });

function done(answer: Value): never {
  throw new Finish(answer);
}
export const cell: Promise<Value> = new Session({ profile: "full", functions: { done } }).evaluateAsync(
  "done(1)",
);
