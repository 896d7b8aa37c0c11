// What the React demo does not show: defaults, a change of actor, and a tool's renderer.
import { taskBackend } from "assistant-elements/backends";
import { AssistantConversation, useAssistantConversation } from "assistant-elements/react";
import { configureAssistantConversations } from "assistant-elements/transport";
import { lazy, startTransition, StrictMode, Suspense, useLayoutEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";

/** Each render of the hook, as "actor: first message". */
window.renders = [];

function Probe() {
  const [actor, setActor] = useState("ada");
  const root = useRef(null);
  useLayoutEffect(() => {
    const request = (url, init) =>
      fetch(url, { ...init, headers: { ...init.headers, "x-csrf-token": actor } });
    return configureAssistantConversations(root.current, { actorKey: actor, request }).release;
  }, [actor]);

  return (
    <div ref={root}>
      <button onClick={() => setActor("bob")}>Switch</button>
      <Reader label="Inherited" options={{ root }} />
      <AssistantConversation
        renderers={{ tool: { weather: (call) => <Card call={call} actor={actor} /> } }}
      />
    </div>
  );
}

function Alone() {
  const [actorKey, setActorKey] = useState("ada");
  return (
    <>
      <button onClick={() => setActorKey("bob")}>Switch</button>
      <Reader label="Own" options={{ actorKey, request: (url, init) => fetch(url, init) }} />
    </>
  );
}

/** While it is suspended, React has run its layout effect's cleanup. */
function Suspending() {
  const [Late, setLate] = useState();
  useLayoutEffect(() => configureAssistantConversations(document, { actorKey: "ada" }).release, []);
  const load = () => new Promise((resolve) => (window.resume = () => resolve({ default: () => "Resumed" })));
  return (
    <>
      <button onClick={() => setLate(lazy(load))}>Suspend</button>
      <Reader label="Hidden" options={{}} />
      {Late && <Late />}
    </>
  );
}

function Restless() {
  useAssistantConversation({ backend: taskBackend({ run: () => "" }) });
}

function Reader({ label, options }) {
  const { conversation, snapshot, draft, canDraft } = useAssistantConversation(options);
  const first = snapshot?.conversationLog[0]?.messages[0].text ?? "";
  window.renders.push(`${options.actorKey}: ${first}`);
  return (
    <p>
      <output>{first}</output>
      <input
        aria-label={label}
        disabled={!canDraft}
        value={draft}
        onChange={({ target }) => conversation.$draft.set(target.value)}
      />
    </p>
  );
}

function Card({ call, actor }) {
  const [clicks, setClicks] = useState(0);
  return <button onClick={() => setClicks(clicks + 1)}>{`${actor}, ${call.status}, ${clicks}`}</button>;
}

const app = createRoot(document.getElementById("app"));
const View = { "#alone": Alone, "#suspending": Suspending, "#restless": Restless }[location.hash] ?? Probe;
app.render(
  <StrictMode>
    <Suspense fallback="Suspended">
      <View />
    </Suspense>
  </StrictMode>,
);
// As a router leaves a page.
window.leave = () => startTransition(() => app.render(null));
