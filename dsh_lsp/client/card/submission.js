// What submitting a card sends to the model, and what stops it.

import { plainText } from "./text.js";
import { rowLabel, ticked } from "./values.js";

/** @import { Field, Form } from "./form.js" */

// The host sends this word for a chart without a label, whatever the locale.
const CHART_LABEL = "选择";

/**
 * The visible required fields that still lack a value.
 * @param {Form} form
 */
export function unmetFields(form) {
  return form.visibleFields().filter((field) => field.control.required && !isMet(field));
}

/**
 * The message, or null when there is neither a field nor a note to send.
 * @type {(title: string, form: Form, note: string) => string | null}
 */
export function submittedMessage(title, form, note) {
  const lines = form
    .visibleFields()
    .filter((field) => !isBlankOptionalText(field))
    .map((field) => `- ${fieldLabel(field, form)}: ${printValue(field)}`);
  if (note.trim()) lines.push(`note: ${note.trim()}`);
  return lines.length ? [`[Intelligent UI] ${title}`, ...lines].join("\n") : null;
}

/** @type {(field: Field) => boolean} */
function isMet({ control, value }) {
  switch (control.kind) {
    case "input":
    case "textarea":
      return String(value).trim() !== "";
    case "switch":
    case "checkbox":
      return value === true;
    case "rating":
      return Number(value) >= 1;
    case "checklist":
      return ticked(control.options, value).length > 0;
    case "chart":
      return value !== "" && control.categories.includes(String(value));
    default:
      return true;
  }
}

/** @type {(field: Field) => boolean} */
function isBlankOptionalText(field) {
  const { kind, required } = field.control;
  return (kind === "input" || kind === "textarea") && !required && !isMet(field);
}

/** @type {(field: Field, form: Form) => string} */
export function fieldLabel({ control, row }, form) {
  const label =
    plainText(control.label, form.scope(row)).trim() || (control.kind === "chart" ? CHART_LABEL : control.id);
  return row ? `${rowLabel(row)} / ${label}` : label;
}

/** @type {(field: Field) => string} */
function printValue({ control, value }) {
  if (typeof value === "boolean") return value ? "on" : "off";
  return control.kind === "checklist" ? ticked(control.options, value).join(",") : String(value);
}
