// The page inside a VS Code webview: views come in, and clicks go out, as messages.

import { Preview } from "../page/preview.js";

const editor = acquireVsCodeApi();
const preview = new Preview((pointer) => editor.postMessage({ type: "reveal", pointer }));

window.addEventListener("message", ({ data, origin }) => {
  if (origin === window.origin && data?.type === "view") preview.receive(data.view);
});
editor.postMessage({ type: "ready" });
