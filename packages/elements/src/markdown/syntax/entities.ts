import { lazy, type Lazy } from "../lazy.js";

/** Decodes any named entity. Only `stand-ins.ts` asks for it. */
export const entityTable: Lazy<(text: string) => string> = lazy(
  async () => (await import("./entity-table.js")).decodeHTMLStrict,
);
