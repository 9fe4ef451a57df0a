// The page inside a VS Code webview: views come in, and clicks go out, as messages.

import { Preview } from "../page/preview.js";

/** @import { PanelState } from "../view.js" */

const editor = acquireVsCodeApi();
/** @type {PanelState} */
const state = { stored: {}, ...editor.getState?.() };
/** @param {Partial<PanelState>} change */
const remember = (change) => editor.setState?.(Object.assign(state, change));

const preview = new Preview({
  store: {
    get: (key) => state.stored[key],
    set: (key, value) => remember({ stored: { ...state.stored, [key]: value } }),
  },
  reveal: (pointer, payload) => editor.postMessage({ type: "reveal", pointer, ...(payload > 1 && { payload }) }),
  ask: (payload) => editor.postMessage({ type: "pick", payload }),
  onShown: ({ key, payload }) => remember({ uri: key, payload }),
});

window.addEventListener("message", ({ data, origin }) => {
  if (origin === window.origin && data?.type === "view") preview.receive(data.view, { renamed: data.renamed });
});
editor.postMessage({ type: "ready" });
