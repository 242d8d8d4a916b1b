import { dismissNotice } from "../project/notice";
import { selection, type ToolName, tool } from "../tools/state";
import { TOOLS } from "../tools/toolbox";
import { type AppCommand, COMMANDS, dialog } from "./commands";
import { isOverlayMenuOpen, OVERLAYS, toggleOverlay } from "./overlays";

const TEXT_INPUTS = ".cm-editor, select, input:not([type=range], [type=checkbox], [type=radio])";
const KEYS_BY_CODE: Record<string, string> = { Comma: ",", Period: ".", Space: "space" };

/** Backs out of one thing: a menu, then a tool, then the selection. */
function backOut(): void {
  dismissNotice();
  if (isOverlayMenuOpen.value) isOverlayMenuOpen.value = false;
  else if (tool.value !== "select") tool.value = "select";
  else selection.value = null;
}

function actionOf(chord: string): (() => void) | undefined {
  const matches = (key?: string) => key?.toLowerCase() === chord;
  const toolName = Object.entries(TOOLS).find(([, { key }]) => matches(key))?.[0];
  const overlay = OVERLAYS[Number(chord) - 1];
  if (overlay) return () => toggleOverlay(overlay.name);
  if (chord === "escape") return backOut;
  if (toolName)
    return () => {
      tool.value = toolName as ToolName;
    };
  const commands: AppCommand[] = Object.values(COMMANDS);
  return commands.find(({ key, otherKey }) => matches(key) || matches(otherKey))?.run;
}

/** A key whose character is not on a Latin keyboard, or that is in the digits' row, counts by its place. */
function keyOf({ key, code }: KeyboardEvent): string {
  const isByPlace = key === " " || /^\P{ASCII}/u.test(key) || (/^Digit/.test(code) && key !== "?");
  return (isByPlace ? (KEYS_BY_CODE[code] ?? code.replace(/^(Key|Digit)/, "")) : key).toLowerCase();
}

/** Whether the control that has the focus has a use of its own for the key. */
function belongsTo(target: Element, chord: string, action: () => void): boolean {
  if ([COMMANDS.undo.run, COMMANDS.redo.run].includes(action))
    return target.matches("[data-typing]");
  if (chord.startsWith("ctrl+")) return false;
  if (target.closest(TEXT_INPUTS)) return true;
  if (chord === "backspace") return target.matches("input");
  if (["delete", "home", "pageup", "pagedown"].includes(chord))
    return target.matches(".inspector input");
  // After the user has tabbed to a control, Space presses that control instead of playing.
  return chord === "space" && target.matches("[data-tabbed] :is(button, [type=checkbox])");
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") document.body.dataset.tabbed = "";
    const [target, hasCtrl] = [event.target as HTMLElement, event.ctrlKey || event.metaKey];
    const chord = (hasCtrl ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "") + keyOf(event);
    const action = actionOf(chord);
    if (!action || dialog.value || event.altKey || belongsTo(target, chord, action)) return;
    event.preventDefault();
    // Leaving a field commits what was typed, which the action should see.
    if (target.matches("[data-typing]")) target.blur();
    action();
  });
  addEventListener("pointerdown", () => delete document.body.dataset.tabbed, true);
}
