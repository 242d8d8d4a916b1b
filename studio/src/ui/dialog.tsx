import { X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { dialog } from "./commands";
import { Export } from "./export";
import { Gallery } from "./gallery";
import { Help } from "./help";
import { SceneList } from "./scene-list";

const DIALOGS = {
  scenes: ["Your scenes", SceneList],
  examples: ["Examples", Gallery],
  export: ["Export the shot", Export],
  help: ["How it works", Help],
} as const;

function Modal({ name }: { name: keyof typeof DIALOGS }) {
  const [[title, Content], element] = [DIALOGS[name], useRef<HTMLDialogElement>(null)];
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => {
    dialog.value = null;
  };
  return (
    <dialog ref={element} class={name} aria-label={title} onClose={close}>
      <h2>
        {title}{" "}
        <button type="button" aria-label="Close" title="Close (Escape)" onClick={close}>
          <X size={18} />
        </button>
      </h2>
      <div>
        <Content />
      </div>
    </dialog>
  );
}

export function Dialogs() {
  return dialog.value && <Modal name={dialog.value} />;
}
