// The page inside a VS Code webview: views come in, and clicks go out, as messages.

import { Preview } from "../page/preview.js";

/** @import { PanelState } from "../update.js" */

const editor = acquireVsCodeApi();
/** @type {PanelState} */
const state = { stored: {}, ...editor.getState?.() };
/** @type {(holder: object, change: object) => void} */
function remember(holder, change) {
  Object.assign(holder, change);
  editor.setState?.(state);
}

const preview = new Preview({
  store: {
    get: (key) => state.stored[key],
    set: (key, value) => remember(state.stored, { [key]: value }),
  },
  reveal: (pointer, payload) => editor.postMessage({ type: "reveal", pointer, ...(payload > 1 && { payload }) }),
  addTest: (values, payload) => void editor.postMessage({ type: "test", values, payload }),
  ask: (payload) => editor.postMessage({ type: "pick", payload }),
  onShown: ({ key, payload }) => remember(state, { uri: key, payload }),
});

window.addEventListener("message", ({ data, origin }) => {
  if (origin === window.origin && data?.type === "view") preview.receive(data.view, { renamed: data.renamed });
});
editor.postMessage({ type: "ready" });
