import { SCALES } from "./scenarios/index.js";
import { OURS, PEERS, TARGETS } from "./targets.js";
import { SHAPES } from "./text.js";

const TIMED = ["stream", "stream-into-500", "open-1000"];

/** Prints medians, then each goal. Returns whether every goal that was measured was met. */
export function report(records) {
  const runsOf = (scenario, target) =>
    records.filter((run) => run.scenario === scenario && run.target === target);
  const figure = (scenario, field, target = OURS) =>
    median(runsOf(scenario, target).map((run) => run[field]));
  const worst = (scenario, field) => {
    const values = runsOf(scenario, OURS).map((run) => run[field]);
    return values.length ? Math.max(...values) : NaN;
  };

  for (const scenario of new Set(records.map((run) => run.scenario))) {
    console.log(`\n${scenario}`);
    for (const target of TARGETS) {
      const runs = runsOf(scenario, target);
      if (runs.length) console.log(`  ${target.padEnd(20)}${summarize(runs)}`);
    }
  }

  const measured = goals(figure, worst).filter(({ value }) => !Number.isNaN(value));
  console.log("\nGoals");
  for (const { name, value, most, least } of measured) {
    const bound = least === undefined ? `at most ${most}` : `at least ${least}`;
    console.log(
      `  ${isMet({ value, most, least }) ? "met   " : "MISSED"}  ${name}: ${+value.toFixed(3)} (${bound})`,
    );
  }
  const faulty = records.filter((run) => run.target === OURS && (run.wrong || run.failed || run.capped));
  for (const { scenario } of faulty) console.log(`  MISSED  ${scenario}: a run was wrong, or did not finish`);
  return measured.every(isMet) && faulty.length === 0;
}

function goals(figure, worst) {
  const cpu = (scenario, target) => figure(scenario, "cpuMs", target);
  // A peer that rendered wrongly still counts: that can only raise the bar.
  const ofBestPeer = (scenario) => {
    const peers = PEERS.map((peer) => cpu(scenario, peer)).filter((value) => !Number.isNaN(value));
    return peers.length ? cpu(scenario) / Math.min(...peers) : NaN;
  };
  const scaling = Object.keys(SHAPES).flatMap((shape) =>
    SCALES.map(({ length }) => ({
      name: `${shape}, CPU for ${length * 10} characters over ${length}`,
      value: cpu(`${shape}-${length * 10}`) / cpu(`${shape}-${length}`),
      most: 12,
    })),
  );
  return [
    { name: "stream, CPU over the best peer's", value: ofBestPeer("stream"), most: 0.5 },
    { name: "stream-into-500, CPU over the best peer's", value: ofBestPeer("stream-into-500"), most: 0.3 },
    { name: "stream-into-500, CPU over stream", value: cpu("stream-into-500") / cpu("stream"), most: 1.2 },
    { name: "open-1000, CPU over the best peer's", value: ofBestPeer("open-1000"), most: 0.1 },
    ...TIMED.map((name) => ({
      name: `${name}, longest task over 50 ms in any run`,
      value: worst(name, "longestMs"),
      most: 50,
    })),
    ...scaling,
    { name: "advances a second", value: figure("smoothness", "advancesPerSecond"), least: 30 },
    { name: "gzipped bytes", value: figure("size", "gzipBytes"), most: 75_000 },
    ...["elementsLeft", "subscriptionsLeft", "nodesLeft", "listenersLeft"].map((field) => ({
      name: `mounts, ${field}`,
      value: figure("mounts", field),
      most: 0,
    })),
  ];
}

function isMet({ value, most = Infinity, least = -Infinity }) {
  return value <= most && value >= least;
}

function summarize(runs) {
  const fields = new Set(runs.flatMap(({ scenario, target, ...result }) => Object.keys(result)));
  const cells = [...fields].map((field) => {
    const values = runs.map((run) => run[field]).filter((value) => value !== undefined);
    if (typeof values[0] !== "number")
      return `${field}=${values[0]} (${values.length} of ${runs.length} runs)`;
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return `${field}=${median(values)}${least === most ? "" : ` [${least} to ${most}]`}`;
  });
  return cells.join("  ");
}

/** NaN if nothing was measured. */
function median(values) {
  const sorted = values.filter((value) => value !== undefined).sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
