import MarkdownIt from "markdown-it";
import { bareLinks } from "./bare-links.js";
import { cjkEmphasis } from "./cjk-emphasis.js";
import { containers } from "./containers.js";
import { htmlTags } from "./html-tags.js";
import { limits } from "./limits.js";
import { decodeLink, encodeLink } from "./link-encoding.js";
import { math } from "./math.js";
import { unfinishedInline } from "./unfinished-inline.js";
import { isInlineImage, isSafeLink } from "./urls.js";

/** Its `block` and `inline` stages are run apart, so that each does only what a new chunk needs. */
export const parser: InstanceType<typeof MarkdownIt> = new MarkdownIt({ maxNesting: 50 })
  .use(containers)
  .use(htmlTags)
  .use(math)
  .use(bareLinks)
  .use(cjkEmphasis)
  .use(unfinishedInline)
  .use(limits);

parser.normalizeLink = encodeLink;
parser.normalizeLinkText = decodeLink;
parser.validateLink = (url) => isSafeLink(url) || isInlineImage(url);
