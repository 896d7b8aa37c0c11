// Tuned as its docs advise: partialRender.
import "deep-chat";

let chat, signals, opened, pushed;

window.bench = {
  load: (turns) =>
    new Promise((rendered) => {
      chat = document.createElement("deep-chat");
      chat.style.cssText = "width: 800px; height: 600px";
      chat.history = turns.flatMap((turn) => [
        { role: "user", text: turn.user },
        { role: "ai", text: turn.assistant },
      ]);
      chat.connect = {
        stream: { partialRender: true },
        handler(_body, given) {
          signals = given;
          signals.onOpen();
          opened?.();
        },
      };
      chat.onComponentRender = () => setTimeout(rendered);
      document.getElementById("app").replaceChildren(chat);
    }),
  begin: () =>
    new Promise((done) => {
      opened = done;
      chat.submitUserMessage({ text: "Go" });
    }),
  push: (text) => void (pushed = signals.onResponse({ text })),
  end: () => pushed.then(signals.onClose), // closing before onResponse settles drops the last chunk
  scroller: () => chat?.shadowRoot.getElementById("messages"),
};
