// The script that ships, with default settings. A backend stands where the socket would, so each chunk
// is one event, through the real store and applyEvent.
import "./script/elements.js";

const app = document.getElementById("app");
const at = new Date().toISOString();
const observers = new Set();
let element, snapshot, sequence, turn, answer, opened;

function publish(change) {
  const event = { ...change, cursor: `1.${++sequence}` };
  for (const observer of observers) observer.event(event);
}

function message(messageId, role, text) {
  return { messageId, role, text, at };
}

function turnAt(depth, status, messages) {
  const turnId = `turn-${depth}`;
  const parentTurnId = depth ? `turn-${depth - 1}` : null;
  return { turnId, parentTurnId, depth, siblingIds: [turnId], origin: "user", status, messages };
}

function snapshotOf(turns) {
  const conversationLog = turns.map(({ user, assistant }, depth) =>
    turnAt(depth, "complete", [
      message(`q${depth}`, "user", user),
      message(`a${depth}`, "assistant", assistant),
    ]),
  );
  return {
    id: "default",
    title: null,
    generation: 0,
    cursor: "1.0",
    status: "ready",
    phase: "",
    error: null,
    capabilities: { cancel: true, queue: true, delete: true, branches: true, feedback: true },
    configuration: {},
    segmentId: null,
    goal: null,
    headTurnId: conversationLog.at(-1)?.turnId ?? null,
    conversationLog,
    pagination: { hasMoreBefore: false, nextBeforeTurnId: null },
    queue: [],
    queuePaused: false,
  };
}

const backend = {
  read: async () => snapshot,
  async send({ messageId, text }) {
    turn = turnAt(snapshot.conversationLog.length, "working", [message(messageId, "user", text)]);
    answer = message("reply", "assistant", "");
    publish({ type: "turn", turn });
    publish({ type: "state", patch: { status: "working", phase: "working" } });
    opened();
    return { messageId, turnId: turn.turnId, status: "accepted" };
  },
  subscribe(_target, observer) {
    observers.add(observer);
    queueMicrotask(() => {
      observer.actor("bench");
      observer.connection({ state: "live" });
      observer.event({ type: "snapshot", snapshot, cursor: snapshot.cursor });
    });
    return { reconnect() {}, close: () => observers.delete(observer) };
  },
};

window.bench = {
  load(turns) {
    snapshot = snapshotOf(turns);
    sequence = 0;
    element = Object.assign(document.createElement("assistant-conversation"), { backend });
    element.style.height = "100%";
    app.append(element);
  },
  begin: () =>
    new Promise((done) => {
      opened = done;
      element.conversation.send({ text: "Go" });
    }),
  push(text) {
    const { turnId } = turn;
    const offset = answer.text.length;
    answer.text += text;
    if (offset) publish({ type: "delta", turnId, messageId: answer.messageId, offset, text });
    else publish({ type: "message", turnId, message: { ...answer, status: "inProgress" } });
  },
  end() {
    publish({ type: "turn", turn: { ...turn, status: "complete", messages: [...turn.messages, answer] } });
    publish({ type: "state", patch: { status: "ready", phase: "" } });
  },
  scroller: () =>
    element?.shadowRoot
      ?.querySelector("assistant-transcript")
      ?.shadowRoot?.querySelector("[part=transcript]"),
  /** Returns a weak reference to what was removed. */
  unload() {
    const removed = new WeakRef(element);
    element.remove();
    element = undefined;
    return removed;
  },
  subscriptions: () => observers.size,
};
