import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [
    vue({ template: { compilerOptions: { isCustomElement: (tag) => tag.startsWith("assistant-") } } }),
  ],
  server: { proxy: { "/assistant": { target: process.env.ASSISTANT ?? "http://127.0.0.1:3000", ws: true } } },
});
