// Makes a `Backend` of a responder. Its conversations last as long as the backend object does.
import { fileProblem } from "../../protocol/attachments.js";
import { AssistantError, messageOf } from "../../protocol/problem.js";
import type { Backend, Observer, Subscription } from "../../store/backend.js";
import { failure } from "../problems.js";
import { PageConversation } from "./conversation.js";
import type { Responder } from "./responder.js";

interface Target {
  conversationId: string;
  generation?: number;
}

const ACTOR_CHANGED = {
  code: "actor_changed",
  detail: "This backend now serves another actorKey. Give all its readers the same one.",
  status: 403,
};

export function inPageBackend<Kept>(responder: Responder<Kept>): Backend {
  const conversations = new Map<string, Promise<PageConversation<Kept>>>();
  const loaded = new Set<PageConversation<Kept>>();
  const observers = new Set<Observer>();
  let owner: string | undefined;
  let hasEvicted = false;

  async function load(conversationId: string): Promise<PageConversation<Kept>> {
    const conversation = new PageConversation(conversationId, responder);
    try {
      if (responder.restore) conversation.restore(await responder.restore(conversationId));
      return conversation;
    } catch (error) {
      throw failure("history_failed", `The earlier messages could not be loaded: ${messageOf(error)}`, 400);
    }
  }

  function open(conversationId: string): Promise<PageConversation<Kept>> {
    const known = conversations.get(conversationId);
    if (known) return known;
    const loading = load(conversationId);
    conversations.set(conversationId, loading);
    const isCurrent = (): boolean => conversations.get(conversationId) === loading;
    loading.then(
      (conversation) => isCurrent() && loaded.add(conversation),
      () => isCurrent() && conversations.delete(conversationId),
    );
    return loading;
  }

  /** The wait also keeps an observer's own command out of the middle of the event that it is hearing. */
  const command =
    <Input extends Target, Output>(act: (conversation: PageConversation<Kept>, input: Input) => Output) =>
    async (input: Input): Promise<Awaited<Output>> => {
      // A reader that was turned out has lost its snapshot, and so names no generation.
      if (hasEvicted && "generation" in input && input.generation === undefined)
        throw new AssistantError(ACTOR_CHANGED);
      const conversation = await open(input.conversationId);
      const { generation } = conversation.feed.snapshot;
      if ((input.generation ?? generation) !== generation)
        throw failure("conversation_deleted", "This conversation was deleted. Send a new message.", 410);
      return await act(conversation, input);
    };

  const order = <Input extends Target>(act: (conversation: PageConversation<Kept>, input: Input) => void) =>
    command((conversation, input: Input) => {
      act(conversation, input);
      return {};
    });

  function eraseAll(): void {
    for (const conversation of loaded) conversation.erase();
  }

  /** An erased conversation that nobody watches is loaded afresh, as it must be after a sign-out. */
  function dropErased(): void {
    for (const conversation of loaded) {
      const { observers, snapshot } = conversation.feed;
      if (observers.size > 0 || snapshot.generation === 0 || snapshot.conversationLog.length > 0) continue;
      loaded.delete(conversation);
      conversations.delete(snapshot.id);
    }
  }

  /** Nothing of one person may reach the next, so the backend serves one actor at a time. */
  function handOver(actorKey: string | undefined): void {
    owner = actorKey;
    for (const { feed } of loaded) feed.observers.clear();
    eraseAll();
    loaded.clear();
    conversations.clear();
    for (const observer of [...observers]) {
      observers.delete(observer);
      hasEvicted = true;
      observer.actor(null);
      observer.connection({ state: "refused", problem: ACTOR_CHANGED });
    }
  }

  function subscribe(
    { conversationId, actorKey }: Target & { actorKey?: string },
    observer: Observer,
  ): Subscription {
    if (actorKey !== owner) handOver(actorKey);
    observers.add(observer);
    let joined: PageConversation<Kept> | undefined;
    async function connect(): Promise<void> {
      if (joined || !observers.has(observer)) return;
      try {
        const conversation = await open(conversationId);
        if (joined || !observers.has(observer)) return;
        joined = conversation;
        observer.actor(actorKey ?? "page");
        conversation.feed.join(observer);
        observer.connection({ state: "live" });
      } catch (error) {
        const { problem } = error as AssistantError;
        if (observers.has(observer)) observer.connection({ state: "refused", problem });
      }
    }
    void connect();
    return {
      reconnect: () => void connect(),
      forget() {
        // A reader of the actor before has no say over the next one's.
        if (!observers.has(observer)) return;
        eraseAll();
        dropErased();
      },
      close() {
        observers.delete(observer);
        joined?.feed.observers.delete(observer);
        dropErased();
      },
    };
  }

  const rules = responder.capabilities.attachments;
  return {
    subscribe,
    read: command(({ feed }) => feed.snapshot),
    send: command((it, input) => it.send(input)),
    regenerate: command((it, input) => it.regenerate(input)),
    inspectDelivery: command((it, { messageId }) => it.inspect(messageId)),
    withdraw: command((it, { messageId }) => {
      it.withdraw(messageId);
      return { status: "withdrawn" as const };
    }),
    delete: command((it) => ({ generation: it.erase() })),
    cancel: order((it, { turnId }) => it.cancel(turnId)),
    resumeQueue: order((it) => it.resumeQueue()),
    switchBranch: order((it, { turnId }) => it.switchBranch(turnId)),
    decide: order((it, input) => it.decide(input)),
    upload: command(({ files }, { file }) => {
      if (!rules) throw failure("unsupported", "This backend takes no files. Give it attachments.", 400);
      const problem = fileProblem(rules, file);
      if (problem) throw new AssistantError(problem);
      return files.upload(file);
    }),
    download: command(({ files }, { attachmentId }) => files.download(attachmentId)),
    checkAttachment: command(({ files }, { attachmentId }) => files.has(attachmentId)),
    removeAttachment: command((it, { attachmentId }) => it.removeFile(attachmentId)),
  };
}
