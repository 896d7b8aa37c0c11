/**
 * The HTML inside a node, without our frames and controls or the white space between blocks.
 * It uses nothing from outside itself, so that its source can be sent to a page.
 */
export function plainHtml(root: Node): string {
  const meaningful = ["href", "src", "alt", "title", "start", "align", "checked"];
  const blockEdge =
    /[ \n]*(<\/?(?:p|pre|h\d|[uo]l|li|blockquote|[hb]r|table|thead|tbody|t[rhd]|details|summary)\b[^>]*>)[ \n]*/g;
  const escaped = (node: Node): string => node.textContent!.replaceAll("<", "&lt;");
  const inner = (parent: Node): string => [...parent.childNodes].map(outer).join("");
  const outer = (node: Node): string => {
    if (!(node instanceof Element)) return escaped(node);
    if (node.matches("[part=code-header]")) return "";
    if (node.matches("div[part], .group")) return inner(node);
    if (node.matches("pre")) {
      return `<pre>${node.firstElementChild?.className}${JSON.stringify(escaped(node))}</pre>`;
    }
    const names = meaningful.filter((name) => node.hasAttribute(name));
    const tag = [node.localName, ...names.map((name) => `${name}="${node.getAttribute(name)}"`)].join(" ");
    return node.matches("br, hr, img, input") ? `<${tag}>` : `<${tag}>${inner(node)}</${node.localName}>`;
  };
  return inner(root).replace(blockEdge, "$1");
}
