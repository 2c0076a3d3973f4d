// What the module of `noexec/strict` imports, in place of two large tables.

let readNames: (() => string) | undefined;
let lackedNames = false;

export function nfkc(text: string): string {
  return text.normalize("NFKC");
}

/** Only Node can read a file in the middle of a call. */
export function readNamesWith(read: () => string): void {
  readNames = read;
}

/** The table for `\N{…}`, or nothing. */
export function characterNames(): string {
  lackedNames = !readNames;
  return readNames?.() ?? "";
}

/** Whether the engine has asked in vain since the last time. The error that it then gave blames the name. */
export function takeLackOfNames(): boolean {
  const lacked = lackedNames;
  lackedNames = false;
  return lacked;
}
