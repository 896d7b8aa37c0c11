export type LauncherStrings = Record<never, string>;
