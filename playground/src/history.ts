// Keeps a draft for each entry of the tab's history, so that a reload, Back and Forward lose nothing.
//
// Browsers throttle changes of address, so the address lags behind the typing. The tab's storage does not.

import { fromFragment, toFragment, type Draft } from "./draft.js";
import { withStorage } from "./storage.js";

const ADDRESS_DELAY_MS = 400;

let addressTimer: number | undefined;

/** Names the present entry. One that a link opened has no name yet, so it shows what the link says. */
function entryKey(): string {
  if (typeof history.state !== "string") history.replaceState(`noexec-draft-${String(Math.random())}`, "");
  return history.state as string;
}

/** The draft of the present entry. */
export function recall(): Draft | undefined {
  clearTimeout(addressTimer);
  return fromFragment(
    withStorage("sessionStorage", (storage) => storage.getItem(entryKey())) ?? location.hash,
  );
}

/** Makes this the draft of the present entry. */
export function remember(draft: Draft): void {
  withStorage("sessionStorage", (storage) => {
    // If the new draft does not fit, the old one must not outrank the address.
    storage.removeItem(entryKey());
    storage.setItem(entryKey(), toFragment(draft));
  });
  clearTimeout(addressTimer);
  addressTimer = setTimeout(showInAddress, ADDRESS_DELAY_MS, draft);
}

export function showInAddress(draft: Draft): void {
  clearTimeout(addressTimer);
  history.replaceState(entryKey(), "", toFragment(draft));
}

/** Starts a new entry for `next`, from which Back returns to `present`. */
export function moveOn(present: Draft, next: Draft): void {
  if (toFragment(present) === toFragment(next)) return;
  showInAddress(present);
  history.pushState(null, "", toFragment(next));
}
