// What a person might send next: the page's starters, and what the server suggests.
import { atom, computed, type ReadableAtom } from "nanostores";
import type { Suggestion } from "../protocol/conversation.js";
import { extensionOf } from "./extension.js";
import { whileHeld, type Holders } from "./holders.js";
import type { RetainedConversation } from "./retained.js";
import { appendDraft, type State } from "./state.js";

export interface SuggestionsOptions {
  /** What an empty conversation offers. A string is both label and prompt. */
  starters?: readonly (string | Suggestion)[];
}

export interface RetainedSuggestions {
  readonly $suggestions: ReadableAtom<Suggestion[]>;
  /** Puts the prompt in the draft, in place of another suggestion or after what was typed. It never sends. */
  choose(suggestion: Suggestion): void;
  release(): void;
}

/** The point before the first message. */
const START = "start";
const QUIET_MS = 750;
const NONE: Suggestion[] = [];

interface SharedSuggestions {
  /** START, the id of the last turn, or null while there is nothing to suggest for. */
  $point: ReadableAtom<string | null>;
  $generated: ReadableAtom<{ point: string; suggestions: Suggestion[] } | null>;
  atStart: Holders;
  afterAnswers: Holders;
  choose(suggestion: Suggestion): void;
}

/** Takes hold of a conversation's suggestions. All who hold them share one request. */
export function retainSuggestions(
  conversation: RetainedConversation,
  options: SuggestionsOptions = {},
): RetainedSuggestions {
  const starters = toSuggestions(options.starters ?? []);
  const shared = extensionOf(conversation, "suggestions", shareSuggestions);
  const releases = [shared.afterAnswers.hold(), ...(starters.length > 0 ? [] : [shared.atStart.hold()])];
  return {
    $suggestions: computed([shared.$point, shared.$generated], (point, generated) => {
      if (point === START && starters.length > 0) return starters;
      return generated?.point === point ? generated.suggestions : NONE;
    }),
    choose: shared.choose,
    release: () => releases.forEach((release) => release()),
  };
}

function shareSuggestions(state: State): SharedSuggestions {
  const { $snapshot, $outgoing, $preface, $draft } = state;
  const $generated = atom<{ point: string; suggestions: Suggestion[]; era: number } | null>(null);
  const $point = computed([$snapshot, $outgoing, $preface], (snapshot, outgoing, form) => {
    const last = snapshot?.conversationLog.at(-1);
    const sending = outgoing.some(({ status }) => !last || status.state !== "failed");
    if (snapshot?.status !== "ready" || snapshot.queue.length > 0 || sending || form) return null;
    if (!last) return START;
    return last.status === "complete" ? last.turnId : null;
  });
  const $current = computed([$generated, $point], (generated) =>
    generated?.era === state.era ? generated : null,
  );
  // The server is not told the draft, so someone who is typing has no use for its ideas.
  const $wanted = computed(
    [$point, $current, $draft, state.$connection],
    (point, current, draft, connection) => {
      const able = $snapshot.get()?.capabilities.suggestions && connection.state === "live";
      return able && !draft.trim() && current?.point !== point ? point : null;
    },
  );

  async function ask(point: string, signal: AbortSignal): Promise<void> {
    const { backend, conversationId, generation, era } = state;
    // Nobody asked for them, so a failure is not shown.
    const found = await backend.suggest?.({ conversationId, generation }, { signal }).catch(() => null);
    if (found && !signal.aborted) $generated.set({ point, suggestions: found.suggestions, era });
  }

  /** Returns the function that calls it off. */
  function askSoon(point: string): () => void {
    const abort = new AbortController();
    const stopTimer = state.page.after(QUIET_MS, () => void ask(point, abort.signal));
    return () => {
      stopTimer();
      abort.abort();
    };
  }

  const askAt = (isOurs: (point: string) => boolean): Holders =>
    whileHeld(() => {
      let callOff: (() => void) | undefined;
      const stop = $wanted.subscribe((point) => {
        callOff?.();
        callOff = point && isOurs(point) ? askSoon(point) : undefined;
      });
      return [stop, () => callOff?.()];
    });

  let chosen: string | undefined;
  return {
    $point,
    $generated: $current,
    atStart: askAt((point) => point === START),
    afterAnswers: askAt((point) => point !== START),
    choose({ prompt }) {
      if ($draft.get() === chosen) $draft.set(prompt);
      else if (!$draft.get().endsWith(prompt)) appendDraft(state, prompt);
      chosen = prompt;
    },
  };
}

function toSuggestions(starters: NonNullable<SuggestionsOptions["starters"]>): Suggestion[] {
  const all = Array.isArray(starters)
    ? starters.map((one: string | Suggestion) =>
        typeof one === "string" ? { label: one, prompt: one } : one,
      )
    : undefined;
  if (all?.every((one) => typeof one?.label === "string" && typeof one.prompt === "string")) return all;
  throw new TypeError(
    'starters must be a list, such as ["Plan a trip", { label: "Help", prompt: "What can you do?" }].',
  );
}
