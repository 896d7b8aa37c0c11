export const launcherParts: string[] = [
  "launcher-button",
  "launcher-badge",
  "launcher-panel",
  "launcher-bar",
  "launcher-heading",
  "launcher-close",
];
