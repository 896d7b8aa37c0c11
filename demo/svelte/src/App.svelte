<script lang="ts">
  import type { Renderers } from "assistant-elements";
  import "assistant-elements/svelte";
  import { mount, unmount } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import Pin from "./Pin.svelte";
  import Plain from "./Plain.svelte";

  const views = ["Chat", "Plain", "Pinned"];
  const starters = ["Explain streaming", "Name a colour"];
  const pins = new SvelteSet<string>();
  let view = $state("Chat");
  let conversationId = $state("notes");
  let sent = $state(0);

  const renderers: Renderers = {
    messageActions(message, _turn, { previous, signal }) {
      if (previous || message.role !== "assistant") return previous;
      const target = document.createElement("span");
      const pin = mount(Pin, { target, props: { onpin: () => pins.add(message.text) } });
      signal.addEventListener("abort", () => unmount(pin));
      return target;
    },
  };
</script>

<header>
  <h1>Notebook in Svelte</h1>
  <output>Sent: {sent}</output>
  {#each views as name (name)}
    <button aria-pressed={name === view} onclick={() => (view = name)}>{name}</button>
  {/each}
</header>
{#if view === "Chat"}
  <main class="chat">
    <assistant-conversation-list
      conversation-id={conversationId}
      onassistant-conversation-select={({ detail }) => (conversationId = detail.conversationId)}
    ></assistant-conversation-list>
    <assistant-conversation
      conversation-id={conversationId}
      {starters}
      labels={{ assistant: "Scribe" }}
      {renderers}
      onassistant-accepted={() => sent++}
    >
      <h2 slot="header">Pinned answers: {pins.size}</h2>
    </assistant-conversation>
  </main>
{:else if view === "Plain"}
  {#key conversationId}
    <Plain {conversationId} />
  {/key}
{:else}
  <main class="page">
    <ul>
      {#each pins as text (text)}
        <li>{text}</li>
      {/each}
    </ul>
  </main>
{/if}
