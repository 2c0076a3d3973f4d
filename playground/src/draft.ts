// What the user has typed and chosen, and its form in a link.

import type { Profile } from "noexec";

export interface Draft {
  code: string;
  profile: Profile;
  /** JSON text, or nothing. */
  inputs: string;
  stdin: string;
  entry: string;
  markdown: boolean;
}

/** Narrowest first. */
export const PROFILES: readonly Profile[] = ["strict", "calc", "script", "full"];

export const BLANK: Draft = {
  code: "",
  profile: "strict",
  inputs: "",
  stdin: "",
  entry: "",
  markdown: false,
};

/** A fragment never reaches the server. */
export function toFragment(draft: Draft): string {
  const fields = new URLSearchParams({ code: draft.code });
  for (const name of ["profile", "inputs", "stdin", "entry", "markdown"] as const) {
    if (draft[name] !== BLANK[name]) fields.set(name, String(draft[name]));
  }
  return `#${fields.toString()}`;
}

export function fromFragment(fragment: string): Draft | undefined {
  const fields = new URLSearchParams(fragment.slice(1));
  const code = fields.get("code");
  if (code === null) return undefined;
  return {
    code,
    profile: PROFILES.find((profile) => profile === fields.get("profile")) ?? BLANK.profile,
    inputs: fields.get("inputs") ?? BLANK.inputs,
    stdin: fields.get("stdin") ?? BLANK.stdin,
    entry: fields.get("entry") ?? BLANK.entry,
    markdown: fields.get("markdown") === "true",
  };
}
