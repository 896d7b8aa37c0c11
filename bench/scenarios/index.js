import { OURS, PLAIN_TEXT, TARGETS } from "../targets.js";
import { mixedReply, SHAPES, uniformReply } from "../text.js";
import { mounts, open, size } from "./history.js";
import { delivery, smoothness, stream } from "./stream.js";

/** Each is streamed at its length and at ten times that. The larger chunks reach a far longer text. */
export const SCALES = [
  { length: 4000, chunkSize: 4 },
  { length: 20_000, chunkSize: 40 },
];

const reply = mixedReply(20_000);

const scaling = Object.keys(SHAPES).flatMap((shape) =>
  SCALES.flatMap(({ length, chunkSize }) =>
    [length, length * 10].map((characters) => [
      `${shape}-${characters}`,
      { targets: [OURS], run: stream(uniformReply(shape, characters), { chunkSize }) },
    ]),
  ),
);

/** A scenario's `run` gets a fresh page, and returns one flat record. */
export const scenarios = {
  size: { targets: TARGETS, run: size(1) },
  "size-with-code": { targets: TARGETS, run: size(4) },
  delivery: { targets: [PLAIN_TEXT], run: delivery(reply) },
  stream: { targets: TARGETS, run: stream(reply) },
  "stream-into-500": { targets: TARGETS, run: stream(reply, { historyLength: 500 }) },
  "open-1000": { targets: TARGETS, run: open(1000) },
  smoothness: { targets: TARGETS, run: smoothness(reply) },
  ...Object.fromEntries(scaling),
  mounts: { targets: [OURS], run: mounts },
};
