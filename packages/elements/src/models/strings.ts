/** Every word of `<assistant-models>`. */
export interface ModelsStrings {
  model: string;
  /** The accessible name of the button. `{name}` stands for the model, with its effort. */
  modelNamed: string;
  modelsAndSettings: string;
  modelsSearch: string;
  modelsLoading: string;
  modelsNone: string;
  modelsFailed: string;
  /** `{name}` stands for the model that was chosen. */
  modelWithdrawn: string;
  tryAgain: string;
  effort: string;
  effortDefault: string;
  /** A level that has no `effort_` string is shown as the server names it. */
  effort_minimal: string;
  effort_low: string;
  effort_medium: string;
  effort_high: string;
  settings: string;
  settingOn: string;
  settingOff: string;
  settingUnset: string;
  modelsApply: string;
  modelsSaving: string;
  modelsCancel: string;
  modelsClose: string;
}

export const modelsStrings: Readonly<ModelsStrings> = {
  model: "Model",
  modelNamed: "Model: {name}",
  modelsAndSettings: "Model and settings",
  modelsSearch: "Search models",
  modelsLoading: "Loading the models…",
  modelsNone: "No model found.",
  modelsFailed: "The models could not be loaded.",
  modelWithdrawn: "{name} is no longer offered. Choose another model.",
  tryAgain: "Try again",
  effort: "Effort",
  effortDefault: "Default",
  effort_minimal: "Minimal",
  effort_low: "Low",
  effort_medium: "Medium",
  effort_high: "High",
  settings: "Settings",
  settingOn: "On",
  settingOff: "Off",
  settingUnset: "Not set",
  modelsApply: "Apply",
  modelsSaving: "Saving…",
  modelsCancel: "Cancel",
  modelsClose: "Close",
};
