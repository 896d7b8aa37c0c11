import { sendMouse } from "@web/test-runner-commands";
import { html } from "lit";
import { retainConversation } from "../../../../transport/src/index.js";
import { emptySnapshot } from "../../../../transport/src/protocol/conversation.js";
import type {
  Message,
  Snapshot,
  TextMessage,
  Turn,
} from "../../../../transport/src/protocol/conversation.js";
import type { Change } from "../../../../transport/src/protocol/events.js";
import type { Backend, Observer } from "../../../../transport/src/store/backend.js";
import type { RetainedConversation } from "../../../../transport/src/store/retained.js";
import { all, mount, part, parts, textOf, unmountAll, until } from "../../test/dom.js";
import "../transcript.js";
import type { AssistantTranscript } from "../transcript.js";

/** A transcript, 400 px high, on the real store. The test plays the server, event by event. */
export interface Stage {
  element: AssistantTranscript;
  scroller: HTMLElement;
  conversation: RetainedConversation;
  connection: Observer["connection"];
  /** Requests for older pages, each of which waits to be answered. */
  reads: { limit?: number; answer(): void; fail(): void }[];
  /** Resolves once the change is drawn and the view has come to rest. */
  publish(change: Change): Promise<void>;
  /** Starts a turn whose answer is `text` so far. */
  begin(text: string): Promise<{ add(text: string): Promise<void>; end(): Promise<void> }>;
  /** Distance from the end, in pixels. */
  gap(): number;
  scrollTo(top: number): Promise<void>;
  /** The drawn message that starts with these words. */
  find(words: string): HTMLElement | undefined;
  firstVisible(): HTMLElement;
  /** Resolves once nothing has been drawn or moved for a few frames. */
  rest(): Promise<void>;
}

const retained: RetainedConversation[] = [];
let ids = 0;

export function said(role: TextMessage["role"], text: string, more: Partial<TextMessage> = {}): TextMessage {
  return { messageId: `m${++ids}`, at: "2024-05-03T09:30:00.000Z", role, text, ...more };
}

export function turnAt(depth: number, messages: Message[], more: Partial<Turn> = {}): Turn {
  const turnId = `t${depth}`;
  const parentTurnId = depth ? `t${depth - 1}` : null;
  return {
    turnId,
    parentTurnId,
    depth,
    siblingIds: [turnId],
    origin: "user",
    status: "complete",
    messages,
    ...more,
  };
}

export const paragraphs = (count: number): string => "\n\nAnother paragraph.".repeat(count);

/** Turns of uneven heights, which no estimate gets right. */
export function history(length: number): Turn[] {
  return Array.from({ length }, (_, depth) =>
    turnAt(depth, [
      said("user", `Question ${depth}.`),
      said("assistant", `Answer ${depth}.${paragraphs(depth % 4)}`),
    ]),
  );
}

export async function openStage(
  turns: Turn[],
  { loaded = turns.length, ...properties }: Partial<AssistantTranscript> & { loaded?: number } = {},
): Promise<Stage> {
  const id = `conversation-${++ids}`;
  const reads: Stage["reads"] = [];
  let observer: Observer;
  let sequence = 0;

  function page(end: number, limit: number): Snapshot {
    const conversationLog = turns.slice(Math.max(0, end - limit), end);
    const hasMoreBefore = end > limit;
    const pagination = { hasMoreBefore, nextBeforeTurnId: hasMoreBefore ? conversationLog[0]!.turnId : null };
    return { ...emptySnapshot(id), cursor: `1.${sequence}`, conversationLog, pagination };
  }

  const backend: Backend = {
    send: () => new Promise(() => {}),
    read: ({ beforeTurnId, limit }) =>
      new Promise((resolve, reject) => {
        const end = turns.findIndex(({ turnId }) => turnId === beforeTurnId);
        reads.push({
          limit,
          answer: () => resolve(page(end, limit ?? 20)),
          fail: () => reject(new Error("No.")),
        });
      }),
    subscribe(_target, given) {
      observer = given;
      queueMicrotask(() => {
        given.actor("ada");
        given.connection({ state: "live" });
        given.event({ type: "snapshot", snapshot: page(turns.length, loaded), cursor: "1.0" });
      });
      return { reconnect() {}, close() {} };
    },
  };
  const conversation = retainConversation({ backend, conversationId: id });
  retained.push(conversation);
  const element = mount<AssistantTranscript>(
    html`<assistant-transcript><p slot="empty">Welcome</p></assistant-transcript>`,
  );
  element.style.cssText = "width: 600px; height: 400px";
  Object.assign(element, { conversation, ...properties });
  const scroller = await part(element, "transcript");

  const stage: Stage = {
    element,
    scroller,
    conversation,
    reads,
    connection: (connection) => observer.connection(connection),
    publish(change) {
      observer.event({ ...change, cursor: `1.${++sequence}` });
      return stage.rest();
    },
    async begin(text) {
      const input = said("user", "Go on.");
      const answer = said("assistant", text);
      const depth = (conversation.$snapshot.get()!.conversationLog.at(-1)?.depth ?? -1) + 1;
      const turn = turnAt(depth, [input, { ...answer, status: "inProgress" }], { status: "working" });
      await stage.publish({ type: "turn", turn });
      return {
        add(more) {
          const offset = answer.text.length;
          answer.text += more;
          return stage.publish({
            type: "delta",
            turnId: turn.turnId,
            messageId: answer.messageId,
            offset,
            text: more,
          });
        },
        end: () => stage.publish({ type: "turn", turn: turnAt(depth, [input, answer]) }),
      };
    },
    gap: () => scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop,
    scrollTo(top) {
      scroller.scrollTop = top;
      return stage.rest();
    },
    find: (words) => parts(element, "message").find((message) => textOf(message).startsWith(words)),
    firstVisible: () =>
      parts(element, "message").find((message) => message.getBoundingClientRect().bottom > topOf(scroller))!,
    async rest() {
      const look = (): string =>
        [
          scroller.scrollTop,
          scroller.scrollHeight,
          all(scroller, "article").map((one) => one.ariaPosInSet),
        ].join();
      for (let still = 0, before = ""; still < 3; before = look()) {
        await element.updateComplete;
        await new Promise(requestAnimationFrame);
        still = look() === before ? still + 1 : 0;
      }
    },
  };
  await until(() => conversation.$snapshot.get());
  await stage.rest();
  return stage;
}

export function closeStages(): void {
  getSelection()?.removeAllRanges();
  unmountAll();
  for (const conversation of retained.splice(0)) conversation.release({ forget: true });
}

export function topOf(element: Element): number {
  return element.getBoundingClientRect().top;
}

export function click(element: Element): Promise<void> {
  const { x, y, width, height } = element.getBoundingClientRect();
  return sendMouse({ type: "click", position: [Math.round(x + width / 2), Math.round(y + height / 2)] });
}

/** Drags the mouse over the start of an element's first line. */
export async function selectStartOf(element: Element): Promise<void> {
  const { x, y } = element.getBoundingClientRect();
  await sendMouse({ type: "move", position: [Math.ceil(x), Math.round(y + 12)] });
  await sendMouse({ type: "down" });
  await sendMouse({ type: "move", position: [Math.round(x + 300), Math.round(y + 12)] });
  await sendMouse({ type: "up" });
}
