import { MAX_TITLE_LENGTH } from "../../../transport/src/protocol/limits.js";
import { inBackground, type Context } from "./environment.js";
import type { LiveConversation } from "./live.js";
import type { Residents } from "./residents.js";

const OPENING_LENGTH = 60;

/** One line of at most `length` characters and an ellipsis, cut between words where it can be. */
export function openingWords(text: string, length: number = OPENING_LENGTH): string {
  const opening = [
    ...text
      .trim()
      .slice(0, length * 4)
      .replace(/\s+/g, " "),
  ];
  if (opening.length <= length) return opening.join("");
  return `${opening
    .slice(0, length)
    .join("")
    .replace(/ \S{0,20}$/, "")}…`;
}

/** Puts the application's title in place of the opening words, unless a person was quicker to rename. */
export function askForTitle(
  { settings, key, head }: LiveConversation,
  residents: Residents,
  context: Context,
  text: string,
): void {
  const conversationId = key.id;
  inBackground(settings.log, conversationId, async () => {
    const given = await settings.title?.({ context, conversationId, text });
    // A character can take two code units.
    const title = openingWords(given ?? "", MAX_TITLE_LENGTH / 2 - 1);
    if (!title) return;
    await residents.use(key, (live) =>
      live.exclusive(async () => {
        if (live.head.title !== head.title || live.head.generation !== head.generation) return;
        await live.commit((draft) => void (draft.head.title = title));
      }),
    );
  });
}
