import { lazy } from "../lazy.js";
import type { Context } from "./context.js";
import { h, type View } from "./nodes.js";

const typesetter = lazy(() => import("./typeset.js"));

/** A formula as MathML. It shows as its source until the typesetter has loaded, or if it is not valid. */
export function mathView(tex: string, display: boolean, context: Context): View {
  const attributes = { part: "math", class: display ? "display" : undefined, dir: "ltr" };
  const { typeset } = typesetter.request() ?? {};
  if (!typeset) {
    context.memo.provisional();
    return h("span", attributes, [tex]);
  }
  const fill = (span: HTMLElement) => span.append(typeset(tex, display) ?? tex);
  return { ...h("span", attributes), key: `${display} ${tex}`, fill };
}
