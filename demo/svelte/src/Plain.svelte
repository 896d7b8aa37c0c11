<!-- The same conversation with no element. It retains as it is set up, so it is for the browser alone. -->
<script lang="ts">
  import { retainConversation } from "assistant-elements/transport";
  import { onDestroy } from "svelte";

  const { conversationId }: { conversationId: string } = $props();
  let accepted = $state(0);
  // svelte-ignore state_referenced_locally (the parent makes a new one for each id)
  const conversation = retainConversation({ conversationId, onAccepted: () => accepted++ });
  onDestroy(() => conversation.release());

  // They are Svelte stores as they stand, but Svelte adds the $ itself.
  const { $snapshot: snapshot, $deliveries: deliveries, $connection: connection } = conversation;
  const { $draft: draft, $canDraft: canDraft, $canSend: canSend } = conversation;
  const messages = $derived($snapshot?.conversationLog.flatMap((turn) => turn.messages) ?? []);

  function send(event: SubmitEvent) {
    event.preventDefault();
    conversation.sendDraft();
  }
</script>

<main class="page">
  <h2>Sent from here: {accepted}</h2>
  <ol>
    {#each messages as message (message.messageId)}
      <li>{message.text}</li>
    {/each}
    {#each $deliveries as { messageId, text, state } (messageId)}
      <li>{text} ({state})</li>
    {/each}
  </ol>
  {#if "problem" in $connection}
    <p role="alert">{$connection.problem.detail}</p>
  {/if}
  <form onsubmit={send}>
    <input aria-label="Note" disabled={!$canDraft} bind:value={$draft} />
    <button disabled={!$canSend}>Add</button>
  </form>
</main>
