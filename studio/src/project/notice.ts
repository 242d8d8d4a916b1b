import { signal } from "@preact/signals";
import type { Fault } from "muster-crowd";

const MIN_DURATION_MS = 5000;
const READING_MS_PER_CHARACTER = 90;

export interface Notice {
  message: string;
  action?: { label: string; run(): void };
}

/** Shown over the 3D view until the user goes on, or has had time to read it. */
export const notice = signal<Notice | null>(null);
let timer = 0;

export function notify(message: string, action?: Notice["action"]): void {
  dismissNotice();
  notice.value = { message, action };
  timer = setTimeout(dismissNotice, MIN_DURATION_MS + READING_MS_PER_CHARACTER * message.length);
}

export function dismissNotice(): void {
  clearTimeout(timer);
  notice.value = null;
}

/** A fault as the end of a sentence. */
export const explanation = ({ cause, remedy }: Fault) =>
  `${cause}; ${remedy}${remedy.endsWith("?") ? "" : "."}`;
