import { h, withText } from "../../../client/dom.js";
import { icon } from "../../../client/icons.js";

/** @import { Drawing } from "../../../client/dom.js" */
/** @import { PayloadSummary, Severity, View } from "../update.js" */
/**
 * @typedef {"live" | "disconnected" | null} Connection null on a page that has no server
 * @typedef {{ pick(payload: number): void, reset(): void, switchTheme(): void }} Actions
 */

/** @type {[Severity, tone: string][]} */
const TONES = [
  ["error", "error"],
  ["warning", "warn"],
  ["hint", "info"],
];

/** @type {(view: View, connection: Connection, actions: Actions) => Drawing} */
export function drawToolbar(view, connection, actions) {
  return h(
    "header",
    { class: "toolbar" },
    h("h1", {}, view.name),
    h("span", { class: "counts" }, drawCounts(view.payloads)),
    connection &&
      h("span", { class: `connection ${connection}`, role: "status" }, connection === "live" ? "Live" : "Disconnected"),
    h(
      "button",
      { class: "button quiet", title: "Back to the starting values", onclick: actions.reset },
      icon("reset"),
      "Reset",
    ),
    h(
      "button",
      { class: "button quiet", title: "Switch between light and dark", onclick: actions.switchTheme },
      icon("theme"),
    ),
  );
}

/** @type {(view: View, pick: Actions["pick"]) => Drawing} */
export function drawPicker({ payload, payloads }, pick) {
  const options = payloads.map(({ title, line, counts }, index) => {
    const problems = TONES.flatMap(([severity]) => (counts[severity] ? [counted(counts[severity], severity)] : []));
    const parts = [`${index + 1}. ${title || "Untitled"}`, `line ${line}`, ...problems];
    return h("option", { value: String(index + 1) }, parts.join(" · "));
  });
  /** @type {(to: number, name: string, face: Drawing) => Drawing} */
  const step = (to, name, face) => {
    const disabled = to < 1 || to > payloads.length;
    return h("button", { class: "button quiet", "aria-label": name, disabled, onclick: () => pick(to) }, face);
  };
  const onchange = withText((number) => pick(Number(number)));
  return h(
    "nav",
    { class: "picker" },
    h("select", { id: "payload", "aria-label": "Payload", value: String(payload), onchange }, options),
    step(payload - 1, "Previous payload", icon("back")),
    h("span", { class: "muted" }, `${payload} / ${payloads.length}`),
    step(payload + 1, "Next payload", icon("forward")),
  );
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {PayloadSummary[]} payloads */
function drawCounts(payloads) {
  // On a narrow screen the findings are below the card, out of sight.
  const onclick = () => document.getElementById("findings")?.scrollIntoView();
  return TONES.map(([severity, tone]) => {
    const count = payloads.reduce((sum, { counts }) => sum + (counts[severity] ?? 0), 0);
    return count > 0 && h("button", { class: "chip", "data-tone": tone, onclick }, counted(count, severity));
  });
}
