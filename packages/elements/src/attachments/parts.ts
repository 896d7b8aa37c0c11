/** Those of `<assistant-message-files>`, which the tray has too. */
export const messageFilesParts: string[] = ["files", "file", "file-name", "file-preview"];

export const attachmentsParts: string[] = [...messageFilesParts, "file-attach", "file-problems", "drop-zone"];
