import { all } from "../../test/dom.js";
import "../markdown.js";
import type { AssistantMarkdown } from "../markdown.js";
import { plainHtml } from "./plain-html.js";

afterEach(() => document.querySelectorAll("body > :not(script)").forEach((element) => element.remove()));

export async function show(
  text: string,
  properties: Partial<AssistantMarkdown> = {},
): Promise<AssistantMarkdown> {
  const element = Object.assign(document.createElement("assistant-markdown"), { text }, properties);
  document.body.append(element);
  await element.updateComplete;
  return element;
}

export async function append(
  element: AssistantMarkdown,
  chunks: Iterable<string>,
  afterEach?: () => void,
): Promise<void> {
  for (const chunk of chunks) {
    element.text += chunk;
    await element.updateComplete;
    afterEach?.();
  }
}

export async function finish(element: AssistantMarkdown): Promise<AssistantMarkdown> {
  element.streaming = false;
  await element.updateComplete;
  return element;
}

export async function stream(chunks: Iterable<string>): Promise<AssistantMarkdown> {
  const element = await show("", { streaming: true });
  await append(element, chunks);
  return finish(element);
}

export const content = (element: AssistantMarkdown): HTMLElement => all(element, "[part=markdown]")[0]!;
export const texts = (element: Element, selector: string): string[] =>
  all(element, selector).map((node) => node.textContent);

/** Every element, attribute and text node, with attributes in a fixed order. */
export function exactly(node: Node): string {
  if (!(node instanceof Element)) return JSON.stringify(node.textContent);
  const attributes = [...node.attributes].map(({ name, value }) => ` ${name}=${value}`).sort();
  return `<${node.localName}${attributes.join("")}>${[...node.childNodes].map(exactly).join("")}</>`;
}

export async function htmlOf(text: string, properties?: Partial<AssistantMarkdown>): Promise<string> {
  return plainHtml(content(await show(text, properties)));
}
