// The page on the preview server: views come in as server-sent events, and clicks go out as posts.

import { Preview } from "../page/preview.js";

const RETRY_MILLISECONDS = 1000;

const preview = new Preview((pointer) => {
  fetch("reveal", { method: "POST", body: pointer }).catch(() => preview.setConnection("disconnected"));
});

/** @type {EventSource | undefined} */
let events;

// Browsers allow a server six connections, so a background tab gives its own up and catches up on return.
function listenWhileVisible() {
  events?.close();
  if (document.hidden) return;
  events = new EventSource("events");
  events.onerror = () => {
    preview.setConnection("disconnected");
    // The browser's own retries end at the first 404, but a hidden preview may be shown again.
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
