<!-- A message's button, with state of its own. -->
<script lang="ts">
  const { onpin }: { onpin: () => void } = $props();
  let done = $state(false);

  function pin() {
    onpin();
    done = true;
  }
</script>

<button class="pin" onclick={pin}>{done ? "Kept" : "Pin"}</button>
