import { fileURLToPath } from "node:url";
import { build } from "vite";

/** Bundles the simulation with the product's source, in which `bug` may first replace some code. */
export async function loadSimulation(bug) {
  let planted = false;
  const plant = {
    name: "plant",
    enforce: "pre",
    transform(code, id) {
      if (!bug || !id.endsWith(bug.file) || !code.includes(bug.replace)) return null;
      planted = true;
      return code.replace(bug.replace, bug.with);
    },
  };
  const entry = fileURLToPath(new URL("simulate.ts", import.meta.url));
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [plant],
    ssr: { noExternal: true },
    build: { ssr: entry, write: false, rolldownOptions: { platform: "neutral", external: [/^node:/] } },
  });
  if (bug && !planted)
    throw new Error(`${bug.file} no longer holds "${bug.replace}". Update the planted bug.`);
  const source = `${output[0].code}\n//# sourceURL=simulation.js`;
  return (await import(`data:text/javascript,${encodeURIComponent(source)}`)).simulate;
}
