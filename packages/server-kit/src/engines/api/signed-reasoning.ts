import type { SharedV3ProviderMetadata } from "@ai-sdk/provider";
import type { Signatures, SignedReasoning } from "./memo.js";

// Ids of items that the provider stores are not kept: they expire, and a request that names one then fails.
const SIGNATURE_FIELDS = ["signature", "redactedData", "reasoningEncryptedContent", "thoughtSignature"];

function addSignatures(signatures: Signatures, metadata: SharedV3ProviderMetadata): void {
  for (const [provider, fields] of Object.entries(metadata)) {
    for (const name of SIGNATURE_FIELDS) {
      const value = fields[name];
      if (value && typeof value === "string") (signatures[provider] ??= {})[name] = value;
    }
  }
}

export function signaturesOfCall(metadata: SharedV3ProviderMetadata = {}): Signatures | undefined {
  const signatures: Signatures = {};
  addSignatures(signatures, metadata);
  const [first] = Object.values(signatures);
  // The OpenAI-compatible client reports Gemini's under its own name, and looks for it under Google's.
  return first && { ...(first.thoughtSignature && { google: first }), ...signatures };
}

/** Collects the blocks of reasoning that the provider may want back. */
export class ReasoningBlocks {
  readonly #blocks = new Map<string, SignedReasoning>();

  add(id: string, text: string, metadata: SharedV3ProviderMetadata | undefined): void {
    let block = this.#blocks.get(id);
    if (!block) this.#blocks.set(id, (block = { text: "", signatures: {} }));
    block.text += text;
    if (metadata) addSignatures(block.signatures, metadata);
  }

  get all(): SignedReasoning[] {
    return [...this.#blocks.values()];
  }

  get signed(): SignedReasoning[] {
    const signed = [...this.#blocks.values()].filter(({ signatures }) => Object.keys(signatures).length > 0);
    // OpenAI repeats one signature on each part of a summary.
    return [...new Map(signed.map((block) => [JSON.stringify(block.signatures), block])).values()];
  }
}
