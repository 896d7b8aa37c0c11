"use client";
import { AssistantConversation, AssistantConversationList } from "assistant-elements/react";
import { useState } from "react";
import { Pin, Pins } from "./Pin";
import { Plain } from "./Plain";

const views = ["Chat", "Plain", "Pinned"];
const starters = ["Explain streaming", "Name a colour"];

export function App() {
  const [view, setView] = useState("Chat");
  const [conversationId, setConversationId] = useState("notes");
  const [sent, setSent] = useState(0);
  const [pins, setPins] = useState<string[]>([]);

  return (
    <Pins.Provider value={setPins}>
      <header>
        <h1>Notebook in React</h1>
        <output>Sent: {sent}</output>
        {views.map((name) => (
          <button key={name} aria-pressed={name === view} onClick={() => setView(name)}>
            {name}
          </button>
        ))}
      </header>
      {view === "Chat" && (
        <main className="chat">
          <AssistantConversationList
            conversationId={conversationId}
            onAssistantConversationSelect={({ detail }) => setConversationId(detail.conversationId)}
          />
          <AssistantConversation
            conversationId={conversationId}
            starters={starters}
            labels={{ assistant: "Scribe" }}
            renderers={{
              messageActions: (message) => message.role === "assistant" && <Pin text={message.text} />,
            }}
            onAssistantAccepted={() => setSent(sent + 1)}
          >
            <h2 slot="header">Pinned answers: {pins.length}</h2>
          </AssistantConversation>
        </main>
      )}
      {view === "Plain" && <Plain conversationId={conversationId} />}
      {view === "Pinned" && (
        <main className="page">
          <ul>
            {pins.map((text) => (
              <li key={text}>{text}</li>
            ))}
          </ul>
        </main>
      )}
    </Pins.Provider>
  );
}
