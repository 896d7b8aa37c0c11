// Each transcript is a landmark, so a screen reader needs a name to tell them apart.
for (const section of document.querySelectorAll(".panes section")) {
  section.querySelector("assistant-conversation").strings = {
    transcript: section.querySelector("h2").textContent,
  };
}
