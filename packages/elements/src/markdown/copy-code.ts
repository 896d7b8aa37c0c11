import { copyText } from "../shared/clipboard.js";
import type { MarkdownStrings } from "./strings.js";

const FEEDBACK_MS = 2000;
const timers = new WeakMap<Element, ReturnType<typeof setTimeout>>();

/** Copies the code under a Copy button, and says on the button how that went. */
export async function copyCode(button: Element, strings: MarkdownStrings): Promise<void> {
  const code = button.closest("[part=code-block]")?.querySelector("code")?.textContent ?? "";
  // Pasted into a terminal, a last line break would run the command.
  const copied = await copyText(code.replace(/\n$/, ""));
  const show = (label: string, done: boolean) => {
    const text = button.lastElementChild?.firstChild;
    if (text) text.nodeValue = label;
    button.classList.toggle("copied", done);
  };
  show(copied ? strings.copied : strings.copyFailed, copied);
  clearTimeout(timers.get(button));
  timers.set(button, setTimeout(show, FEEDBACK_MS, strings.copy, false));
}
