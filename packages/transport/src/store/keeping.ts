// Keeps the draft and the outbox in step with the browser's storage, for one actor at a time.
import { batch } from "nanostores";
import type { Outbox } from "./outbox.js";
import { isFinal, type Outgoing } from "./outgoing.js";
import type { Shelf } from "./shelf.js";
import { addFiles, appendDraft, type State } from "./state.js";

/** Restores what `shelf` holds, and stores what is written from now on. Returns what stops that. */
export function keepOn(shelf: Shelf, state: State, outbox: Outbox): () => void {
  const { $draft, $draftAttachments } = state;
  const stored = shelf.load();
  let storedDraft = stored.draft;
  let storedFiles = stored.files;
  state.shelf = shelf;

  batch(() => {
    // What was written before the actor was known is newer than anything stored.
    const early = { draft: $draft.get(), files: $draftAttachments.get(), messages: outbox.all };
    state.$outgoing.set([]);
    $draft.set(stored.draft);
    $draftAttachments.set(stored.files);
    for (const outgoing of stored.messages.sort(byTime)) restore(outgoing);
    for (const outgoing of early.messages) outbox.put(outgoing);
    appendDraft(state, early.draft);
    addFiles(state, early.files);
  });

  function restore(outgoing: Outgoing): void {
    if (outgoing.unprepared) {
      // The application's work went with the page, so the person has to submit it again.
      if (!outgoing.inDraft) appendDraft(state, outgoing.message.text);
      addFiles(state, outgoing.message.attachments);
      shelf.save({ ...outgoing, status: { state: "gone" } });
    } else {
      const inDoubt = outgoing.status.state === "sending";
      outbox.put(inDoubt ? { ...outgoing, status: { state: "uncertain" } } : outgoing, "otherTab");
    }
  }

  const stopSaving = $draft.subscribe((text) => {
    if (text !== storedDraft) shelf.saveDraft((storedDraft = text));
  });
  const stopSavingFiles = $draftAttachments.subscribe(() => {
    const files = $draftAttachments.get();
    if (files !== storedFiles) shelf.saveFiles((storedFiles = files));
  });
  const stopListening = shelf.listen({
    draft: (text) => $draft.set((storedDraft = text)),
    files: (files) => $draftAttachments.set((storedFiles = files)),
    message(outgoing) {
      const own = outbox.find(outgoing.message.messageId);
      // Only the tab that has the application's work can see a message through it.
      if (outgoing.unprepared || (!isFinal(outgoing) && own?.status.state === "accepted")) return;
      outbox.put({ ...outgoing, left: outgoing.left || own?.left }, "otherTab");
    },
  });
  return () => {
    state.shelf = null;
    stopSaving();
    stopSavingFiles();
    stopListening();
  };
}

function byTime(a: Outgoing, b: Outgoing): number {
  return Date.parse(a.message.at) - Date.parse(b.message.at);
}
