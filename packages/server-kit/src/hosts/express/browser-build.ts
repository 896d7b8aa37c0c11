import compression from "compression";
import express from "express";
import { SCRIPT_FOLDER, SCRIPT_PATH, scriptHeaders } from "../node/script.js";

/** Serves the script and its chunks, to any origin. */
export function browserBuild(): express.Router {
  return express.Router().get(
    // With a parameter, Express would throw on a path that it cannot decode.
    SCRIPT_PATH,
    compression(),
    express.static(SCRIPT_FOLDER, { setHeaders: (res, path) => res.set(scriptHeaders(path)) }),
  );
}
