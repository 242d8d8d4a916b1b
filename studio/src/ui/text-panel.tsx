import type { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { createEditor, offsetOf, type Problem, problems } from "./editor";

function ProblemLink({ problem, editor }: { problem: Problem; editor: EditorView | null }) {
  const { severity, file, line, cause, remedy } = problem;
  const jumpToProblem = () => {
    editor?.dispatch({
      selection: { anchor: offsetOf(editor.state.doc, problem) },
      scrollIntoView: true,
    });
    editor?.focus();
  };
  return (
    <button type="button" class={severity} onClick={jumpToProblem}>
      <b>{[file, line && `Line ${line}`, cause].filter(Boolean).join(": ")}</b>
      {remedy}
    </button>
  );
}

export function TextPanel() {
  const [container, editor] = [useRef<HTMLDivElement>(null), useRef<EditorView | null>(null)];
  useLayoutEffect(() => {
    if (container.current) editor.current = createEditor(container.current);
  }, []);
  return (
    <aside class="text" aria-label="Scene file">
      <h2>
        Scene file <small>type here, or work in the view</small>
      </h2>
      <div class="editor" ref={container} />
      <div class="problems" role="alert">
        {problems.value.map((problem, index) => (
          <ProblemLink key={index} problem={problem} editor={editor.current} />
        ))}
      </div>
    </aside>
  );
}
