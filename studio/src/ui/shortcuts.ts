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
  const toolName = Object.entries(TOOLS).find(([, { key }]) => matches(key))?.[0] as
    | ToolName
    | undefined;
  const overlay = OVERLAYS[Number(chord) - 1];
  if (overlay) return () => toggleOverlay(overlay.name);
  if (!toolName && chord !== "escape")
    return Object.values(COMMANDS).find(({ key }) => matches(key))?.run;
  return () => {
    if (!toolName && tool.value === "select") selection.value = null;
    tool.value = toolName ?? "select";
  };
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const [target, hasCtrl] = [event.target as HTMLElement, event.ctrlKey || event.metaKey];
    const chord =
      (hasCtrl ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "") + event.key.toLowerCase();
    const isInTextInput = target.closest(
      ".cm-editor, select, input:not([type=range], [type=checkbox], [type=radio])",
    );
    // After the user has tabbed to a control, Space presses that control instead of playing.
    const pressesControl =
      chord === " " && target.matches("[data-tabbed] :is(button, summary, [type=checkbox])");
    if (dialog.value || event.altKey || (isInTextInput && !hasCtrl) || pressesControl) return;
    if (event.key === "Tab") document.body.dataset.tabbed = "";
    const action = actionOf(ALIASES[chord] ?? chord);
    if (action) event.preventDefault();
    action?.();
  });
  addEventListener("pointerdown", () => delete document.body.dataset.tabbed, true);
}
