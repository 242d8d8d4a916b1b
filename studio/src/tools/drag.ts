// Pointer drags, and the handles that start them.

import { notify } from "../project/notice";
import type { Point } from "../scene/model";
import type { ScreenPoint, Viewport } from "../view/viewport";
import { type Drag, preview } from "./state";

/** A press during which the pointer moves no farther than this is a click. */
const CLICK_TOLERANCE_PIXELS = 4;

export type PressHandler = (
  view: Viewport,
  event: ScreenPoint & { shiftKey?: boolean },
) => Drag | undefined;

/** A draggable handle in the 3D view. */
export interface Handle {
  label: string;
  icon: "resize" | "rotate" | "goal" | "waypoint";
  at: Point;
  press: PressHandler;
}

/** The ground under a tool's press. If there is none, the user is told. */
export function pressedGround(view: Viewport, pointer: ScreenPoint): Point | undefined {
  const point = view.groundAt(pointer);
  if (!point) notify("There is no ground there.");
  return point;
}

/** Follows the pointer until it is released. Escape cancels the drag. */
export function trackDrag(start: ScreenPoint, drag: Drag): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const end = (finish: () => void) => {
    listening.abort();
    finish();
  };
  const cancel = () => {
    drag.cancel?.();
    preview.value = null;
  };
  let hasMoved = false;
  const move = (pointer: ScreenPoint) => {
    hasMoved ||=
      Math.hypot(pointer.clientX - start.clientX, pointer.clientY - start.clientY) >
      CLICK_TOLERANCE_PIXELS;
    if (hasMoved) drag.move(pointer);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", () => end(() => drag.release()), options);
  addEventListener("pointercancel", () => end(cancel), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && end(cancel), options);
}

/** A press that starts no drag propagates to the camera controls. */
export function beginDrag(press: PressHandler, view: Viewport, event: PointerEvent): void {
  const drag = event.button === 0 && press(view, event);
  view.canvas.focus();
  if (!drag) return;
  event.stopPropagation();
  trackDrag(event, drag);
}
