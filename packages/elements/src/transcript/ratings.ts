import type { Feedback } from "../../../transport/src/protocol/conversation.js";
import type { RetainedConversation } from "../../../transport/src/store/retained.js";
import { emit } from "../shared/emit.js";

/** The `detail` of `assistant-feedback`. */
export interface FeedbackDetail {
  conversationId: string;
  turnId: string;
  messageId: string;
  /** Null where a rating was taken back. */
  feedback: Feedback | null;
}

/** Stores ratings, and tells the page of each one that the server took. */
export class Ratings {
  readonly #host: EventTarget;
  /** A second press on one of these answers would report the same rating twice. */
  readonly #underWay = new Set<string>();

  constructor(host: EventTarget) {
    this.#host = host;
  }

  async send(
    conversation: RetainedConversation,
    turnId: string,
    messageId: string,
    feedback: Feedback | null,
  ): Promise<void> {
    if (this.#underWay.has(messageId)) return;
    this.#underWay.add(messageId);
    const stored = await conversation.setFeedback(messageId, feedback);
    this.#underWay.delete(messageId);
    const detail: FeedbackDetail = {
      conversationId: conversation.conversationId,
      turnId,
      messageId,
      feedback,
    };
    if (stored) emit(this.#host, "assistant-feedback", detail);
  }
}
