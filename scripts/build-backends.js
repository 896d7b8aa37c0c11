import { build } from "vite";

/**
 * A Vite plugin that writes `backends.js` beside the script. It is a build of its own, because code that two
 * entries shared would become a chunk, and split the first download.
 */
export function buildBackends() {
  return {
    name: "build-backends",
    async writeBundle({ dir }) {
      await build({
        configFile: false,
        logLevel: "warn",
        publicDir: false,
        build: {
          outDir: dir,
          emptyOutDir: false,
          target: "es2022",
          rolldownOptions: {
            input: `${import.meta.dirname}/../packages/transport/src/backends/index.ts`,
            preserveEntrySignatures: "strict",
            output: { entryFileNames: "backends.js" },
          },
        },
      });
    },
  };
}
