import { button, element, find } from "./dom.js";
import { toFragment } from "./draft.js";
import { EXAMPLES, FIRST_EXAMPLE, type Example } from "./examples.js";
import { Form } from "./form.js";
import { moveOn, recall, remember, showInAddress } from "./history.js";
import type { Reply } from "./messages.js";
import { showBusy, showReply } from "./report.js";
import { Runner } from "./runner.js";
import { setUpTheme } from "./theme.js";

const CONFIRMATION_MS = 1600;

const form = new Form(evaluateDraft);
const runner = new Runner(show);
const share = find("#share", HTMLButtonElement);
const chips = new Map(EXAMPLES.map((example) => [example, chip(example)]));
let isUntouched = true;

function evaluateDraft(): void {
  const { draft } = form;
  showBusy();
  runner.submit(draft);
  const fragment = toFragment(draft);
  for (const [example, chip] of chips)
    chip.setAttribute("aria-current", String(toFragment(example.draft) === fragment));
  isUntouched &&= location.hash === "" && fragment === toFragment(FIRST_EXAMPLE.draft);
  if (!isUntouched) remember(draft);
}

function show(reply: Reply): void {
  showReply(reply, { reveal: form.code.select.bind(form.code), choose: form.choose.bind(form) });
  const response = "response" in reply ? reply.response : undefined;
  form.code.underline(response?.ok === false ? response.error.diagnostics : [], response?.warnings ?? []);
}

function chip({ title, refused, draft }: Example): HTMLButtonElement {
  return button(refused ? "chip refused" : "chip", title, () => {
    moveOn(form.draft, draft);
    form.draft = draft;
  });
}

function chipGroup(label: string, refused: boolean): HTMLElement {
  const members = [...chips].filter(([example]) => example.refused === refused).map(([, member]) => member);
  return element("div", "group", element("h2", "", label), ...members);
}

function loadEntry(): void {
  form.draft = recall() ?? FIRST_EXAMPLE.draft;
}

async function copyLink(): Promise<void> {
  showInAddress(form.draft);
  try {
    await navigator.clipboard.writeText(location.href);
    share.textContent = "Copied";
  } catch {
    share.textContent = "See address bar";
  }
  setTimeout(() => (share.textContent = "Copy link"), CONFIRMATION_MS);
}

setUpTheme(find("#theme", HTMLButtonElement));
find("#examples", HTMLElement).append(chipGroup("Runs", false), chipGroup("Refuses", true));
share.addEventListener("click", () => void copyLink());
addEventListener("popstate", loadEntry);
loadEntry();
