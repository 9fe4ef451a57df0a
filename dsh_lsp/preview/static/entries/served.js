// The page on the preview server: views come in as server-sent events, and clicks go out as posts.

import { Preview } from "../page/preview.js";
import { tabStore } from "../store.js";

const RETRY_MILLISECONDS = 1000;

/** @type {EventSource | undefined} */
let events;

// The address says which payload this tab shows, for a reload and for each new connection.
const putInAddress = (/** @type {number} */ payload) => history.replaceState(null, "", `?payload=${payload}`);

const preview = new Preview({
  store: tabStore,
  reveal(pointer, payload) {
    const post = fetch(`reveal?payload=${payload}`, { method: "POST", body: pointer });
    post.catch(() => preview.setConnection("disconnected"));
  },
  addTest: (values, payload) =>
    fetch(`test?payload=${payload}`, { method: "POST", body: JSON.stringify(values) })
      .then((response) => response.text())
      .catch(() => "No test was added: the preview has stopped."),
  ask(payload) {
    putInAddress(payload);
    listenWhileVisible();
  },
  onShown({ payload, payloads }) {
    if (payloads.length > 1) putInAddress(payload);
  },
});

// Browsers allow a server six connections, so a background tab gives its own up and catches up on return.
function listenWhileVisible() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource(`events${location.search}`);
  events.onerror = () => {
    preview.setConnection("disconnected");
    // The browser's own retries end at the first 404, but this file may be previewed on this port again.
    events?.close();
    setTimeout(listenWhileVisible, RETRY_MILLISECONDS);
  };
  events.onmessage = ({ data }) => {
    preview.receive(data);
    preview.setConnection("live");
  };
}

document.addEventListener("visibilitychange", listenWhileVisible);
listenWhileVisible();
