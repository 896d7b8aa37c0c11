// Tuned as its docs advise: deferred parsing, memoized components, and content-visibility.
import {
  AssistantRuntimeProvider,
  ComposerPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
  useLocalRuntime,
} from "@assistant-ui/react";
import {
  MarkdownTextPrimitive,
  unstable_memoizeMarkdownComponents as memoize,
} from "@assistant-ui/react-markdown";
import { useEffect } from "react";
import { createRoot } from "react-dom/client";
import remarkGfm from "remark-gfm";

let runtime, stream, opened;

const model = {
  async *run() {
    const chunks = new ReadableStream({ start: (controller) => (stream = controller) });
    opened();
    let text = "";
    for await (const chunk of chunks) yield { content: [{ type: "text", text: (text += chunk) }] };
  },
};

const plugins = [remarkGfm];
const tags = ["h2", "p", "ul", "ol", "table", "pre", "code"];
const options = {
  defer: true,
  components: memoize(Object.fromEntries(tags.map((Tag) => [Tag, (props) => <Tag {...props} />]))),
};
// content-visibility is what assistant-ui's own styled Thread sets on its messages.
const style = { contentVisibility: "auto", containIntrinsicSize: "auto 200px" };
const parts = { Text: () => <MarkdownTextPrimitive remarkPlugins={plugins} {...options} /> };

const Message = ({ role }) => (
  <MessagePrimitive.Root style={style}>
    <MessagePrimitive.Parts components={role === "user" ? undefined : parts} />
  </MessagePrimitive.Root>
);
const renderMessage = ({ message }) => <Message role={message.role} />;

function App({ initialMessages, mounted }) {
  runtime = useLocalRuntime(model, { initialMessages });
  useEffect(mounted, []);
  return (
    <AssistantRuntimeProvider runtime={runtime}>
      <ThreadPrimitive.Root>
        <ThreadPrimitive.Viewport id="scroller" style={{ height: 560, overflowY: "auto" }}>
          <ThreadPrimitive.Messages>{renderMessage}</ThreadPrimitive.Messages>
        </ThreadPrimitive.Viewport>
        <ComposerPrimitive.Root>
          <ComposerPrimitive.Input />
          <ComposerPrimitive.Send>Send</ComposerPrimitive.Send>
        </ComposerPrimitive.Root>
      </ThreadPrimitive.Root>
    </AssistantRuntimeProvider>
  );
}

window.bench = {
  load: (turns) =>
    new Promise((mounted) => {
      const messages = turns.flatMap((turn) =>
        ["user", "assistant"].map((role) => ({ role, content: turn[role] })),
      );
      createRoot(document.getElementById("app")).render(<App initialMessages={messages} mounted={mounted} />);
    }),
  begin: () =>
    new Promise((done) => {
      opened = done;
      runtime.thread.append("Go");
    }),
  push: (chunk) => stream.enqueue(chunk),
  end: () => stream.close(),
  scroller: () => document.getElementById("scroller"),
};
