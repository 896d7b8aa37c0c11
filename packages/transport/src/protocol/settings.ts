// What a person may choose for a conversation.

/** One entry of the server's catalogue. */
export interface ModelOption {
  provider: string;
  model: string;
  label?: string;
  description?: string;
  /** The levels of reasoning effort that it takes. */
  efforts?: string[];
}

export interface Selection {
  provider: string;
  model: string;
  effort?: string;
}

/** A declared field of the configuration, in JSON Schema's words. */
export interface SettingField {
  name: string;
  type: "string" | "number" | "integer" | "boolean";
  title?: string;
  description?: string;
  enum?: (string | number)[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  readOnly?: boolean;
}
