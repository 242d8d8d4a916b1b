// The scenes that this browser keeps.

import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { sceneId } from "../project/history";
import { type SceneSummary, sceneList } from "../project/library";
import { discardScene, switchToScene } from "../project/scenes";
import { dialog } from "./commands";
import { Thumbnail } from "./thumbnail";

const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Card({
  scene: { id, name, text, editedAt },
  onDelete,
}: {
  scene: SceneSummary;
  onDelete(): void;
}) {
  const isConfirming = useSignal(false);
  const open = async () => {
    await switchToScene(id);
    dialog.value = null;
  };
  const setConfirming = (value: boolean) => () => {
    isConfirming.value = value;
  };
  return (
    <li>
      <button type="button" aria-current={id === sceneId.value} onClick={open}>
        <Thumbnail text={text} />
        <b>{name}</b>
        <span>{DATE_FORMAT.format(editedAt)}</span>
      </button>
      {isConfirming.value ? (
        <p class="card">
          <button type="button" class="danger" onClick={onDelete}>
            Delete for good
          </button>
          <button type="button" onClick={setConfirming(false)}>
            Keep
          </button>
        </p>
      ) : (
        <p class="card">
          <button
            type="button"
            aria-label={`Delete ${name}`}
            title="Delete"
            onClick={setConfirming(true)}
          >
            <Trash2 size={14} />
          </button>
        </p>
      )}
    </li>
  );
}

export function SceneList() {
  const scenes = useSignal<SceneSummary[]>([]);
  const refresh = async () => {
    scenes.value = await sceneList();
  };
  useEffect(() => void refresh(), []);
  return (
    <>
      <p>This browser keeps each scene with its undos. Save the ones that you need elsewhere.</p>
      <ul class="cards">
        {scenes.value.map((scene) => (
          <Card
            key={scene.id}
            scene={scene}
            onDelete={() => discardScene(scene.id).then(refresh)}
          />
        ))}
      </ul>
    </>
  );
}
