/** Every `part` of `<assistant-markdown>`, for the elements around it to forward. */
export const markdownParts: readonly string[] = [
  "markdown",
  "link",
  "inline-code",
  "code-block",
  "code-header",
  "code-language",
  "code-copy",
  "code",
  "table",
  "blockquote",
  "details",
  "math",
  "image",
  "image-consent",
  "sources",
  "source",
];
