import { sendKeys } from "@web/test-runner-commands";
import { html, type TemplateResult } from "lit";
import "../../index.js";
import type { AssistantConversation, AssistantConversationList } from "../../index.js";
import { focused, mount, parts, textOf, until } from "../../test/dom.js";
import { serveTitles } from "./titles.js";

export async function press(...keys: string[]): Promise<void> {
  for (const key of keys) {
    const shifted = key.startsWith("Shift+");
    if (shifted) await sendKeys({ down: "Shift" });
    await sendKeys({ press: key.replace("Shift+", "") });
    if (shifted) await sendKeys({ up: "Shift" });
  }
}

/** Waits until the control with this accessible name has the focus. */
export async function focusIsOn(name: string): Promise<void> {
  const nameOf = (): string => focused()?.ariaLabel ?? textOf(focused() ?? document.body);
  await until(() => nameOf() === name).catch(() => {
    throw new Error(`The focus is on "${nameOf()}", not "${name}"`);
  });
}

const beside = (endpoint: string): TemplateResult =>
  html`<div style="display: grid; grid-template: 500px / 260px 1fr">
    <assistant-conversation-list for="chat"></assistant-conversation-list>
    <assistant-conversation id="chat" endpoint=${endpoint}></assistant-conversation>
  </div>`;

/** A list beside a conversation, on a server that holds these, newest first. Each one's id is its title. */
export async function openSidebar(titles: Parameters<typeof serveTitles>[0], view = beside) {
  const server = await serveTitles(titles);
  const root = mount(view(server.endpoint));
  const list = root.querySelector("assistant-conversation-list") as AssistantConversationList;
  const shown = (): string => parts(list, "list-link").map(textOf).join(" | ");
  return {
    server,
    root,
    list,
    chat: root.querySelector("assistant-conversation") as AssistantConversation,
    link: (title: string) => until(() => parts(list, "list-link").find((link) => textOf(link) === title)),
    async shows(...expected: string[]) {
      const loaded = () => parts(list, "list").length > 0 && parts(list, "list-loading").length === 0;
      await until(() => loaded() && shown() === expected.join(" | ")).catch(() => {
        throw new Error(`The list shows "${shown()}", not "${expected.join(" | ")}"`);
      });
    },
  };
}

/** The details of the events of this type that reach `target` from now on. */
export function record(target: EventTarget, type: string, prevent = false): unknown[] {
  const details: unknown[] = [];
  target.addEventListener(type, (event) => {
    details.push((event as CustomEvent).detail);
    if (prevent) event.preventDefault();
  });
  return details;
}
