import { signal } from "@preact/signals";

const NOTICE_DURATION_MS = 7000;

/** A message that is shown over the 3D view for a few seconds. */
export const notice = signal("");
let timer = 0;

export function notify(message: string): void {
  notice.value = message;
  clearTimeout(timer);
  timer = setTimeout(() => {
    notice.value = "";
  }, NOTICE_DURATION_MS);
}
