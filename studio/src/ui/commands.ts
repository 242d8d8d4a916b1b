// Every action of a button or a shortcut, except the tools.

import { type ReadonlySignal, signal } from "@preact/signals";
import {
  ArrowDownToLine,
  ArrowUpToLine,
  CircleHelp,
  Download,
  FilePlus,
  FileText,
  FolderOpen,
  LayoutGrid,
  Library,
  type LucideIcon,
  Play,
  Redo2,
  Save,
  Scan,
  SkipBack,
  StepBack,
  StepForward,
  SwitchCamera,
  Trash2,
  Undo2,
  Video,
} from "lucide-preact";
import { canRedo, canUndo, redo, undo } from "../project/history";
import { openFiles } from "../project/opening";
import { save } from "../project/saving";
import { addEmptyScene } from "../project/scenes";
import { addCamera } from "../scene/cameras";
import { accepted, playOrPause, scene, seek, stepBy } from "../sim/playback";
import { apply } from "../tools/editing";
import { selection, tool } from "../tools/state";
import { deleteSelection } from "../tools/toolbox";
import type { Viewpoint } from "../view/cameras";
import { changeStorey } from "../view/cutaway";
import { frameAll, viewpoint, viewport } from "../view/sync";

export interface AppCommand {
  label: string;
  /** `Ctrl` also stands for a Mac's command key. */
  key: string;
  otherKey?: string;
  icon: LucideIcon;
  run(): void;
  isEnabled?: ReadonlySignal<boolean>;
}

export const dialog = signal<"scenes" | "examples" | "export" | "help" | null>(null);
export const isTextShown = signal(innerWidth >= 1150);

function chooseFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => openFiles([...(input.files ?? [])]));
  input.click();
}

function nextCamera(): void {
  const viewpoints: Viewpoint[] = [
    "orbit",
    "top",
    ...(accepted.value?.sceneInfo.cameras.keys() ?? []),
  ];
  viewpoint.value = viewpoints[viewpoints.indexOf(viewpoint.value) + 1] ?? "orbit";
}

function addCameraHere(): void {
  const [pose, index] = [viewport.value?.cameras.pose, scene.value.camera?.length ?? 0];
  if (pose && apply(addCamera(pose)))
    [selection.value, tool.value] = [{ list: "camera", index }, "select"];
}

const showDialog = (name: typeof dialog.value) => () => {
  dialog.value = name;
};

function toggleText(): void {
  isTextShown.value = !isTextShown.value;
}

export const COMMANDS = {
  scenes: { label: "Scenes", key: "L", icon: Library, run: showDialog("scenes") },
  examples: { label: "Examples", key: "E", icon: LayoutGrid, run: showDialog("examples") },
  empty: { label: "New", key: "N", icon: FilePlus, run: addEmptyScene },
  open: { label: "Open", key: "Ctrl+O", icon: FolderOpen, run: chooseFiles },
  save: { label: "Save", key: "Ctrl+S", icon: Save, run: save },
  export: { label: "Export", key: "Ctrl+E", icon: Download, run: showDialog("export") },
  undo: { label: "Undo", key: "Ctrl+Z", icon: Undo2, run: undo, isEnabled: canUndo },
  redo: {
    label: "Redo",
    key: "Ctrl+Shift+Z",
    otherKey: "Ctrl+Y",
    icon: Redo2,
    run: redo,
    isEnabled: canRedo,
  },
  remove: {
    label: "Delete",
    key: "Delete",
    otherKey: "Backspace",
    icon: Trash2,
    run: deleteSelection,
  },
  play: { label: "Play or pause", key: "Space", icon: Play, run: playOrPause },
  rewind: { label: "To the start", key: "Home", icon: SkipBack, run: () => seek(0) },
  back: { label: "Step back", key: ",", icon: StepBack, run: () => stepBy(-1) },
  forward: { label: "Step on", key: ".", icon: StepForward, run: () => stepBy(1) },
  camera: { label: "Next camera", key: "C", icon: SwitchCamera, run: nextCamera },
  addCamera: { label: "Add a camera here", key: "K", icon: Video, run: addCameraHere },
  storeyUp: {
    label: "Storey above",
    key: "PageUp",
    icon: ArrowUpToLine,
    run: () => changeStorey(1),
  },
  storeyDown: {
    label: "Storey below",
    key: "PageDown",
    icon: ArrowDownToLine,
    run: () => changeStorey(-1),
  },
  frame: { label: "See all", key: "F", icon: Scan, run: () => frameAll() },
  text: { label: "Scene file", key: "X", icon: FileText, run: toggleText },
  help: { label: "Help", key: "?", icon: CircleHelp, run: showDialog("help") },
} satisfies Record<string, AppCommand>;
