// The scene's text. It follows the project and the choice in the view, and they follow it.

import { defaultKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, type Text, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { computed, effect } from "@preact/signals";
import type { Fault } from "muster-crowd";
import { commit, project } from "../project/history";
import type { Item } from "../scene/model";
import { places } from "../scene/toml";
import { good, outlook, refusal } from "../sim/playback";
import { selection } from "../tools/state";

/** Keys that are typed within this many milliseconds of each other are undone together. */
const BURST = 800;
const OWN_FILE = "scene.toml";

const COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "#8b96a5", fontStyle: "italic" },
  { tag: tags.propertyName, color: "#9cc7f0" },
  { tag: tags.string, color: "#a9d49a" },
  { tag: tags.number, color: "#f0b48a" },
  { tag: tags.atom, color: "#f2c76b" },
]);

export interface Problem extends Fault {
  severity: "error" | "warning";
}

const problemWords = computed(() => {
  const error = refusal.value ?? outlook.value?.fault;
  const warnings = refusal.value ? [] : (outlook.value?.warnings ?? []);
  const all = [
    ...(error ? [{ ...error, severity: "error" }] : []),
    ...warnings.map((it) => ({ ...it, severity: "warning" })),
  ];
  return JSON.stringify(
    all.map((it) => ({ ...it, project: undefined, file: it.file === OWN_FILE ? null : it.file })),
  );
});
/** Their `file` is null if it is the scene's own. */
export const problems = computed((): Problem[] => JSON.parse(problemWords.value));

/** Where each table of the accepted text lies. */
const tables = computed(() => {
  const isItem = ([list, index, ...rest]: readonly unknown[]) =>
    ["obstacle", "edit", "group", "order"].includes(`${list}`) &&
    index !== undefined &&
    rest.length === 0;
  const text = good.value?.project === project.value ? project.value.text : "";
  const found = places(text).filter(({ path }) => isItem(path));
  return found.map(({ path: [list, index], whole: [from, to] }) => ({
    item: { list, index } as Item,
    from,
    to,
  }));
});

export function offsetOf(text: Text, { file, line, column }: Fault): number {
  const row = text.line(Math.min(file ? 1 : (line ?? 1), text.lines));
  return Math.min(row.from + (column ?? 1) - 1, row.to);
}

function diagnostic(text: Text, problem: Problem): Diagnostic {
  const from = offsetOf(text, problem);
  const word = text.sliceString(from, text.lineAt(from).to).match(/^[^\s,]*/)?.[0] ?? "";
  return {
    from,
    to: from + word.length,
    severity: problem.severity,
    message: `${problem.cause}; ${problem.remedy}`,
  };
}

/** The one stretch in which two texts differ, so that the cursor and the scroll stay. */
function difference(old: string, text: string) {
  let [from, tail] = [0, 0];
  const most = Math.min(old.length, text.length);
  while (from < most && old[from] === text[from]) from++;
  while (from + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export function createEditor(parent: HTMLElement): EditorView {
  const chosen = new Compartment();
  let [burst, typed] = [Symbol(), 0];
  const listen = ({ transactions, docChanged, selectionSet, state }: ViewUpdate) => {
    if (transactions.some((it) => it.annotation(Transaction.remote))) return;
    if (docChanged) {
      [burst, typed] = [performance.now() - typed < BURST ? burst : Symbol(), performance.now()];
      queueMicrotask(() => commit({ text: editor.state.doc.toString(), origin: "typing" }, burst));
    } else if (selectionSet) {
      const { head } = state.selection.main;
      const table = tables.value.find(({ from, to }) => from <= head && head <= to);
      if (table)
        queueMicrotask(() => {
          selection.value = table.item;
        });
    }
  };
  const editor: EditorView = new EditorView({
    parent,
    extensions: [
      lineNumbers(),
      EditorView.lineWrapping,
      lintGutter(),
      bracketMatching(),
      keymap.of(defaultKeymap),
      chosen.of([]),
      StreamLanguage.define(toml),
      syntaxHighlighting(COLOURS),

      EditorView.theme({}, { dark: true }),
      EditorView.contentAttributes.of({ "aria-label": "The scene file's text" }),
      EditorView.updateListener.of(listen),
    ],
  });
  const annotations = Transaction.remote.of(true);
  effect(() => {
    const [old, { text }] = [editor.state.doc.toString(), project.value];
    if (old === text) return;
    const changes = difference(old, text);
    editor.dispatch({
      changes,
      annotations,
      effects: EditorView.scrollIntoView(text.lastIndexOf("\n", changes.from - 1) + 1, {
        y: "center",
      }),
    });
  });
  effect(() => {
    const found = problems.value.map((problem) => diagnostic(editor.state.doc, problem));
    editor.dispatch(setDiagnostics(editor.state, found));
  });
  let shown: Item | null = null;
  effect(() => {
    const item = selection.value;
    const table = tables.value.find(
      (it) => it.item.list === item?.list && it.item.index === item.index,
    );
    const { doc } = editor.state;
    const [first, last] = table
      ? [doc.lineAt(table.from).number, doc.lineAt(table.to).number]
      : [1, 0];
    const lines = Array.from({ length: last - first + 1 }, (_, row) =>
      Decoration.line({ class: "chosen" }).range(doc.line(first + row).from),
    );
    editor.dispatch({
      effects: chosen.reconfigure(EditorView.decorations.of(Decoration.set(lines))),
    });
    if (table && item !== shown && !editor.hasFocus)
      editor.dispatch({ effects: EditorView.scrollIntoView(table.from, { y: "center" }) });
    shown = item;
  });
  return editor;
}
