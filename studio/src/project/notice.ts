import { signal } from "@preact/signals";

/** In milliseconds. */
const SHOWN_FOR = 7000;

/** A passing message over the view. */
export const notice = signal("");
let timer = 0;

export function notify(message: string): void {
  notice.value = message;
  clearTimeout(timer);
  timer = setTimeout(() => {
    notice.value = "";
  }, SHOWN_FOR);
}
