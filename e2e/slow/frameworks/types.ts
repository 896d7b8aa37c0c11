import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../test/programs.js";

// Types that fell back to `any` would pass the demos too. Each line that says "wrong" must fail, and no other.
export const mistakes = {
  react: {
    file: "Mistakes.tsx",
    code: `import { AssistantConversation, AssistantLauncher, useAssistantConversation } from "assistant-elements/react";
      export const all = [
        <AssistantLauncher open onAssistantToggle={({ detail }) => detail.open} ref={(one) => one?.focus()} />,
        <AssistantConversation compact="wrong" />,
        <AssistantConversation submitOn="wrong" />,
        <AssistantConversation wrong />,
        <AssistantConversation onAssistantAccepted={({ detail }) => detail.wrong} />,
        <AssistantConversation renderers={{ tool: { weather: (call) => <b>{call.wrong}</b> } }} />,
        useAssistantConversation().snapshot?.wrong,
      ];`,
  },
  vue: {
    file: "Mistakes.vue",
    code: `<script setup lang="ts">import "assistant-elements/vue";</script>
      <template>
        <assistant-launcher id="chat" class="a" open submit-on="enter" @assistant-toggle="void $event.detail.open" />
        <assistant-conversation :compact="'wrong'" />
        <assistant-conversation submit-on="wrong" />
        <assistant-conversation wrong />
        <assistant-conversation @assistant-accepted="void $event.detail.wrong" />
        <assistant-wrong />
      </template>`,
  },
  svelte: {
    file: "Mistakes.svelte",
    code: `<script lang="ts">import "assistant-elements/svelte";</script>
      <assistant-launcher id="chat" open submit-on="enter" onassistant-toggle={({ detail }) => detail.open}></assistant-launcher>
      <assistant-conversation compact="wrong"></assistant-conversation>
      <assistant-conversation submit-on="wrong"></assistant-conversation>
      <assistant-conversation wrong></assistant-conversation>
      <assistant-conversation onassistant-accepted={({ detail }) => detail.wrong}></assistant-conversation>`,
  },
};

export function wrongLines({ file, code }: { file: string; code: string }): string[] {
  return code.split("\n").flatMap((line, index) => (line.includes("wrong") ? [`${file}:${index + 1}`] : []));
}

/** From the output of tsc, vue-tsc or svelte-check. */
export function reportedLines(output: string): string[] {
  return [
    ...new Set(
      [...output.matchAll(/(\w+\.\w+)(?:\(|:|" )(\d+)[,:]\d+/g)].map(([, file, line]) => `${file}:${line}`),
    ),
  ];
}

/** The typed examples of a framework's page, and of the page on defaults. */
export function documented(framework: string): { file: string; code: string }[] {
  const text = [framework, "defaults"]
    .map((page) => readFileSync(join(root, `docs/${page}.md`), "utf8"))
    .join("");
  const fences = [...text.matchAll(/^```(tsx?|vue|svelte)\n([^]*?)^```$/gm)];
  return fences.map(([, extension, code = ""], index) => ({ file: `Example${index}.${extension}`, code }));
}
