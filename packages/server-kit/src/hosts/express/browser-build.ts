import { fileURLToPath } from "node:url";
import compression from "compression";
import express from "express";

const FOLDER = fileURLToPath(new URL("../../../../browser/", import.meta.url));

/** Serves the script and its chunks, to any origin. */
export function browserBuild(): express.Router {
  return express.Router().get(
    // With a parameter, Express would throw on a path that it cannot decode.
    ["/elements.js", /^\/chunks\/[^/]+$/],
    compression(),
    express.static(FOLDER, {
      setHeaders(res, path) {
        res.setHeader("access-control-allow-origin", "*");
        res.setHeader("cross-origin-resource-policy", "cross-origin");
        // A chunk's name holds its hash.
        res.setHeader(
          "cache-control",
          path.endsWith("elements.js") ? "no-cache" : "max-age=31536000, immutable",
        );
      },
    }),
  );
}
