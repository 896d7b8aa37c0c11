import type { Session, SessionOptions } from "./session.js";

/** Keeps one session with a server, and opens another when that one is lost. */
export class Connection {
  readonly #options: SessionOptions;
  /** With those that are still ending. */
  readonly #sessions = new Set<Session>();
  #current: Session | undefined;
  #closed = false;

  constructor(options: SessionOptions) {
    this.#options = options;
  }

  /** The session that the next request would use, if one is open. */
  get current(): Session | undefined {
    return this.#current?.usable ? this.#current : undefined;
  }

  /** Only a request that the server turned away for its unknown session is sent again: that one never ran. */
  async use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    try {
      return await work(await this.#session());
    } catch (error) {
      if (!(error as { forgotten?: boolean }).forgotten) throw error;
      return work(await this.#session());
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#sessions].map((session) => session.close()));
  }

  async #session(): Promise<Session> {
    const { Session } = await import("./session.js");
    if (this.#closed)
      throw new Error("These MCP tools were closed with their runtime. Call mcpTools() for each runtime.");
    if (this.#current?.usable) return this.#current;
    const session = new Session(this.#options);
    this.#sessions.add(session);
    void session.ended.then(() => this.#sessions.delete(session));
    return (this.#current = session);
  }
}
