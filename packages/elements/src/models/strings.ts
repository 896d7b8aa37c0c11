export type ModelsStrings = Record<never, string>;
