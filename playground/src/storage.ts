/** A browser that blocks site data throws on any use of storage, and so does one whose storage is full. */
export function withStorage<T>(
  kind: "localStorage" | "sessionStorage",
  use: (storage: Storage) => T,
): T | undefined {
  try {
    return use(window[kind]);
  } catch {
    return undefined;
  }
}
