<!-- The same conversation with no element. It retains as it is set up, so it is for the browser alone. -->
<script setup lang="ts">
import { retainConversation } from "assistant-elements/transport";
import { computed, onUnmounted, ref } from "vue";
import { useStore } from "./use-store";

const { conversationId } = defineProps<{ conversationId: string }>();
const accepted = ref(0);
const conversation = retainConversation({ conversationId, onAccepted: () => accepted.value++ });
onUnmounted(() => conversation.release());

const snapshot = useStore(conversation.$snapshot);
const deliveries = useStore(conversation.$deliveries);
const connection = useStore(conversation.$connection);
const canDraft = useStore(conversation.$canDraft);
const canSend = useStore(conversation.$canSend);
const text = useStore(conversation.$draft);
const draft = computed({ get: () => text.value, set: (value) => conversation.$draft.set(value) });
const messages = computed(() => snapshot.value?.conversationLog.flatMap((turn) => turn.messages));
</script>

<template>
  <main class="page">
    <h2>Sent from here: {{ accepted }}</h2>
    <ol>
      <li v-for="message in messages" :key="message.messageId">{{ message.text }}</li>
      <li v-for="{ messageId, text, state } in deliveries" :key="messageId">{{ text }} ({{ state }})</li>
    </ol>
    <p v-if="'problem' in connection" role="alert">{{ connection.problem.detail }}</p>
    <form @submit.prevent="conversation.sendDraft()">
      <input v-model="draft" aria-label="Note" :disabled="!canDraft" />
      <button :disabled="!canSend">Add</button>
    </form>
  </main>
</template>
