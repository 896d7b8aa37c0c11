// A server component, which may use a wrapper as it may any client component.
import { AssistantMarkdown } from "assistant-elements/react";
import { App } from "../../src/App";

export const dynamic = "force-dynamic";

export default function Page() {
  return (
    <div id="app">
      <App />
      <AssistantMarkdown text="From a **server component**" />
    </div>
  );
}
