import type { Source } from "../../../../transport/src/protocol/conversation.js";
import { createIcon, imageIcon } from "../../shared/icons.js";
import { fill } from "../../shared/strings.js";
import { isInlineImage, isSafeLink, webUrl } from "../syntax/urls.js";
import type { Context } from "./context.js";
import { h, type View } from "./nodes.js";

const NEW_TAB = { target: "_blank", rel: "noopener noreferrer" };

export function iconView(outline: string): View {
  return { ...h("span", { class: "glyph" }), key: outline, fill: (span) => span.append(createIcon(outline)) };
}

/** Without `href`, a link whose address is still arriving. */
export function linkView(href: string | undefined, title: string | undefined, children: View[]): View {
  if (href !== undefined && !isSafeLink(href)) return h("span", {}, children);
  return h("a", { part: "link", href, title, ...(href?.startsWith("#") ? {} : NEW_TAB) }, children);
}

export function imageView(src: string, alt: string, title: string | undefined, context: Context): View {
  const image = h("img", { part: "image", referrerpolicy: "no-referrer", alt, title, src });
  if (isInlineImage(src)) return image;
  const url = webUrl(src, document.baseURI);
  if (!url) return alt;
  context.memo.provisional();
  if (context.mayLoadImage(url)) return image;
  // The address alone can carry a secret away, so nothing is requested yet.
  return h("button", { type: "button", part: "image-consent", title: url.href, "data-image": url.href }, [
    iconView(imageIcon),
    h("span", { class: "alt" }, [alt]),
    " ",
    h("span", {}, [fill(context.strings.loadImage, { host: url.host })]),
  ]);
}

/** Numbered as they were given, so that a `[2]` in the text still names the second. */
export function sourcesViews(sources: readonly Source[], { strings }: Context): View[] {
  const items = sources.flatMap(({ url = "", title }, index) => {
    const address = webUrl(url);
    const host = address?.host.replace(/^www\./, "");
    const name = title || host || url;
    if (!name) return [];
    const content = [
      h("span", { class: "number" }, [String(index + 1)]),
      h("span", { class: "name", dir: "auto" }, [name]),
      h("span", { class: "host" }, host && title ? [host] : []),
    ];
    const source = address
      ? h("a", { part: "source", href: address.href, title: name, ...NEW_TAB }, content)
      : h("span", { part: "source", title: name }, content);
    return [h("li", {}, [source])];
  });
  return items.length > 0 ? [h("ol", { part: "sources", "aria-label": strings.sources }, items)] : [];
}
