import { nothing, type CSSResult } from "lit";
import type { View as LoadedView } from "../../shared/lazy-view.js";
import type { Announcer } from "../announcer.js";
import type { EntryList } from "../entry-list.js";
import type { Scroller } from "../scroller.js";
import type { AssistantTranscript } from "../transcript.js";
import { Editors } from "./editors.js";
import { styles } from "./styles.js";
import { Versions } from "./versions.js";

/** What editing and switching need of a transcript. */
export interface Surroundings {
  host: AssistantTranscript;
  list: EntryList;
  scroller: Scroller;
  announcer: Announcer;
  /** Draws every entry afresh, now. */
  refresh(): void;
}

/** The part of a transcript that loads at the first edit, or the first message that has several versions. */
export class Reviser implements LoadedView {
  readonly styles: CSSResult[] = [styles];
  readonly editors: Editors;
  readonly versions: Versions;

  constructor(surroundings: Surroundings) {
    this.editors = new Editors(surroundings);
    this.versions = new Versions(surroundings);
  }

  /** All that it draws lies inside entries. */
  render(): typeof nothing {
    return nothing;
  }
}
