<!-- A message's button, with state of its own. -->
<script setup lang="ts">
import { ref } from "vue";

const emit = defineEmits<{ pin: [] }>();
const done = ref(false);

function pin() {
  emit("pin");
  done.value = true;
}
</script>

<template>
  <button class="pin" @click="pin">{{ done ? "Kept" : "Pin" }}</button>
</template>
