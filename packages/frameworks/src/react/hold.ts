// What an element does for its own conversation, for a component that has no element.
import { atom, type WritableAtom } from "nanostores";
import {
  DEFAULTS_CHANGED,
  defaultsAt,
  isWaiting,
  withDefaults,
} from "../../../transport/src/store/defaults.js";
import { retainConversation } from "../../../transport/src/store/registry.js";
import type { RetainedConversation, RetainOptions } from "../../../transport/src/store/retained.js";

export interface Held {
  /** The options that it answers, before any defaults. */
  own: RetainOptions;
  conversation: RetainedConversation | undefined;
}

export class Hold {
  readonly $held: WritableAtom<Held | undefined> = atom();
  #options: RetainOptions | undefined;
  #following: AbortController | undefined;

  /** Holds what `own` and the defaults at `root` name, and follows those defaults. */
  follow(own: RetainOptions, root: () => Node): void {
    this.unfollow();
    const update = (): void => this.#update(own, withDefaults(own, defaultsAt(root())));
    const { signal } = (this.#following = new AbortController());
    update();
    document.addEventListener(DEFAULTS_CHANGED, update, { signal });
  }

  unfollow(): void {
    this.#following?.abort();
  }

  release(): void {
    this.unfollow();
    this.$held.get()?.conversation?.release();
    this.$held.set(undefined);
  }

  #update(own: RetainOptions, options: RetainOptions): void {
    const [held, before] = [this.$held.get(), this.#options];
    const names = Object.keys({ ...before, ...options }) as (keyof RetainOptions)[];
    if (held?.own === own && names.every((name) => before?.[name] === options[name])) return;
    this.#options = options;
    // Defaults that are taken away sign nobody out. A scope erases its own last actor.
    const named = options.actorKey !== undefined || held?.own.actorKey !== undefined;
    held?.conversation?.release({ forget: named && before?.actorKey !== options.actorKey });
    const waiting = options.actorKey === "" || isWaiting(options);
    this.$held.set({ own, conversation: waiting ? undefined : retainConversation(options) });
  }
}
