import { html, render, type TemplateResult } from "lit";

const mounted: HTMLElement[] = [];

/** Renders into a new box in the page, and gives its first element. */
export function mount<Root extends Element = HTMLElement>(template: TemplateResult): Root {
  const box = document.body.appendChild(document.createElement("div"));
  mounted.push(box);
  render(html`${template}`, box);
  return box.firstElementChild as Root;
}

export function unmountAll(): void {
  for (const box of mounted.splice(0)) box.remove();
}

/** Every match under `root`, through shadow roots. */
export function all<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found[] {
  const inShadow = root instanceof Element && root.shadowRoot ? all<Found>(root.shadowRoot, selector) : [];
  return inShadow.concat(
    [...root.children].flatMap((child) => [
      ...(child.matches(selector) ? [child as Found] : []),
      ...all<Found>(child, selector),
    ]),
  );
}

/** The visible elements with this `part`. */
export function parts<Found extends Element = HTMLElement>(root: ParentNode, name: string): Found[] {
  return all<Found>(root, `[part~="${name}"]`).filter((found) => found.checkVisibility());
}

/** The first visible element with this `part`, once there is one. */
export function part<Found extends Element = HTMLElement>(root: ParentNode, name: string): Promise<Found> {
  return until(() => parts<Found>(root, name)[0], `the part "${name}"`);
}

/** The first visible button with this accessible name, once there is one. */
export function button(root: ParentNode, name: string): Promise<HTMLButtonElement> {
  const isNamed = (found: Element): boolean => (found.ariaLabel ?? textOf(found)) === name;
  return until(
    () => all<HTMLButtonElement>(root, "button").find((found) => found.checkVisibility() && isNamed(found)),
    `the button "${name}"`,
  );
}

/** The text that is rendered in a node, through shadow roots and slots, with white space collapsed. */
export function textOf(node: Node): string {
  return rawText(node).replace(/\s+/g, " ").trim();
}

function rawText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || getComputedStyle(node).display === "none") return "";
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return (assigned.length > 0 ? assigned : [...(node.shadowRoot ?? node).childNodes]).map(rawText).join("");
}

export function focused(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** Waits until `read` gives something truthy, and gives that. */
export async function until<Value>(
  read: () => Value,
  what: string = String(read),
): Promise<NonNullable<Value>> {
  const deadline = performance.now() + 15_000;
  for (;;) {
    const value = read();
    if (value) return value;
    if (performance.now() > deadline) throw new Error(`Waited in vain for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}
