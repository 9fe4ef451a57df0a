import js from "@eslint/js";
import globals from "globals";

const HTML_SINKS = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, acquireVsCodeApi: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-shadow": "error",
      // A card is data: nothing may turn its text into code or HTML.
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-restricted-properties": ["error", ...HTML_SINKS.map((property) => ({ property }))],
    },
  },
];
