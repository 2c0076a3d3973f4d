import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics, type Diagnostic as Mark } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Diagnostic } from "noexec";
import { element, explanation } from "./dom.js";
import { wrapping } from "./wrapping.js";

interface Setup {
  parent: HTMLElement;
  label: string;
  placeholder: string;
  /** Without one, the text is plain, and nothing is typed for the user. */
  language?: Extension;
  onChange: () => void;
}

/** A text editor that can underline noexec's diagnostics. */
export class Editor {
  readonly #view: EditorView;

  constructor(setup: Setup) {
    const extensions = [
      setup.language ? [setup.language, bracketMatching(), closeBrackets()] : [],
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      syntaxHighlighting(classHighlighter),
      indentOnInput(),
      indentUnit.of("    "),
      placeholder(setup.placeholder),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...lintKeymap, indentWithTab]),
      wrapping,
      EditorView.contentAttributes.of({ "aria-label": setup.label }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) setup.onChange();
      }),
    ];
    this.#view = new EditorView({ parent: setup.parent, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  set text(insert: string) {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  underline(errors: readonly Diagnostic[], warnings: readonly Diagnostic[]): void {
    const { state } = this.#view;
    const marks = [
      ...errors.flatMap((error) => toMark(state.doc, error, "error") ?? []),
      ...warnings.flatMap((warning) => toMark(state.doc, warning, "warning") ?? []),
    ];
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  select(diagnostic: Diagnostic): void {
    const range = rangeOf(this.#view.state.doc, diagnostic);
    if (!range) return;
    this.#view.dispatch({ selection: { anchor: range.from, head: range.to }, scrollIntoView: true });
    this.#view.focus();
  }
}

function toMark(doc: Text, diagnostic: Diagnostic, severity: Mark["severity"]): Mark | undefined {
  const range = rangeOf(doc, diagnostic);
  const renderMessage = (): Node => element("div", "", ...explanation(diagnostic));
  return range && { ...range, severity, message: diagnostic.message, renderMessage };
}

function rangeOf(
  doc: Text,
  { line, column, end_line, end_column }: Diagnostic,
): { from: number; to: number } | undefined {
  if (line === null || column === null) return undefined;
  return { from: offsetOf(doc, line, column), to: offsetOf(doc, end_line ?? line, end_column ?? column) };
}

/** noexec counts characters, and gives a leading BOM no width. The editor counts UTF-16 units. */
function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;
  const { from, text } = doc.line(line);
  let offset = from === 0 && text.startsWith("\ufeff") ? 1 : 0;
  for (let at = 1; at < column && offset < text.length; at++) {
    offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
  }
  return from + offset;
}
