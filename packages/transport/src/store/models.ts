// A draft of a conversation's model, effort and settings, which `apply` saves.
import { atom, computed, type ReadableAtom } from "nanostores";
import type { Json, JsonObject } from "../protocol/json.js";
import { AssistantError, type Problem } from "../protocol/problem.js";
import type { ModelOption, Selection, SettingField } from "../protocol/settings.js";
import { extensionOf } from "./extension.js";
import { isSameModel, matching, shareCatalogue, type ModelCatalogue } from "./models-catalogue.js";
import { problemOf } from "./outgoing.js";
import type { RetainedConversation } from "./retained.js";
import type { State } from "./state.js";

export interface ModelChooser {
  catalogue: ModelCatalogue;
  /** Null where there are too few models to need a search. */
  search: string | null;
  /** The models that match `search`. */
  matches: ModelOption[];
  /** What answers now. `option` is absent if the catalogue does not hold it. */
  saved: (Selection & { option?: ModelOption }) | null;
  /** What `apply` would save. */
  selection: Selection | null;
  /** The levels of effort that the model in `selection` takes. */
  efforts: string[];
  settings: SettingField[];
  /** The saved values, under the draft's. */
  configuration: JsonObject;
  /** Whether the draft differs from what is saved. */
  changed: boolean;
  saving: { state: "idle" } | { state: "saving" } | { state: "failed"; problem: Problem };
}

export interface RetainedModels {
  readonly $chooser: ReadableAtom<ModelChooser>;
  search(text: string): void;
  /** Keeps the effort, if this model takes it. */
  pick(model: Pick<ModelOption, "provider" | "model">): void;
  /** Undefined leaves it to the server. */
  setEffort(effort: string | undefined): void;
  /** Null restores the default. */
  setSetting(name: string, value: Json): void;
  /** Saves what has changed. On a failure it resolves to false, and the draft stays. */
  apply(): Promise<boolean>;
  /** Drops the draft and the search. */
  reset(): void;
  /** Asks for the catalogue again. */
  reload(): Promise<void>;
  release(): void;
}

interface Draft extends Pick<ModelChooser, "saving" | "configuration"> {
  search: string;
  selection?: Selection;
}

type Stored = Pick<ModelChooser, "selection" | "settings" | "configuration">;

const MOST_WITHOUT_SEARCH = 6;
const UNTOUCHED: Draft = { search: "", configuration: {}, saving: { state: "idle" } };

/** Takes hold of a conversation's choices. The catalogue is shared, and the draft is this holder's own. */
export function retainModels(conversation: RetainedConversation): RetainedModels {
  const { state, $catalogue, reload, hold } = extensionOf(conversation, "models", (state) => ({
    state,
    ...shareCatalogue(state),
  }));
  const { $snapshot } = state;
  const $draft = atom(UNTOUCHED);
  // Piece by piece, because the snapshot changes with every word of an answer.
  const $selection = computed($snapshot, (snapshot) => snapshot?.selection);
  const $settings = computed($snapshot, (snapshot) => snapshot?.capabilities.settings);
  const $configuration = computed($snapshot, (snapshot) => snapshot?.configuration);
  const $chooser = computed(
    [$catalogue, $draft, $selection, $settings, $configuration],
    (catalogue, draft, selection = null, settings = [], configuration = {}) =>
      chooserOf(catalogue, draft, { selection, settings, configuration }),
  );

  const reset = (): void => $draft.set(UNTOUCHED);
  const patch = (change: Partial<Draft>): void => $draft.set({ ...$draft.get(), ...change });

  function select({ provider, model }: Selection, effort: string | undefined): void {
    const option = modelsIn($catalogue.get()).find((one) => isSameModel(one, { provider, model }));
    patch({ selection: { provider, model, ...(effort && option?.efforts?.includes(effort) && { effort }) } });
  }

  async function apply(): Promise<boolean> {
    const { era } = state;
    const draft = $draft.get();
    if (draft.saving.state === "saving") return false;
    const changes = changesOf(draft, $chooser.get().saved, $configuration.get() ?? {});
    const saving = { state: "saving" } as const;
    patch({ saving });
    const problem = await save(state, changes).then(() => null, problemOf);
    const now = $draft.get();
    if (era !== state.era || now.saving !== saving) return !problem;
    const editedSince = now.selection !== draft.selection || now.configuration !== draft.configuration;
    if (problem) patch({ saving: { state: "failed", problem } });
    else if (editedSince) patch({ saving: UNTOUCHED.saving });
    else reset();
    if (problem?.code === "model_not_offered") void reload();
    return !problem;
  }

  const letGo = hold();
  // The next snapshot may be another person's.
  const stop = $snapshot.listen((snapshot) => snapshot ?? reset());
  return {
    $chooser,
    search: (search) => patch({ search }),
    pick: (model) => select(model, $chooser.get().selection?.effort),
    setEffort(effort) {
      const { selection } = $chooser.get();
      if (selection) select(selection, effort);
    },
    setSetting: (name, value) => patch({ configuration: { ...$draft.get().configuration, [name]: value } }),
    apply,
    reset,
    reload,
    release() {
      stop();
      letGo();
    },
  };
}

function modelsIn(catalogue: ModelCatalogue): ModelOption[] {
  return catalogue.state === "ready" ? catalogue.models : [];
}

function chooserOf(catalogue: ModelCatalogue, draft: Draft, stored: Stored): ModelChooser {
  const models = modelsIn(catalogue);
  const optionOf = (wanted: Selection | null): ModelOption | undefined =>
    models.find((one) => isSameModel(one, wanted));
  const [first] = models;
  const saved = stored.selection ?? (first ? { provider: first.provider, model: first.model } : null);
  const selection = draft.selection ?? saved;
  const search = models.length > MOST_WITHOUT_SEARCH ? draft.search : null;
  return {
    catalogue,
    search,
    matches: matching(models, search ?? ""),
    saved: saved && { ...saved, option: optionOf(saved) },
    selection,
    efforts: optionOf(selection)?.efforts ?? [],
    settings: stored.settings,
    configuration: { ...stored.configuration, ...draft.configuration },
    changed: Object.keys(changesOf(draft, saved, stored.configuration)).length > 0,
    saving: draft.saving,
  };
}

interface Changes {
  selection?: Selection;
  configuration?: JsonObject;
}

function changesOf(
  { selection, configuration }: Draft,
  saved: Selection | null,
  values: JsonObject,
): Changes {
  const settings = Object.entries(configuration).filter(([name, value]) => value !== (values[name] ?? null));
  const differs = selection && !(isSameModel(selection, saved) && selection.effort === saved?.effort);
  return {
    ...(differs && { selection }),
    ...(settings.length > 0 && { configuration: Object.fromEntries(settings) }),
  };
}

/** Settings go first: they are the likelier to be refused, and then nothing has changed. */
async function save(state: State, { selection, configuration }: Changes): Promise<void> {
  const { backend, conversationId, generation, era } = state;
  const unsupported = (name: string): never => {
    throw new AssistantError({ code: "unsupported", detail: `This backend has no ${name}.` });
  };
  if (configuration)
    await (backend.configure?.({ conversationId, generation, configuration }) ?? unsupported("configure"));
  if (selection && era === state.era)
    await (backend.select?.({ conversationId, generation, selection }) ?? unsupported("select"));
}
