export type ListStrings = Record<never, string>;
