import { jsonLanguage } from "@codemirror/lang-json";
import { pythonLanguage } from "@codemirror/lang-python";
import type { Profile } from "noexec";
import { find } from "./dom.js";
import { BLANK, PROFILES, type Draft } from "./draft.js";
import { Editor } from "./editor.js";

const SUMMARIES: Record<Profile, string> = {
  strict: "Literals and arithmetic only",
  calc: "Adds variables, inputs and pure functions",
  script: "Adds def, loops, mutation and print",
  full: "Adds classes, generators and modules",
};

/** The controls that hold a draft. */
export class Form {
  readonly code: Editor;
  readonly #inputs: Editor;
  readonly #stdin: Editor;
  readonly #entry = find("#entry", HTMLInputElement);
  readonly #markdown = find("#markdown", HTMLInputElement);
  readonly #onChange: () => void;
  #filling = false;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    const changed = (): void => {
      this.#changed();
    };
    this.code = new Editor({
      parent: find("#code", HTMLElement),
      label: "Python code",
      placeholder: "result = 1 + 1",
      language: pythonLanguage,
      onChange: changed,
    });
    this.#inputs = new Editor({
      parent: find("#inputs", HTMLElement),
      label: "Inputs, as JSON",
      placeholder: '{"n": 6, "prices": [2.0, 3.5]}',
      language: jsonLanguage,
      onChange: changed,
    });
    this.#stdin = new Editor({
      parent: find("#stdin", HTMLElement),
      label: "Standard input",
      placeholder: "One line for each input()",
      onChange: changed,
    });
    for (const control of [this.#entry, this.#markdown, find("#profiles", HTMLElement)]) {
      control.addEventListener("input", changed);
    }
  }

  get draft(): Draft {
    return {
      code: this.code.text,
      profile: this.#profile,
      inputs: this.#inputs.text,
      stdin: this.#stdin.text,
      entry: this.#entry.value,
      markdown: this.#markdown.checked,
    };
  }

  set draft(draft: Draft) {
    this.#filling = true;
    this.code.text = draft.code;
    this.#inputs.text = draft.inputs;
    this.#stdin.text = draft.stdin;
    this.#entry.value = draft.entry;
    this.#markdown.checked = draft.markdown;
    this.#filling = false;
    this.choose(draft.profile);
  }

  choose(profile: Profile): void {
    radio(profile).checked = true;
    this.#changed();
  }

  get #profile(): Profile {
    return PROFILES.find((profile) => radio(profile).checked) ?? BLANK.profile;
  }

  #changed(): void {
    if (this.#filling) return;
    find("#profile-summary", HTMLElement).textContent = SUMMARIES[this.#profile];
    find("#described-profile", HTMLElement).textContent = this.#profile;
    find("#inputs-panel", HTMLElement).hidden = this.#profile === "strict";
    find("#stdin-panel", HTMLElement).hidden = this.#profile !== "full";
    this.#onChange();
  }
}

function radio(profile: Profile): HTMLInputElement {
  return find(`#profiles [value=${profile}]`, HTMLInputElement);
}
