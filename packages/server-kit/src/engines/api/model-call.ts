import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3StreamPart,
} from "@ai-sdk/provider";
import type { EngineRequest } from "../contract.js";
import type { Model } from "./options.js";

/** One request to a model, which ends on Stop or on silence even if the model ignores its signal. */
export class ModelCall {
  stalled = false;
  readonly #request: EngineRequest;
  readonly #stallTimeoutMs: number;
  readonly #abort = new AbortController();
  #reader: ReadableStreamDefaultReader<LanguageModelV3StreamPart> | undefined;
  #heardAt: number;
  #stopWatching = (): void => {};

  constructor(request: EngineRequest, stallTimeoutMs: number) {
    this.#request = request;
    this.#stallTimeoutMs = stallTimeoutMs;
    this.#heardAt = request.clock.now();
    request.signal.addEventListener("abort", this.close);
    this.#watch();
  }

  async open(model: Model, options: LanguageModelV3CallOptions): Promise<void> {
    const { signal } = this.#abort;
    const closed = new Promise<null>((resolve) => signal.addEventListener("abort", () => resolve(null)));
    // In what they stream of text and reasoning, the specifications differ only in the finish part.
    const opened = (model as LanguageModelV3).doStream({ ...options, abortSignal: signal });
    this.#reader = (await Promise.race([closed, opened]))?.stream.getReader();
  }

  /** The next part, or undefined once the stream has ended or the call is closed. */
  async read(): Promise<LanguageModelV3StreamPart | undefined> {
    if (this.#abort.signal.aborted) return undefined;
    const result = await this.#reader?.read();
    this.#heardAt = this.#request.clock.now();
    return result?.value;
  }

  readonly close = (): void => {
    this.#stopWatching();
    this.#request.signal.removeEventListener("abort", this.close);
    this.#reader?.cancel().catch(() => {});
    this.#abort.abort();
  };

  /** One timer that looks back, because setting a new one for each token costs more. */
  #watch(): void {
    const { clock } = this.#request;
    const left = this.#heardAt + this.#stallTimeoutMs - clock.now();
    if (left > 0) {
      this.#stopWatching = clock.after(left, () => this.#watch());
    } else {
      this.stalled = true;
      this.close();
    }
  }
}
