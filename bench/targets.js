// To add a product, give it a folder in pages/ that sets `window.bench` (see probe.js), and list it here.
export const OURS = "assistant-elements";
export const PEERS = ["deep-chat", "assistant-ui", "ai-sdk"];
export const PLAIN_TEXT = "plain-text";
export const TARGETS = [OURS, ...PEERS, PLAIN_TEXT];
