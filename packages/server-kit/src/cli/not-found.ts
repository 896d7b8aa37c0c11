import type { RequestHandler } from "express";
import { refusal } from "../runtime/refusal.js";

/** Any origin may read it: a page whose `endpoint` lacks the mount path would else see only a network error. */
export const notFound: RequestHandler = (_, response) => {
  const { problem } = refusal("not_found", "Nothing is at this address. The endpoint ends in /assistant.");
  response.status(404).set("access-control-allow-origin", "*").type("application/problem+json").json(problem);
};
