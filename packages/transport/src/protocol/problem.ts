/** An RFC 9457 problem document. Programs match `code`; `detail` names the cause and the mend. */
export interface Problem {
  code: string;
  detail: string;
  /** The HTTP status, where a request was refused. */
  status?: number;
  title?: string;
  /** Seconds until another try can succeed. */
  retryAfter?: number;
}

/** What every operation throws, on the server and in the client alike. */
export class AssistantError extends Error {
  override readonly name = "AssistantError";
  readonly code: string;
  readonly problem: Problem;

  constructor(problem: Problem, options?: ErrorOptions) {
    super(`${problem.code}: ${problem.detail}`, options);
    this.code = problem.code;
    this.problem = problem;
  }
}

/** By name, because two copies of the package can meet in one program. */
export function isAssistantError(error: unknown): error is AssistantError {
  return error instanceof Error && error.name === "AssistantError";
}

export function messageOf(error: unknown): string {
  // Some libraries throw plain objects.
  const { message } = Object(error) as { message?: unknown };
  if (typeof message === "string") return message;
  try {
    return String(error);
  } catch {
    return Object.prototype.toString.call(error);
  }
}
