// The thumbnail or play button of a board's row. Both stay usable after a pick.

import { h } from "../../../client/dom.js";
import { icon } from "../../../client/icons.js";
import { words } from "./words.js";

/** @import { Drawing } from "../../../client/dom.js" */
/** @import { BoardOption } from "./programs.js" */
/** @import { Session } from "../session.js" */
/** @typedef {{ url: string, label: string, id: string, onerror: () => void }} Media */

/**
 * @param {BoardOption} option
 * @param {{ label: string, index: number, localFiles: Record<string, string> }} row
 * @param {Session} session
 */
export function drawMedia({ kind, src }, { label, index, localFiles }, session) {
  const url = /^https?:\/\//i.test(src) ? src : localFiles[src];
  const failure = `failed ${kind} ${url}`;
  if (url === undefined || session.shown(failure)) {
    const reason = `${words.unavailable}: ${src}`;
    return h("div", { class: "media unavailable", role: "img", "aria-label": reason, title: reason }, icon("missing"));
  }
  const media = { url, label, id: `media/${index}`, onerror: () => session.show(failure, true) };
  return kind === "image" ? thumbnail(media) : player(media, session);
}

/** @type {(media: Media) => Drawing} */
function thumbnail({ url, label, id, onerror }) {
  const dialog = () => /** @type {HTMLDialogElement} */ (document.getElementById(id));
  return h(
    "div",
    { key: url, class: "media" },
    h(
      "button",
      { "aria-label": `${words.enlarge}: ${label}`, onclick: () => dialog().showModal() },
      h("img", { src: url, alt: "", onerror }),
    ),
    h(
      "dialog",
      { id, "aria-label": label, onclick: () => dialog().close() },
      h("img", { src: url, alt: label }),
      h("button", { class: "button" }, words.close),
    ),
  );
}

/** @type {(media: Media, session: Session) => Drawing} */
function player({ url, label, id, onerror }, session) {
  const audio = () => /** @type {HTMLAudioElement | null} */ (document.getElementById(id));
  // The element knows best whether it is playing; its events only ask for a redraw.
  const playing = audio()?.getAttribute("src") === url && audio()?.paused === false;
  const redraw = () => session.redraw();
  const onclick = () => {
    for (const other of document.querySelectorAll("audio")) other.pause();
    // A sound that cannot be played also raises `error`, which is where it is reported.
    if (!playing) audio()?.play().catch(redraw);
  };
  const face = playing ? "pause" : "play";
  return h(
    "div",
    { key: url, class: "media sound" },
    h("button", { "aria-label": `${words[face]}: ${label}`, onclick }, icon(face)),
    h("audio", { id, src: url, preload: "none", onplay: redraw, onpause: redraw, onerror }),
  );
}
