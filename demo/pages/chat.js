const chat = document.querySelector("#chat");
const sidebar = document.querySelector("#chats");

chat.starters = [
  { label: "Take the tour", prompt: "What can I try here?" },
  { label: "Plan a trip", prompt: "Help me plan a trip" },
  { label: "Show me code", prompt: "Show me the code to embed this" },
  { label: "Some math", prompt: "What is the formula for compound interest?" },
];

// The address names the conversation, so that a reload, a second tab and Back all work.
const followAddress = () => (chat.conversationId = location.hash.slice(1) || "default");
followAddress();
addEventListener("hashchange", followAddress);
sidebar.addEventListener("assistant-conversation-select", ({ detail }) => {
  location.hash = detail.conversationId;
  sidebar.togglePopover(false);
});

/** Applies a select's choice, now and after a reload, which the demo's answers invite. */
function prefer(id, apply) {
  const select = document.getElementById(id);
  select.value = sessionStorage.getItem(id) ?? select.value;
  apply(select.value);
  select.addEventListener("change", () => {
    apply(select.value);
    sessionStorage.setItem(id, select.value);
  });
}

prefer("scheme", (scheme) => (document.documentElement.style.colorScheme = scheme));
prefer("language", (lang) =>
  Object.assign(document.querySelector(".app"), { lang, dir: lang === "ar" ? "rtl" : "ltr" }),
);
