// Drags of the pointer in the view.

import type { Point } from "../scene/model";
import type { Spot, Viewport } from "../view/viewport";
import { type Drag, sketch } from "./state";

/** A pointer that moves fewer pixels than this has clicked. */
const SLACK = 4;

export type Press = (view: Viewport, event: Spot & { shiftKey?: boolean }) => Drag | undefined;

/** A grip in the view. */
export interface Handle {
  label: string;
  icon: "resize" | "turn" | "goal" | "stop";
  at: Point;
  press: Press;
}

/** Follows the pointer until it is released. Escape gives the drag up. */
export function track(press: Spot, drag: Drag): void {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const end = (finish: () => void) => {
    listening.abort();
    finish();
  };
  const giveUp = () => {
    drag.cancel?.();
    sketch.value = null;
  };
  let hasMoved = false;
  const move = (spot: Spot) => {
    hasMoved ||= Math.hypot(spot.clientX - press.clientX, spot.clientY - press.clientY) > SLACK;
    if (hasMoved) drag.move(spot);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", () => end(() => drag.release()), options);
  addEventListener("pointercancel", () => end(giveUp), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && end(giveUp), options);
}

/** A press that no tool takes goes on to the camera. */
export function begin(press: Press, view: Viewport, event: PointerEvent): void {
  const drag = event.button === 0 && press(view, event);
  view.canvas.focus();
  if (!drag) return;
  event.stopPropagation();
  track(event, drag);
}
