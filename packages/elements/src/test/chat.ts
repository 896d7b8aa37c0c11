import { sendKeys } from "@web/test-runner-commands";
import { html, type TemplateResult } from "lit";
import "../index.js";
import type { AssistantConversation } from "../index.js";
import { mount, part, parts, textOf, unmountAll, until } from "./dom.js";
import { closeServers, serve, type TestServer } from "./server.js";

/** A whole conversation element, driven as a person would. */
export interface Chat {
  server: TestServer;
  element: AssistantConversation;
  input: HTMLTextAreaElement;
  /** Puts text in at the caret, as a paste does. */
  write(text: string): Promise<void>;
  /** Writes, and presses Enter. */
  send(text: string): Promise<void>;
  /** Waits until these are the messages in the transcript. */
  shows(...messages: string[]): Promise<void>;
}

/** Mounts an element with these properties on a server, without waiting for it to load. */
export async function mountChat(
  server: TestServer,
  properties: Partial<AssistantConversation> = {},
  children: TemplateResult | string = "",
): Promise<Chat> {
  const element = mount<AssistantConversation>(
    html`<assistant-conversation endpoint=${server.endpoint}>${children}</assistant-conversation>`,
  );
  Object.assign(element, properties);
  const input = await part<HTMLTextAreaElement>(element, "input");
  const messages = (): string => parts(element, "message").map(textOf).join(" | ");
  const chat: Chat = {
    server,
    element,
    input,
    async write(text) {
      await until(() => !input.readOnly);
      input.focus();
      document.execCommand("insertText", false, text);
    },
    async send(text) {
      await chat.write(text);
      await until(() => element.conversation?.$canSend.get());
      await sendKeys({ press: "Enter" });
    },
    async shows(...expected) {
      await until(() => messages() === expected.join(" | ")).catch(() => {
        throw new Error(`The transcript shows "${messages()}", not "${expected.join(" | ")}"`);
      });
    },
  };
  return chat;
}

/** The same on a new server, once the conversation has loaded. */
export async function openChat(
  properties?: Partial<AssistantConversation>,
  children?: TemplateResult | string,
): Promise<Chat> {
  const chat = await mountChat(await serve(), properties, children);
  await until(() => chat.element.conversation?.$snapshot.get());
  return chat;
}

export async function cleanUp(): Promise<void> {
  unmountAll();
  await closeServers();
}
