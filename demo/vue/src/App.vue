<script setup lang="ts">
import type { Renderers } from "assistant-elements";
import "assistant-elements/vue";
import { h, reactive, ref, render } from "vue";
import Pin from "./Pin.vue";
import Plain from "./Plain.vue";

const views = ["Chat", "Plain", "Pinned"];
const starters = ["Explain streaming", "Name a colour"];
const view = ref("Chat");
const conversationId = ref("notes");
const sent = ref(0);
const pins = reactive(new Set<string>());

const renderers: Renderers = {
  messageActions(message, _turn, { previous, signal }) {
    if (message.role !== "assistant") return undefined;
    const node = (previous as Element | undefined) ?? document.createElement("span");
    if (!previous) signal.addEventListener("abort", () => render(null, node));
    render(h(Pin, { onPin: () => pins.add(message.text) }), node);
    return node;
  },
};
</script>

<template>
  <header>
    <h1>Notebook in Vue</h1>
    <output>Sent: {{ sent }}</output>
    <button v-for="name in views" :key="name" :aria-pressed="name === view" @click="view = name">
      {{ name }}
    </button>
  </header>
  <main v-if="view === 'Chat'" class="chat">
    <assistant-conversation-list
      :conversation-id="conversationId"
      @assistant-conversation-select="conversationId = $event.detail.conversationId"
    />
    <assistant-conversation
      :conversation-id="conversationId"
      :starters="starters"
      :labels="{ assistant: 'Scribe' }"
      :renderers="renderers"
      @assistant-accepted="sent++"
    >
      <h2 slot="header">Pinned answers: {{ pins.size }}</h2>
    </assistant-conversation>
  </main>
  <Plain v-else-if="view === 'Plain'" :key="conversationId" :conversation-id="conversationId" />
  <main v-else class="page">
    <ul>
      <li v-for="text in pins" :key="text">{{ text }}</li>
    </ul>
  </main>
</template>
