/** Every word that `<assistant-markdown>` adds to the text. */
export interface MarkdownStrings {
  copy: string;
  copied: string;
  copyFailed: string;
  /** Names a code block that has no language. */
  code: string;
  table: string;
  /** The summary of a `<details>` that has none. */
  details: string;
  task: string;
  /** `{host}` stands for the image's host. */
  loadImage: string;
  sources: string;
  /** Stands above a fence whose renderer failed. */
  rendererFailed: string;
}

export const markdownStrings: Readonly<MarkdownStrings> = {
  copy: "Copy",
  copied: "Copied",
  copyFailed: "Could not copy",
  code: "Code",
  table: "Table",
  details: "Details",
  task: "Task",
  loadImage: "Load image from {host}",
  sources: "Sources",
  rendererFailed: "Could not be drawn",
};
