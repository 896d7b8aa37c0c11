// Importing this defines every element.
export { AssistantComposer } from "./composer/composer.js";
export { AssistantConversation, type AssistantStrings } from "./conversation/conversation.js";
export { AssistantMarkdown, type FenceRenderer } from "./markdown/markdown.js";
export type { MarkdownStrings } from "./markdown/strings.js";
export { AssistantTranscript } from "./transcript/transcript.js";
