// What the engine imports in place of large tables: normal forms, and for `noexec/strict` the names of characters.

let readNames: (() => string) | undefined;
let lackedNames = false;

/** Engines sort a run of combining marks in quadratic time, so a run of more than this many goes in pieces. */
const PIECE = /[\p{M}\uff9e\uff9f]{1024}/gu;

/** A name has no NUL, so that can mark the cuts. */
export function nfkc(name: string): string {
  return name.replace(PIECE, "$&\0").normalize("NFKC").replaceAll("\0", "");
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
