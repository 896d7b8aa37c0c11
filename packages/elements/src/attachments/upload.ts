import { html, nothing, type TemplateResult } from "lit";
import type { Attachments, Upload } from "../../../transport/src/store/attachments.js";
import { alertIcon, retryIcon } from "../shared/icons.js";
import type { Words } from "../shared/words.js";
import type { Preview } from "./preview.js";
import type { AttachmentsStrings } from "./strings.js";
import { attachmentTile, tileView, type Tile } from "./tile.js";

export function isUnfinished({ state }: Upload): boolean {
  return state === "queued" || state === "uploading";
}

/** One button in every state, so that the focus stays on it. */
export function uploadView(
  upload: Upload,
  store: Attachments,
  words: Words<AttachmentsStrings>,
  preview: Preview,
): TemplateResult {
  const tile =
    upload.state === "ready"
      ? attachmentTile(upload.attachment, store, words.locale, preview)
      : unreadyTile(upload, store, words.value);
  return html`${tileView(tile)}${isUnfinished(upload) ? progressView(upload) : nothing}`;
}

function unreadyTile(upload: Upload, store: Attachments, strings: AttachmentsStrings): Tile {
  const { key, fileName: name, file } = upload;
  const retry = { name, icon: retryIcon, press: () => store.retry(key) };
  if (upload.state === "cancelled") return { ...retry, note: strings.fileCancelledRetry };
  if (upload.state === "failed") {
    return upload.retryable
      ? { ...retry, note: strings.fileFailedRetry }
      : { name, icon: alertIcon, note: strings.fileFailed };
  }
  const note = upload.state === "queued" ? strings.fileQueued : strings.fileUploading;
  return { name, note, ...(file?.type.startsWith("image/") && { image: { key, read: async () => file } }) };
}

function progressView(upload: Upload): TemplateResult {
  const percent = upload.state === "uploading" ? Math.round(upload.progress * 100) : 0;
  return html`<svg
    class="progress"
    viewBox="0 0 24 24"
    role="progressbar"
    aria-label=${upload.fileName}
    aria-valuenow=${percent}
  >
    <circle cx="12" cy="12" r="9" />
    <circle cx="12" cy="12" r="9" pathLength="100" stroke-dasharray="${Math.max(percent, 4)} 100" />
  </svg>`;
}
