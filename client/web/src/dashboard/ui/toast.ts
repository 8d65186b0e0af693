// Says briefly what has happened, such as what came of something that the operator did.
import { element } from "./dom";

const SHOWN_MS = { good: 2500, bad: 8000 };

const toast = element("toast", HTMLElement);
let timer: number | undefined;

export function say(text: string, tone: "good" | "bad"): void {
  Object.assign(toast, { textContent: text, className: tone, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => (toast.hidden = true), SHOWN_MS[tone]);
}

export function announce(order: Promise<void>, success: string): void {
  order.then(
    () => {
      say(success, "good");
    },
    (error: unknown) => {
      say(error instanceof Error ? error.message : String(error), "bad");
    },
  );
}
