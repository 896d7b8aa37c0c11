document.querySelector("#script-url").textContent = new URL("assistant/elements.js", location.href).href;
