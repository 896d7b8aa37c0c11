import type { SharedV3ProviderMetadata } from "@ai-sdk/provider";
import type { SignedReasoning } from "./memo.js";

// Ids of items that the provider stores are not kept: they expire, and a request that names one then fails.
const SIGNATURE_FIELDS = ["signature", "redactedData", "reasoningEncryptedContent", "thoughtSignature"];

/** Collects the blocks of reasoning that the provider vouches for. */
export class ReasoningBlocks {
  readonly #blocks = new Map<string, SignedReasoning>();

  add(id: string, text: string, metadata: SharedV3ProviderMetadata | undefined): void {
    let block = this.#blocks.get(id);
    if (!block) this.#blocks.set(id, (block = { text: "", signatures: {} }));
    block.text += text;
    if (!metadata) return;
    for (const [provider, fields] of Object.entries(metadata)) {
      for (const name of SIGNATURE_FIELDS) {
        const value = fields[name];
        if (value && typeof value === "string") (block.signatures[provider] ??= {})[name] = value;
      }
    }
  }

  get signed(): SignedReasoning[] {
    const signed = [...this.#blocks.values()].filter(({ signatures }) => Object.keys(signatures).length > 0);
    // OpenAI repeats one signature on each part of a summary.
    return [...new Map(signed.map((block) => [JSON.stringify(block.signatures), block])).values()];
  }
}
