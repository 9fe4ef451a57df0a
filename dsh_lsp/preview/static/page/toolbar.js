import { h } from "../dom.js";
import { icon } from "../icons.js";

/** @import { Drawing } from "../dom.js" */
/** @import { Session } from "../session.js" */
/** @import { Finding, View } from "../view.js" */
/** @typedef {"live" | "disconnected" | null} Connection null on a page that has no server */

const TONES = /** @type {const} */ ([
  ["error", "error"],
  ["warning", "warn"],
  ["hint", "info"],
]);

/** @type {(view: View, connection: Connection, session: Session) => Drawing} */
export function drawToolbar(view, connection, session) {
  return h(
    "header",
    { class: "toolbar" },
    h("h1", {}, view.name),
    h("span", { class: "counts" }, drawCounts(view.findings)),
    connection &&
      h("span", { class: `connection ${connection}`, role: "status" }, connection === "live" ? "Live" : "Disconnected"),
    h(
      "button",
      { class: "button quiet", title: "Back to the starting values", onclick: () => session.reset() },
      icon("reset"),
      "Reset",
    ),
    h("button", { class: "button quiet", title: "Switch between light and dark", onclick: switchTheme }, icon("theme")),
  );
}

/** @param {Finding[]} findings */
function drawCounts(findings) {
  // On a narrow screen the findings are below the card, out of sight.
  const onclick = () => document.getElementById("findings")?.scrollIntoView();
  return TONES.map(([severity, tone]) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return (
      count > 0 &&
      h("button", { class: "chip", "data-tone": tone, onclick }, `${count} ${severity}${count > 1 ? "s" : ""}`)
    );
  });
}

function switchTheme() {
  const root = document.documentElement;
  const { colorScheme } = getComputedStyle(root);
  const followsSystem = colorScheme === "light dark";
  const isDark = followsSystem ? matchMedia("(prefers-color-scheme: dark)").matches : colorScheme === "dark";
  root.style.colorScheme = isDark ? "light" : "dark";
}
