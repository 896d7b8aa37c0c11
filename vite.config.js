import { defineConfig } from "vite";

/** Builds the script that pages load with one tag. */
export default defineConfig({
  // Chunks are found beside the script, wherever the server is mounted.
  base: "./",
  logLevel: "warn",
  publicDir: false,
  // markdown-it's table of entities loads only when a text needs it.
  resolve: {
    alias: [
      {
        find: /^entities$/,
        replacement: `${import.meta.dirname}/packages/elements/src/markdown/syntax/entities.ts`,
      },
    ],
  },
  build: {
    outDir: "dist/browser",
    target: "es2022",
    modulePreload: false,
    rolldownOptions: {
      input: "packages/elements/src/script.ts",
      preserveEntrySignatures: "allow-extension",
      output: { entryFileNames: "elements.js", chunkFileNames: "chunks/[name]-[hash].js" },
    },
  },
});
