import type { Problem } from "../../../transport/src/protocol/problem.js";

export function jsonResponse(body: unknown, status = 200, headers: Record<string, string> = {}): Response {
  return new Response(JSON.stringify(body), {
    status,
    headers: {
      "content-type": "application/json",
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
      ...headers,
    },
  });
}

export function problemResponse(problem: Problem, headers: Record<string, string> = {}): Response {
  return jsonResponse(problem, problem.status ?? 500, {
    "content-type": "application/problem+json",
    ...(problem.retryAfter !== undefined && { "retry-after": String(problem.retryAfter) }),
    ...(problem.status === 401 && { "www-authenticate": "Bearer" }),
    ...headers,
  });
}
