/** Every `part` of `<assistant-models>`, for the element around it to forward. */
export const modelsParts: string[] = [
  "models-button",
  "models-panel",
  "models-search",
  "model",
  "model-selected",
  "model-effort",
  "setting",
  "models-apply",
];
