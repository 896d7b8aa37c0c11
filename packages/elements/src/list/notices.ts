import { html, nothing, type TemplateResult } from "lit";
import type { Problem } from "../../../transport/src/protocol/problem.js";
import type { Words } from "../shared/words.js";
import type { Source } from "./source.js";
import type { ListStrings } from "./strings.js";

export interface Notice {
  title?: string;
  problem?: Problem;
  action?: { label: string; run(): void };
}

/** What stands in the list's way, with its cause and a way on. */
export function noticeOf({ store, fault }: Source, words: ListStrings): Notice | undefined {
  const title = words.conversationsFailed;
  if (!store) return fault && { title, problem: fault };
  const problem = store.$problem.get();
  if (problem) return { problem, action: { label: words.dismiss, run: () => store.$problem.set(null) } };
  const action = { label: words.tryAgain, run: () => store.reconnect() };
  const [connection, reading] = [store.$connection.get(), store.$reading.get()];
  if (connection.state === "offline" && store.$conversations.get()) return { title: words.offline, action };
  const failure = "problem" in connection ? connection : "problem" in reading ? reading : undefined;
  return failure && { title, problem: failure.problem, action };
}

export function renderNotice({ title, problem, action }: Notice, words: Words<ListStrings>): TemplateResult {
  return html`<div class="notice ${problem ? "failure" : ""}" part="list-notice">
    <p>
      ${title ? html`<strong>${title}</strong>` : nothing}
      <span dir="auto">${problem && words.problem(problem, !title)}</span>
    </p>
    ${action && html`<button class="button" @click=${action.run}>${action.label}</button>`}
  </div>`;
}
