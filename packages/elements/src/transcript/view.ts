import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import type { AssistantMarkdown } from "../markdown/markdown.js";
import type { MarkdownStrings } from "../markdown/strings.js";
import type { TranscriptStrings } from "./strings.js";

/** What every entry is drawn with. When any of it changes, it is replaced whole. */
export interface View extends Pick<AssistantMarkdown, "imageOrigins" | "fenceRenderers"> {
  conversation: RetainedConversation;
  strings: TranscriptStrings & Partial<MarkdownStrings>;
  userMessageFormat: "plain" | "markdown";
  progressPreviewLimit: number;
  /** The ids of what the reader has opened. Kept here, because an entry's DOM comes and goes. */
  opened: ReadonlySet<string>;
  /** The outcome of the latest Copy, for a moment. */
  copied: { id: string; ok: boolean } | undefined;
  focusComposer: () => void;
  toggle: (id: string) => void;
  /** Toggles, and holds the view still so that what opens is read from its start. */
  unfold: (id: string) => void;
  copy: (id: string, text: string) => void;
}
