import type { ReadableAtom, WritableAtom } from "nanostores";
import type { ApiOptions } from "../client/options.js";
import type { Attachment, Feedback, Notice, Snapshot } from "../protocol/conversation.js";
import type { ConversationEvent } from "../protocol/events.js";
import type { Json, JsonObject } from "../protocol/json.js";
import type { Receipt } from "../protocol/operations.js";
import type { Problem } from "../protocol/problem.js";
import type { Selection } from "../protocol/settings.js";
import type { Backend, Connection } from "./backend.js";

export interface OutgoingMessage {
  messageId: string;
  text: string;
  attachments?: Attachment[];
  data?: JsonObject;
  /** The turn that it is an edit or a regeneration of. */
  replacesTurnId?: string;
  /** Whether it is to join the turn that is under way. */
  steer?: boolean;
  /** An ISO 8601 time. */
  at: string;
}

export type DeliveryState =
  // `waiting` means that it has not left yet, and will once there is a connection.
  | { state: "sending"; waiting: boolean }
  | { state: "accepted"; turnId: string }
  // The server does not have it.
  | { state: "failed"; problem: Problem }
  // It may have arrived: inspect, never resend.
  | { state: "uncertain" };

export type Delivery = OutgoingMessage &
  DeliveryState & {
    /** Set for a regeneration, whose content the server takes from the turn that it replaces. */
    regenerates?: true;
  };

export type OlderPage = { state: "idle" } | { state: "loading" } | { state: "failed"; problem: Problem };

export interface Submission {
  /** It may be empty if there are files. */
  text: string;
  /** Files that the server has. An edit that names none keeps those of the message that it replaces. */
  attachments?: Attachment[];
  data?: JsonObject;
  messageId?: string;
  /** Makes it an edit of this turn's message, which starts a branch. The draft is left alone. */
  replacesTurnId?: string;
  /** Joins the turn that is under way. If there is none when it arrives, it is an ordinary message. */
  steer?: boolean;
}

export interface SubmitOptions {
  /** Runs before the message first leaves. It may return other content, or false to call it off. */
  prepare?: (message: OutgoingMessage, options: { signal: AbortSignal }) => Promise<Prepared> | Prepared;
  onAccepted?: (receipt: Receipt) => void;
}

type Prepared = { text?: string; data?: JsonObject } | false | void;

export interface RetainOptions extends ApiOptions {
  /** Takes the place of `endpoint`. */
  backend?: Backend;
  /** "default" unless given. */
  conversationId?: string;
  /** The page's own name for whoever is signed in. It separates state, and grants nothing. */
  actorKey?: string;
  /** When a sent draft leaves the composer. "dispatch" unless given. */
  clearDraftOn?: "dispatch" | "accepted";
  /** Whether a message may be sent while another is still on its way. True unless given. */
  queueWhileSending?: boolean;
  /** Whether a person may type before the conversation has loaded. False unless given. */
  draftWhileLoading?: boolean;
  /** Goes with every message that brings none of its own. A function is asked at each send. */
  data?: JsonObject | (() => JsonObject | undefined);
  /** Called once for each message that this reader sent. */
  onAccepted?: (receipt: Receipt) => void;
  /** Called after each event has been applied. */
  onEvent?: (event: ConversationEvent) => void;
  /** Called for each of the application's notices. */
  onNotice?: (notice: Notice) => void;
}

/**
 * One reader's hold on a conversation. No action rejects: a send reports through its delivery,
 * `loadOlder` through `$olderPage`, and the others resolve to false and set `$problem`.
 */
export interface RetainedConversation {
  readonly conversationId: string;
  /** Null until it has loaded, and once access is lost. */
  readonly $snapshot: ReadableAtom<Snapshot | null>;
  readonly $draft: WritableAtom<string>;
  /** The uploaded files that go with the draft. */
  readonly $draftAttachments: WritableAtom<Attachment[]>;
  /** Messages that `$snapshot` does not show yet, oldest first. */
  readonly $deliveries: ReadableAtom<Delivery[]>;
  readonly $connection: ReadableAtom<Connection>;
  readonly $olderPage: ReadableAtom<OlderPage>;
  /** Why the latest action failed. The next action clears it. */
  readonly $problem: WritableAtom<Problem | null>;
  /** The application's latest notices that have text, one of each kind. Remove one to dismiss it. */
  readonly $notices: WritableAtom<Notice[]>;
  readonly $canDraft: ReadableAtom<boolean>;
  /** Whether the draft, as it stands, can be sent. */
  readonly $canSend: ReadableAtom<boolean>;

  /**
   * Shows the message at once, and clears the draft if that holds the same text. Resolves when the
   * delivery is no longer "sending", or to null if the message was not taken or was called off.
   */
  send(message: Submission): Promise<Delivery | null>;
  /** Sends what the composer holds, if `$canSend`: the answers to any questions, the draft and its files. */
  sendDraft(options?: Pick<Submission, "steer">): Promise<Delivery | null>;
  /** For a companion, such as a shortcut. If the draft holds other text, this joins it and is not sent. */
  submitText(text: string): Promise<Delivery | null>;
  /** Answers a loaded turn's message again, on a new branch. */
  regenerate(turnId: string): Promise<Delivery | null>;
  /** A send with work of the application's own before it, such as saving a record. */
  submitPrepared(message: Submission, options: SubmitOptions): Promise<Delivery | null>;
  /** Sends a failed message again, with the same id and content. An uncertain one is only checked. */
  retry(messageId: string): Promise<Delivery | null>;
  checkDelivery(messageId: string): Promise<Delivery | null>;
  /** Withdraws a failed, waiting or queued message, and puts its text and files back in the draft. */
  edit(messageId: string): Promise<boolean>;
  /** Withdraws a failed, waiting or queued message. */
  discard(messageId: string): Promise<boolean>;
  /** Adds text to the draft, on a line of its own, unless the draft is that text already. */
  appendDraft(text: string): void;

  /** Stops the working turn. */
  cancel(): Promise<boolean>;
  /** Answers a call that waits for approval. The model is told the reason for a denial. */
  decide(answer: { callId: string; decision: "approve" | "deny"; reason?: string }): Promise<boolean>;
  /** Ends a page tool's call that no page has claimed, as a form does. */
  settleCall(ending: { callId: string; result?: Json; error?: string }): Promise<boolean>;
  resumeQueue(): Promise<boolean>;
  retrySave(): Promise<boolean>;
  /** Shows the branch through this turn, which is one of a turn's `siblingIds`. */
  switchBranch(turnId: string): Promise<boolean>;
  /** Rates an answer. Null takes the rating back. */
  setFeedback(messageId: string, feedback: Feedback | null): Promise<boolean>;
  update(change: { title?: string; archived?: boolean }): Promise<boolean>;
  /** Clears `unread`, unless another turn has ended since the last one that is loaded. */
  markRead(): Promise<boolean>;
  /** Changes these settings, and leaves the others. Null restores a default. */
  configure(configuration: JsonObject): Promise<boolean>;
  select(selection: Selection): Promise<boolean>;
  /** Erases the conversation on the server. */
  delete(): Promise<boolean>;
  /** Loads the page before the first loaded turn, one request at a time. */
  loadOlder(): Promise<void>;
  reconnect(): void;
  /**
   * The last release detaches. It never stops the server's work. `forget` also erases the draft and
   * the unsettled messages that this browser keeps, as is right when someone signs out.
   */
  release(options?: { forget?: boolean }): void;
}
