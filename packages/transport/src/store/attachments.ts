// The files of the next message, from being chosen until they are in `$draftAttachments`.
import { atom, batch, type ReadableAtom, type WritableAtom } from "nanostores";
import { fileProblem } from "../protocol/attachments.js";
import type { Attachment } from "../protocol/conversation.js";
import { MAX_ATTACHMENTS } from "../protocol/limits.js";
import type { Problem } from "../protocol/problem.js";
import { contentsOf } from "./attachments-contents.js";
import { extensionOf } from "./extension.js";
import { whileHeld, type Holders } from "./holders.js";
import { problemOf } from "./outgoing.js";
import type { RetainedConversation } from "./retained.js";
import type { State } from "./state.js";

type UploadState =
  | { state: "queued" | "cancelled" }
  // From 0 to 1.
  | { state: "uploading"; progress: number }
  | { state: "ready"; attachment: Attachment }
  | { state: "failed"; problem: Problem; retryable: boolean };

interface UploadLabel {
  /** Stays the same through every state. */
  key: string;
  fileName: string;
  size: number;
  /** Absent for one that was uploaded before a reload, or in another tab. */
  file?: File;
}

export type Upload = UploadLabel & UploadState;

export interface RefusedFile {
  fileName: string;
  problem: Problem;
}

export interface Attachments {
  /** In the order in which they go. One that is queued, uploading or failed holds Send back. */
  readonly $uploads: ReadableAtom<Upload[]>;
  /** What the latest `add` did not take. */
  readonly $refused: WritableAtom<RefusedFile[]>;
  add(files: Iterable<File>): void;
  cancel(key: string): void;
  retry(key: string): void;
  remove(key: string): void;
  /** The contents of a file of the draft or of a message. Rejects with an `AssistantError`. */
  read(attachment: Attachment): Promise<Blob>;
}

export interface RetainedAttachments extends Attachments {
  /** The last release frees the contents that `read` has kept. Uploads go on, and the draft keeps its files. */
  release(): void;
}

const AT_ONCE = 2;

const tooMany: Problem = {
  code: "too_many_files",
  detail: `A message can hold ${MAX_ATTACHMENTS} files. Send the others in the next one.`,
};
const unavailable: Problem = { code: "files_unavailable", detail: "This assistant takes no files." };
const gone: Problem = {
  code: "attachment_not_found",
  detail: "A file has expired, or is not in this conversation. Attach it again.",
};

/** Takes hold of a conversation's files. All who hold them share the uploads. */
export function retainAttachments(conversation: RetainedConversation): RetainedAttachments {
  const { hold, ...attachments } = attachmentsOf(conversation);
  return { ...attachments, release: hold() };
}

/** For the elements, whose hold on the conversation is their hold on its files. */
export function attachmentsOf(conversation: RetainedConversation): Attachments & Holders {
  return extensionOf(conversation, "attachments", createAttachments);
}

function createAttachments(state: State): Attachments & Holders {
  const { backend, conversationId, $snapshot, $draftAttachments } = state;
  const $uploads = atom<Upload[]>([]);
  const $refused = atom<RefusedFile[]>([]);
  const contents = contentsOf(state);
  const transfers = new Map<string, AbortController>();
  let { era, generation } = state;

  const find = (key: string): Upload | undefined => $uploads.get().find((one) => one.key === key);

  function publish(uploads: Upload[]): void {
    const ready = uploads.flatMap((one) => (one.state === "ready" ? [one.attachment] : []));
    const some = (...states: Upload["state"][]): boolean => uploads.some((one) => states.includes(one.state));
    batch(() => {
      $uploads.set(uploads);
      if (idsOf(ready) !== idsOf($draftAttachments.get())) $draftAttachments.set(ready);
      state.$fileWork.set(some("queued", "uploading") ? "working" : some("failed") ? "failed" : "none");
    });
    const next = $uploads.get().find((one) => one.state === "queued");
    if (next && transfers.size < AT_ONCE) void start(next);
  }

  function change(key: string, to: UploadState): void {
    publish($uploads.get().map((one) => (one.key === key ? { ...labelOf(one), ...to } : one)));
  }

  function stop(key: string): void {
    transfers.get(key)?.abort();
    transfers.delete(key);
  }

  async function start({ key, file }: Upload): Promise<void> {
    const transfer = new AbortController();
    const { signal } = transfer;
    const onProgress = (progress: number): void => {
      if (!signal.aborted) change(key, { state: "uploading", progress });
    };
    transfers.set(key, transfer);
    onProgress(0);
    let outcome: UploadState = { state: "failed", problem: unavailable, retryable: false };
    try {
      const attachment = file && (await backend.upload?.({ conversationId, file }, { signal, onProgress }));
      if (attachment && signal.aborted) return erase(attachment);
      if (attachment) {
        contents.keep(attachment, file);
        outcome = { state: "ready", attachment };
      }
    } catch (error) {
      const problem = problemOf(error);
      const isFilesOwn = problem.status === 415 || /^file_(empty|too_large)$/.test(problem.code);
      outcome = { state: "failed", problem, retryable: !isFilesOwn };
    }
    if (signal.aborted) return;
    stop(key);
    change(key, outcome);
  }

  /** If this fails, the file expires. */
  function erase({ attachmentId }: Attachment): void {
    const held = state.$outgoing.get().flatMap(({ message }) => message.attachments ?? []);
    if (held.some((other) => other.attachmentId === attachmentId)) return;
    backend.removeAttachment?.({ conversationId, attachmentId }).catch(() => {});
  }

  /** Finds a file that has expired, or went with the conversation, before Send does. */
  async function verify(upload: Upload): Promise<void> {
    if (upload.state !== "ready") return;
    const { key, file, attachment } = upload;
    const target = { conversationId, attachmentId: attachment.attachmentId };
    const exists = await backend.checkAttachment?.(target).catch(() => true);
    if (exists === false && find(key) === upload)
      change(key, { state: "failed", problem: gone, retryable: !!file });
  }

  /** Others change the draft too: a send, an Edit, another tab, and a sign-out. */
  function followDraft(): void {
    let before = $uploads.get();
    if (era !== state.era) {
      era = state.era;
      for (const key of [...transfers.keys()]) stop(key);
      contents.clear();
      before = [];
      $refused.set([]);
    }
    const wanted = new Map($draftAttachments.get().map((one) => [one.attachmentId, one]));
    const kept = before.filter((one) => one.state !== "ready" || wanted.delete(one.attachment.attachmentId));
    const adopted = [...wanted.values()].map((attachment): Upload => {
      const { fileName, size } = attachment;
      return { key: state.page.createId(), fileName, size, state: "ready", attachment };
    });
    if (adopted.length === 0 && kept.length === $uploads.get().length) return;
    if (kept.length < before.length) $refused.set([]);
    publish([...kept, ...adopted]);
    // An application that keeps the files is first asked about one when it is sent.
    if ($snapshot.get()?.capabilities.attachments) for (const upload of adopted) void verify(upload);
  }

  function refusalOf(file: File, others: Upload[]): Problem | null {
    const snapshot = $snapshot.get();
    const rules = snapshot?.capabilities.attachments;
    if (snapshot && !rules) return unavailable;
    const full = others.filter((one) => one.state !== "cancelled").length >= MAX_ATTACHMENTS;
    return (rules && fileProblem(rules, file)) ?? (full ? tooMany : null);
  }

  $draftAttachments.subscribe(followDraft);
  $snapshot.listen((snapshot) => {
    if (snapshot?.generation === generation) return;
    generation = snapshot?.generation;
    if (snapshot?.capabilities.attachments) for (const upload of $uploads.get()) void verify(upload);
  });

  return {
    $uploads,
    $refused,
    read: contents.read,
    ...whileHeld(() => [contents.clear]),
    add(files) {
      const uploads = [...$uploads.get()];
      const refused: RefusedFile[] = [];
      for (const file of files) {
        const { name: fileName, size } = file;
        const problem = refusalOf(file, uploads);
        if (problem) refused.push({ fileName, problem });
        else uploads.push({ key: state.page.createId(), fileName, size, file, state: "queued" });
      }
      $refused.set(refused);
      publish(uploads);
    },
    cancel(key) {
      const upload = find(key);
      if (upload?.state !== "queued" && upload?.state !== "uploading") return;
      stop(key);
      change(key, { state: "cancelled" });
    },
    retry(key) {
      const upload = find(key);
      if (!upload?.file || (upload.state !== "failed" && upload.state !== "cancelled")) return;
      const problem = refusalOf(
        upload.file,
        $uploads.get().filter((other) => other !== upload),
      );
      $refused.set(problem ? [{ fileName: upload.fileName, problem }] : []);
      if (!problem) change(key, { state: "queued" });
    },
    remove(key) {
      const upload = find(key);
      stop(key);
      publish($uploads.get().filter((other) => other !== upload));
      if (upload?.state === "ready") erase(upload.attachment);
    },
  };
}

function labelOf({ key, fileName, size, file }: Upload): UploadLabel {
  return { key, fileName, size, file };
}

function idsOf(attachments: Attachment[]): string {
  return JSON.stringify(attachments.map(({ attachmentId }) => attachmentId));
}
