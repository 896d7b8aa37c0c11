import { useAssistantConversation } from "assistant-elements/react";
import { useState, type FormEvent } from "react";

/** The same conversation with no element. */
export function Plain({ conversationId }: { conversationId: string }) {
  const [accepted, setAccepted] = useState(0);
  const { conversation, snapshot, draft, canDraft, canSend, deliveries, connection } =
    useAssistantConversation({
      conversationId,
      onAccepted: () => setAccepted(accepted + 1),
    });
  const messages = snapshot?.conversationLog.flatMap((turn) => turn.messages) ?? [];

  function send(event: FormEvent) {
    event.preventDefault();
    void conversation?.sendDraft();
  }

  return (
    <main className="page">
      <h2>Sent from here: {accepted}</h2>
      <ol>
        {messages.map((message) => (
          <li key={message.messageId}>{message.text}</li>
        ))}
        {deliveries.map(({ messageId, text, state }) => (
          <li key={messageId}>
            {text} ({state})
          </li>
        ))}
      </ol>
      {"problem" in connection && <p role="alert">{connection.problem.detail}</p>}
      <form onSubmit={send}>
        <input
          aria-label="Note"
          disabled={!canDraft}
          value={draft}
          onChange={({ target }) => conversation?.$draft.set(target.value)}
        />
        <button disabled={!canSend}>Add</button>
      </form>
    </main>
  );
}
