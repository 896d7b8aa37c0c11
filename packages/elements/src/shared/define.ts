/** Does nothing in Node, or when another copy of the script got there first. */
export function define(name: string, element: CustomElementConstructor): void {
  if (typeof document !== "undefined" && !customElements.get(name)) customElements.define(name, element);
}
