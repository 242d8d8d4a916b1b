import type { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { isTextShown } from "./commands";
import { createEditor, offsetOf } from "./editor";
import { Problems, soughtProblem } from "./problems";

export function TextPanel() {
  const [container, editor] = [useRef<HTMLDivElement>(null), useRef<EditorView | null>(null)];
  useLayoutEffect(() => {
    if (container.current) editor.current = createEditor(container.current);
  }, []);
  useLayoutEffect(() => {
    if (!editor.current || !soughtProblem.value) return;
    const anchor = offsetOf(editor.current.state.doc, soughtProblem.value);
    editor.current.dispatch({ selection: { anchor }, scrollIntoView: true });
    editor.current.focus();
  }, [soughtProblem.value]);
  return (
    <aside class="text" aria-label="Scene file">
      <h2>
        Scene file <small>type here, or work in the view</small>
      </h2>
      <div class="editor" ref={container} />
      {isTextShown.value && <Problems />}
    </aside>
  );
}
