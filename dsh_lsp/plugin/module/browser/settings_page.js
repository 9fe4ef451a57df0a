// The bundle's settings, on its page under Plugins. Each is saved as soon as it is changed.

import { WORDS } from "./words.js";

/** @import { ConfigForm, Page } from "./types.d.ts" */

/** Each choice may also be left at its default. */
const CHOICES = {
  outputPolicy: ["cards-first", "balanced"],
  language: ["zh", "en"],
  prompt: [true, false],
  allowHttpImages: [true, false],
};
const HOST_NAME = /^[^\s/:@?#*]+$/;

const FIELD = { display: "grid", gap: 4, fontSize: 14, color: "var(--dsw-alias-label-primary)" };
const HINT = { fontSize: 12, color: "var(--dsw-alias-label-tertiary)" };
const INPUT = {
  font: "inherit",
  color: "inherit",
  padding: "6px 10px",
  background: "var(--dsw-alias-bg-layer-1)",
  border: "1px solid var(--dsw-alias-border-l2)",
  borderRadius: 8,
};

/**
 * @param {Page} page
 * @param {ConfigForm} form
 */
export function settingsPage({ react, useLanguage }, form) {
  const { createElement, useState, useSyncExternalStore } = react;
  const subscribe = (/** @type {() => void} */ listener) => form.subscribe(listener);

  return function SettingsPage() {
    const words = WORDS[useLanguage()].settings;
    const { value: values = {}, writable } = useSyncExternalStore(subscribe, () => form.getSnapshot());
    const [problem, setProblem] = useState("");

    /**
     * @param {string} key
     * @param {unknown} value Undefined for the default.
     */
    async function save(key, value) {
      const isSaved = await (value === undefined ? form.unset(key) : form.set(key, value)).catch(() => false);
      setProblem(isSaved ? "" : words.notSaved);
    }

    /** @param {string} text */
    function saveHosts(text) {
      const hosts = text.split(/[\s,，]+/).filter(Boolean);
      const wrong = hosts.find((host) => !HOST_NAME.test(host));
      if (wrong) setProblem(words.notAHost(wrong));
      else void save("imageHosts", hosts.length ? hosts : undefined);
    }

    /**
     * @param {keyof typeof words.fields} key
     * @param {"input" | "select"} tag
     * @param {object} attributes
     * @param {import("react").ReactNode[]} children
     */
    function field(key, tag, attributes, ...children) {
      const { label, hint } = words.fields[key];
      const id = `dsh-lsp-${key}`;
      return createElement(
        "div",
        { key, style: FIELD },
        createElement("label", { htmlFor: id }, label),
        createElement(tag, { id, style: INPUT, disabled: !writable, ...attributes }, ...children),
        createElement("span", { style: HINT }, hint),
      );
    }

    const choices = /** @type {[keyof typeof CHOICES, (string | boolean)[]][]} */ (Object.entries(CHOICES)).map(
      ([key, options]) =>
        field(
          key,
          "select",
          {
            value: String(values[key] ?? "default"),
            onChange: (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
              save(key, [undefined, ...options][target.selectedIndex]),
          },
          ...["default", ...options]
            .map(String)
            .map((value) => createElement("option", { value }, words.values[value])),
        ),
    );
    const hosts = [values.imageHosts ?? []].flat().join(", ");
    const hostsField = field("imageHosts", "input", {
      key: hosts,
      defaultValue: hosts,
      onBlur: (/** @type {{ target: HTMLInputElement }} */ { target }) => saveHosts(target.value),
      onKeyDown: (/** @type {{ key: string, target: HTMLInputElement }} */ { key, target }) =>
        key === "Enter" && target.blur(),
    });
    const alert = createElement(
      "div",
      { role: "alert", style: { color: "var(--dsw-alias-state-error-primary)" } },
      problem,
    );
    return createElement("div", { style: { display: "grid", gap: 16, maxWidth: 520 } }, choices, hostsField, alert);
  };
}
