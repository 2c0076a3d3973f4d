import { RangeSetBuilder, type Extension } from "@codemirror/state";
import { Decoration, EditorView, type DecorationSet } from "@codemirror/view";

/** Wraps long lines under their own indentation, which in Python has meaning. */
export const wrapping: Extension = [EditorView.lineWrapping, EditorView.decorations.of(markIndents)];

function markIndents({ state: { doc }, viewport }: EditorView): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { from, text } = doc.line(number);
    const indent = text.search(/[^ ]/);
    if (indent <= 0) continue;
    marks.add(from, from, Decoration.line({ attributes: { style: `--indent: ${String(indent)}ch` } }));
  }
  return marks.finish();
}
