import { h } from "./dom.js";

const PATHS = {
  check: "M3.5 8.5l3 3 6-7",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  remove: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  star: "M8 1.6l1.95 4.05 4.45.6-3.25 3.1.8 4.45L8 11.65 4.05 13.8l.8-4.45L1.6 6.25l4.45-.6z",
  play: "M5.5 3.5v9l7-4.5z",
  pause: "M5 3.5h1.5v9H5zM9.5 3.5H11v9H9.5z",
  back: "M10 3.5L5.5 8l4.5 4.5",
  forward: "M6 3.5L10.5 8 6 12.5",
  reset: "M2.5 2.5V6H6M2.9 6a5.5 5.5 0 1 1-.3 3",
  theme: "M13.5 9.6A5.8 5.8 0 1 1 6.4 2.5a5.2 5.2 0 0 0 7.1 7.1z",
  missing: "M2.5 2.5h11v11h-11zM2.5 13.5l11-11",
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  return h(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" },
    h("path", { d: PATHS[name] }),
  );
}
