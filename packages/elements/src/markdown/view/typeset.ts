import temml, { type Options } from "temml";

interface MathTree {
  attributes?: { style?: string };
  style?: Record<string, string>;
  children?: MathTree[];
  toNode(): Node;
}

// The package types its default export as if it were CommonJS.
const { __renderToMathMLTree: renderToTree } = temml as unknown as {
  __renderToMathMLTree(tex: string, options: Options): MathTree;
};

/** Nothing if the formula is not valid. */
export function typeset(tex: string, displayMode: boolean): Node | undefined {
  try {
    // temml.render() refuses to work on a page that has no doctype.
    const tree = renderToTree(tex, {
      displayMode,
      throwOnError: true,
      maxSize: [20, 200],
      maxExpand: 200,
    });
    avoidStyleAttributes(tree);
    return tree.toNode();
  } catch {
    return undefined;
  }
}

// A content security policy forbids the attribute, which temml uses in a few places, but not the object.
function avoidStyleAttributes(tree: MathTree): void {
  if (tree.attributes?.style) {
    tree.style = { cssText: tree.attributes.style, ...tree.style };
    delete tree.attributes.style;
  }
  tree.children?.forEach(avoidStyleAttributes);
}
