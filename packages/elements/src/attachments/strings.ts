export type AttachmentsStrings = Record<never, string>;
