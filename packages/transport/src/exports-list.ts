export {
  openConversationList,
  type ConversationListStore,
  type ListFilter,
  type ListOptions,
} from "./store/list.js";
export type { ExportLabels, MarkdownFile } from "./store/list-export.js";
