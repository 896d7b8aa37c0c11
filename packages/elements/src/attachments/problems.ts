import { html, nothing, type TemplateResult } from "lit";
import type { AttachmentRules } from "../../../transport/src/protocol/conversation.js";
import { MAX_ATTACHMENTS } from "../../../transport/src/protocol/limits.js";
import type { Attachments } from "../../../transport/src/store/attachments.js";
import { alertIcon, closeIcon, icon } from "../shared/icons.js";
import { fill } from "../shared/strings.js";
import type { Words } from "../shared/words.js";
import { formatSize } from "./size.js";
import type { AttachmentsStrings } from "./strings.js";

/** A whole folder's worth can be refused at once. */
const MOST_NAMES = 5;

/** Says why files were not attached: one line for each reason, with the files that it applies to. */
export function problemsView(
  { $uploads, $refused }: Attachments,
  words: Words<AttachmentsStrings>,
  rules: AttachmentRules | undefined,
  dismiss: () => void,
): TemplateResult {
  const { locale, value: strings } = words;
  const values = {
    limit: formatSize(rules?.maxBytes ?? 0, locale),
    count: MAX_ATTACHMENTS.toLocaleString(locale),
  };
  const namesByReason = new Map<string, string[]>();
  const note = (sentence: string, name: string): void => {
    const reason = fill(sentence, values);
    namesByReason.set(reason, [...(namesByReason.get(reason) ?? []), name]);
  };
  const uploads = $uploads.get();
  for (const { problem, fileName } of [...uploads.filter((one) => one.state === "failed"), ...$refused.get()])
    note(words.problem(problem), fileName);
  // Edit can bring a message's files back to a draft that has its own.
  for (const { fileName } of uploads.filter((one) => one.state === "ready").slice(MAX_ATTACHMENTS))
    note(strings.problem_too_many_files, fileName);

  const line = ([reason, names]: [string, string[]]): TemplateResult =>
    html`<p>
      <bdi>${names.slice(0, MOST_NAMES).join(", ")}${names.length > MOST_NAMES ? ", …" : ""}</bdi>
      <span dir="auto">${reason}</span>
    </p>`;
  const close = html`<button
    type="button"
    class="icon-button"
    aria-label=${strings.dismissFileProblems}
    @click=${dismiss}
  >
    ${icon(closeIcon)}
  </button>`;
  return html`<div role="alert">
    ${
      namesByReason.size > 0
        ? html`<div class="problems" part="file-problems">
            ${icon(alertIcon)}
            <div>${[...namesByReason].map(line)}</div>
            ${$refused.get().length > 0 ? close : nothing}
          </div>`
        : nothing
    }
  </div>`;
}
