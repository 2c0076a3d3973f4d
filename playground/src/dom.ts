import type { Diagnostic } from "noexec";

export function find<T extends HTMLElement>(selector: string, type: new () => T): T {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Strings become text nodes, so neither code nor a result is ever read as markup. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, label: string, onClick: () => void): HTMLButtonElement {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/** A message, with its `quoted` parts set as code. */
export function prose(className: string, text: string): HTMLElement {
  const parts = text
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 ? element("code", "", part) : part));
  return element("p", className, ...parts);
}

/** A diagnostic's message and hint. An exception's message is the program's own text, so it is shown as it is. */
export function explanation({ code, message, hint }: Diagnostic): HTMLElement[] {
  const lead = code === "exception" ? element("p", "message", message) : prose("message", message);
  return hint ? [lead, prose("hint", hint)] : [lead];
}
