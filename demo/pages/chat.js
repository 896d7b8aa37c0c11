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

document.querySelector("#scheme").addEventListener("change", ({ target }) => {
  document.documentElement.style.colorScheme = target.value;
});
document.querySelector("#language").addEventListener("change", ({ target }) => {
  Object.assign(document.querySelector(".app"), {
    lang: target.value,
    dir: target.value === "ar" ? "rtl" : "ltr",
  });
});
