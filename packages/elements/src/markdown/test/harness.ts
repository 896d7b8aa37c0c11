import "../markdown.js";
import type { AssistantMarkdown } from "../markdown.js";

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
export const all = (element: Element, selector: string): HTMLElement[] => [
  ...element.shadowRoot!.querySelectorAll<HTMLElement>(selector),
];
export const texts = (element: Element, selector: string): string[] =>
  all(element, selector).map((node) => node.textContent);

export async function until<Value>(condition: () => Value): Promise<NonNullable<Value>> {
  for (const deadline = Date.now() + 15_000; Date.now() < deadline;) {
    const value = condition();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  throw new Error(`Never came true: ${condition}`);
}

/** Every element, attribute and text node, with attributes in a fixed order. */
export function exactly(node: Node): string {
  if (!(node instanceof Element)) return JSON.stringify(node.textContent);
  const attributes = [...node.attributes].map(({ name, value }) => ` ${name}=${value}`).sort();
  return `<${node.localName}${attributes.join("")}>${[...node.childNodes].map(exactly).join("")}</>`;
}

const MEANINGFUL = ["href", "src", "alt", "title", "start", "align", "checked"];
const BLOCK_EDGE =
  /\s*(<\/?(?:p|h\d|ul|ol|li|blockquote|hr|br|table|thead|tbody|tr|th|td|details|summary)\b[^>]*>)\s*/g;

/** The HTML inside a node, without our frames and controls or the white space between blocks. */
export function plainHtml(parent: Node): string {
  return childrenHtml(parent).replace(BLOCK_EDGE, "$1").trim();
}

function childrenHtml(parent: Node): string {
  return [...parent.childNodes].map(nodeHtml).join("");
}

function nodeHtml(node: Node): string {
  if (!(node instanceof Element)) return node.textContent!.replaceAll("<", "&lt;");
  if (node.matches("[part=code-header]")) return "";
  if (node.matches("div")) return childrenHtml(node).trim();
  if (node.matches("pre"))
    return `<pre ${node.firstElementChild!.className}>${JSON.stringify(node.textContent)}</pre>`;
  const attributes = MEANINGFUL.filter((name) => node.hasAttribute(name));
  const open = [node.localName, ...attributes.map((name) => `${name}="${node.getAttribute(name)}"`)].join(
    " ",
  );
  return node.matches("br, hr, img, input")
    ? `<${open}>`
    : `<${open}>${childrenHtml(node)}</${node.localName}>`;
}

export async function htmlOf(text: string, properties?: Partial<AssistantMarkdown>): Promise<string> {
  return plainHtml(content(await show(text, properties)));
}
