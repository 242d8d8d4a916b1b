// The text editor, which stays in sync with the project and the selection in both directions.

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
import { SELECTABLE_LISTS, type TableRef } from "../scene/model";
import { locateNodes } from "../scene/toml";
import { accepted } from "../sim/playback";
import { selection } from "../tools/state";
import { type Problem, problems } from "./problems";

/** Keystrokes within this time of each other are undone together. */
const TYPING_BURST_MS = 800;

const SYNTAX_COLOURS = HighlightStyle.define([
  { tag: tags.comment, color: "#8b96a5", fontStyle: "italic" },
  { tag: tags.propertyName, color: "#9cc7f0" },
  { tag: tags.string, color: "#a9d49a" },
  { tag: tags.number, color: "#f0b48a" },
  { tag: tags.atom, color: "#f2c76b" },
]);

/** The text range of each selectable table in the accepted scene. */
const tables = computed(() => {
  const isTable = ([list, index, ...rest]: readonly unknown[]) =>
    SELECTABLE_LISTS.some((name) => name === list) && index !== undefined && rest.length === 0;
  const text = accepted.value?.project === project.value ? project.value.text : "";
  const found = locateNodes(text).filter(({ path }) => isTable(path));
  return found.map(({ path: [list, index], fullRange: [from, to] }) => ({
    item: { list, index } as TableRef,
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

/**
 * The smallest single replacement from `old` to `text`, which keeps the cursor and scroll position.
 */
function difference(old: string, text: string) {
  let [from, tail] = [0, 0];
  const shorterLength = Math.min(old.length, text.length);
  while (from < shorterLength && old[from] === text[from]) from++;
  while (from + tail < shorterLength && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export function createEditor(parent: HTMLElement): EditorView {
  const selectedLines = new Compartment();
  let [burst, lastTypedMs] = [Symbol(), 0];
  const onUpdate = ({ transactions, docChanged, selectionSet, state }: ViewUpdate) => {
    if (transactions.some((transaction) => transaction.annotation(Transaction.remote))) return;
    if (docChanged) {
      [burst, lastTypedMs] = [
        performance.now() - lastTypedMs < TYPING_BURST_MS ? burst : Symbol(),
        performance.now(),
      ];
      queueMicrotask(() => commit({ text: editor.state.doc.toString() }, burst));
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
      selectedLines.of([]),
      StreamLanguage.define(toml),
      syntaxHighlighting(SYNTAX_COLOURS),
      EditorView.clipboardInputFilter.of((text) => text.replaceAll("\ufeff", "")),
      EditorView.theme({}, { dark: true }),
      EditorView.contentAttributes.of({ "aria-label": "The scene file's text" }),
      EditorView.updateListener.of(onUpdate),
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
  let scrolledTo: TableRef | null = null;
  effect(() => {
    const item = selection.value;
    const table = tables.value.find(
      (entry) => entry.item.list === item?.list && entry.item.index === item.index,
    );
    const { doc } = editor.state;
    const [first, last] = table
      ? [doc.lineAt(table.from).number, doc.lineAt(table.to).number]
      : [1, 0];
    const lines = Array.from({ length: last - first + 1 }, (_, row) =>
      Decoration.line({ class: "selected" }).range(doc.line(first + row).from),
    );
    editor.dispatch({
      effects: selectedLines.reconfigure(EditorView.decorations.of(Decoration.set(lines))),
    });
    if (table && item !== scrolledTo && !editor.hasFocus)
      editor.dispatch({ effects: EditorView.scrollIntoView(table.from, { y: "center" }) });
    scrolledTo = item;
  });
  return editor;
}
