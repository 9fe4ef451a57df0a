// Light or dark: that of the system or the editor, until the reader switches.

/** @import { Store } from "../store.js" */

const root = document.documentElement;

/** @param {Store} store */
export function restoreTheme(store) {
  root.style.colorScheme = store.get("theme") ?? "";
}

/** @param {Store} store */
export function switchTheme(store) {
  root.style.colorScheme = isDark() ? "light" : "dark";
  store.set("theme", root.style.colorScheme);
}

function isDark() {
  const { colorScheme } = getComputedStyle(root);
  const followsSystem = colorScheme === "light dark";
  return followsSystem ? matchMedia("(prefers-color-scheme: dark)").matches : colorScheme === "dark";
}
