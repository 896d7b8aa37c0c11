// Tuned as its docs advise: a 50 ms throttle, and memoized messages.
// Neither useChat nor Streamdown scrolls, so use-stick-to-bottom does.
import { useChat } from "@ai-sdk/react";
import { memo, useEffect } from "react";
import { createRoot } from "react-dom/client";
import { Streamdown } from "streamdown";
import { useStickToBottom } from "use-stick-to-bottom";
import "./style.css";

let chat, stream, opened;

const transport = {
  async sendMessages() {
    const chunks = new ReadableStream({ start: (controller) => (stream = controller) });
    stream.enqueue({ type: "start" });
    stream.enqueue({ type: "text-start", id: "t" });
    opened();
    return chunks;
  },
};

const PlainMessage = ({ message, live }) => (
  <div>
    {message.parts.map((part, i) =>
      message.role === "user" ? (
        <p key={i}>{part.text}</p>
      ) : (
        <Streamdown key={i} isAnimating={live}>
          {part.text}
        </Streamdown>
      ),
    )}
  </div>
);
const Message = memo(PlainMessage);

function App({ initial, mounted }) {
  chat = useChat({
    transport,
    messages: initial,
    experimental_throttle: 50,
    onError: (error) => reportError(error),
  });
  const { messages, status } = chat;
  const { scrollRef, contentRef } = useStickToBottom({ initial: "instant", resize: "instant" });
  useEffect(mounted, []);
  return (
    <div id="scroller" ref={scrollRef} style={{ height: 560, overflowY: "auto" }}>
      <div ref={contentRef}>
        {messages.map((message, i) => (
          <Message
            key={message.id}
            message={message}
            live={status === "streaming" && i === messages.length - 1}
          />
        ))}
      </div>
    </div>
  );
}

window.bench = {
  load: (turns) =>
    new Promise((mounted) => {
      const messages = turns.flatMap((turn, i) =>
        ["user", "assistant"].map((role) => ({
          id: role + i,
          role,
          parts: [{ type: "text", text: turn[role] }],
        })),
      );
      createRoot(document.getElementById("app")).render(<App initial={messages} mounted={mounted} />);
    }),
  begin: () =>
    new Promise((done) => {
      opened = done;
      chat.sendMessage({ text: "Go" });
    }),
  push: (delta) => stream.enqueue({ type: "text-delta", id: "t", delta }),
  end() {
    stream.enqueue({ type: "text-end", id: "t" });
    stream.enqueue({ type: "finish" });
    stream.close();
  },
  scroller: () => document.getElementById("scroller"),
};
