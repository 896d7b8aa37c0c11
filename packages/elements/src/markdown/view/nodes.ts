/** A description of DOM. One that is handed over again, as the same object, is known to be unchanged. */
export type View = string | ElementView;

export interface ElementView {
  tag: string;
  attributes: Readonly<Record<string, string | undefined>>;
  children: readonly View[];
  /** Fills an element whose content is not described. It runs again, on a new element, when `key` changes. */
  fill?: (element: HTMLElement) => void;
  key?: string;
}

export function h(
  tag: string,
  attributes: ElementView["attributes"] = {},
  children: readonly View[] = [],
): ElementView {
  return { tag, attributes, children };
}

/** DOM with the view that it shows. */
export interface Mounted {
  view: View;
  node: Text | HTMLElement;
  children: Mounted[];
}

/** Makes the children of `parent` show `views`, touching nothing that is right already. */
export function patch(parent: ParentNode, mounted: Mounted[], views: readonly View[]): void {
  views.forEach((view, index) => {
    const current = mounted[index];
    if (current && (current.view === view || update(current, view))) return;
    const created = mount(view);
    if (current) current.node.replaceWith(created.node);
    else parent.append(created.node);
    mounted[index] = created;
  });
  while (mounted.length > views.length) mounted.pop()?.node.remove();
}

function mount(view: View): Mounted {
  if (typeof view === "string") return { view, node: new Text(view), children: [] };
  const node = document.createElement(view.tag);
  const children: Mounted[] = [];
  setAttributes(node, {}, view.attributes);
  patch(node, children, view.children);
  view.fill?.(node);
  return { view, node, children };
}

/** False if the node cannot be made to show the view. */
function update(mounted: Mounted, view: View): boolean {
  const { view: old, node } = mounted;
  if (typeof old === "string" || typeof view === "string") {
    if (typeof old !== "string" || typeof view !== "string") return false;
    editText(node as Text, old, view);
  } else {
    if (old.tag !== view.tag || old.key !== view.key) return false;
    setAttributes(node as HTMLElement, old.attributes, view.attributes);
    patch(node as HTMLElement, mounted.children, view.children);
  }
  mounted.view = view;
  return true;
}

// Assigning the whole text would collapse a selection in it.
function editText(node: Text, old: string, text: string): void {
  let same = text.slice(0, old.length) === old ? old.length : 0;
  while (same < old.length && old[same] === text[same]) same++;
  node.replaceData(same, old.length - same, text.slice(same));
}

function setAttributes(
  element: HTMLElement,
  old: ElementView["attributes"],
  next: ElementView["attributes"],
): void {
  for (const name in old)
    if (next[name] === undefined && old[name] !== undefined) element.removeAttribute(name);
  for (const name in next) {
    const value = next[name];
    if (value === undefined || value === old[name]) continue;
    // A content security policy forbids the attribute, but not the object.
    if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
}
