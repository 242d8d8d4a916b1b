import { selection, type ToolName, tool } from "../tools/state";
import { TOOLS } from "../tools/toolbox";
import { COMMANDS, dialog } from "./commands";
import { OVERLAYS, toggleOverlay } from "./overlays";

const ALIASES: Record<string, string> = {
  " ": "space",
  backspace: "delete",
  "ctrl+y": "ctrl+shift+z",
};

function actionOf(chord: string): (() => void) | undefined {
  const matches = (key: string) => key.toLowerCase() === chord;
  const chosen = Object.entries(TOOLS).find(([, { key }]) => matches(key))?.[0] as
    | ToolName
    | undefined;
  const overlay = OVERLAYS[Number(chord) - 1];
  if (overlay) return () => toggleOverlay(overlay.name);
  if (!chosen && chord !== "escape")
    return Object.values(COMMANDS).find(({ key }) => matches(key))?.run;
  return () => {
    if (!chosen && tool.value === "select") selection.value = null;
    tool.value = chosen ?? "select";
  };
}

export function listenToKeys(): void {
  addEventListener("keydown", (event) => {
    const [target, hasCtrl] = [event.target as HTMLElement, event.ctrlKey || event.metaKey];
    const chord =
      (hasCtrl ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "") + event.key.toLowerCase();
    const isTyped = target.closest(
      ".cm-editor, select, input:not([type=range], [type=checkbox], [type=radio])",
    );
    // Space presses the control that the Tab key has reached.
    const isPressed =
      chord === " " && target.matches("[data-tabbed] :is(button, summary, [type=checkbox])");
    if (dialog.value || event.altKey || (isTyped && !hasCtrl) || isPressed) return;
    if (event.key === "Tab") document.body.dataset.tabbed = "";
    const action = actionOf(ALIASES[chord] ?? chord);
    if (action) event.preventDefault();
    action?.();
  });
  addEventListener("pointerdown", () => delete document.body.dataset.tabbed, true);
}
