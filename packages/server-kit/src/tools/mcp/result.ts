import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import type { Json } from "../../../../transport/src/protocol/json.js";

/** What the model is told of a result. */
export function outputOf({ content, structuredContent }: CallToolResult): Json {
  const text = content.map(textOf).join("\n\n");
  // The protocol asks a server to repeat its structured content as text.
  return (structuredContent as Json | undefined) ?? (text || "The tool finished, and returned nothing.");
}

/** Of a result that reports an error. */
export function reasonOf({ content, structuredContent }: CallToolResult): string {
  return (
    content.map(textOf).join("\n\n") || JSON.stringify(structuredContent) || "The server gave no reason."
  );
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `${block.name}: ${block.uri}${block.description ? ` (${block.description})` : ""}`;
    case "resource":
      return "text" in block.resource
        ? `${block.resource.uri}:\n${block.resource.text}`
        : leftOut(`the file ${block.resource.uri}`);
    default:
      return leftOut(block.mimeType);
  }
}

/** As Base64 it would fill the result, and tell a model nothing. */
function leftOut(what: string): string {
  return `[Left out, because it is not text: ${what}]`;
}
