export const launcherParts: string[] = [];
