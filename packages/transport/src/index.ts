export { createAssistantApi, type AssistantApi } from "./client/api.js";
export { applyEvent } from "./protocol/events.js";
export { attachmentsOf, type Attachments, type Upload } from "./store/attachments.js";
export { retainConversation } from "./store/registry.js";

export type { ApiOptions } from "./client/options.js";
export type {
  Attachment,
  AttachmentRules,
  Capabilities,
  ConversationSummary,
  Feedback,
  Message,
  Snapshot,
  Source,
  Suggestion,
  Turn,
  Usage,
} from "./protocol/conversation.js";
export type { ConversationEvent } from "./protocol/events.js";
export type { Json, JsonObject } from "./protocol/json.js";
export type { Receipt } from "./protocol/operations.js";
export type { AssistantError, Problem } from "./protocol/problem.js";
export type { ModelOption, Selection, SettingField } from "./protocol/settings.js";
export type { Backend, Connection, Observer, Subscription } from "./store/backend.js";
export type { Delivery, RetainedConversation, RetainOptions } from "./store/retained.js";
export * from "./exports-forms.js";
export * from "./exports-list.js";
