import { Router } from "express";

// Addresses are relative, so that the page also works under a proxy's path.
const page = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content" />
    <meta name="color-scheme" content="light dark" />
    <title>Assistant</title>
    <link rel="icon" href="icon.svg" />
    <link rel="stylesheet" href="page.css" />
    <script type="module" src="assistant/elements.js"></script>
  </head>
  <body>
    <main>
      <h1>Assistant</h1>
      <assistant-conversation></assistant-conversation>
      <noscript>This page needs JavaScript.</noscript>
    </main>
  </body>
</html>
`;

const styles = `body { margin: 0; font-family: system-ui, sans-serif; }
main { display: flex; flex-direction: column; height: 100dvh; }
h1 { margin: 0; padding: 14px 20px; font-size: 1rem; font-weight: 600; }
assistant-conversation { flex: 1; height: auto; min-height: 0; max-height: none; border: 0; border-radius: 0; }
`;

const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path fill="#2b59d9" d="M10 3h12a8 8 0 0 1 8 8v6a8 8 0 0 1-8 8H11l-9 5V11a8 8 0 0 1 8-8z"/></svg>`;

const policy = [
  "default-src 'self'",
  // An answer's images load only when the person asks for them.
  "img-src 'self' https: data:",
  "base-uri 'none'",
  "frame-ancestors 'self'",
  "require-trusted-types-for 'script'",
].join("; ");

export function chatPage(): Router {
  return Router()
    .get("/", (_, response) => response.set("content-security-policy", policy).type("html").send(page))
    .get("/page.css", (_, response) => response.type("css").send(styles))
    .get("/icon.svg", (_, response) => response.type("svg").send(icon));
}
