// What all controls share: a value, a label and the message for a missing value.

import { h } from "../dom.js";
import { words } from "../words.js";
import { plainText, richText } from "./text.js";

/** @import { Child, Props } from "../dom.js" */
/** @import { CardNode, Scalar } from "../program.js" */
/** @import { Context } from "./context.js" */
/** @import { Field } from "./form.js" */
/** @typedef {ReturnType<typeof bindField>} Binding */

/**
 * @param {CardNode} node a control
 * @param {Context} context
 */
export function bindField(node, context) {
  const { id, scope, locked } = context;
  const field = /** @type {Field} */ (context.form.fieldOf(node, context.row));
  const { control } = field;
  const missing = context.flagged.has(field);
  const named = plainText(control.label, scope).trim() !== "";
  const aria = {
    "aria-labelledby": named && `${id}/label`,
    "aria-label": !named && control.id,
    "aria-invalid": missing && "true",
    "aria-describedby": missing && `${id}/error`,
  };
  return {
    value: field.value,
    /** @param {Scalar} value */
    set: (value) => context.session.enter(field.slot, value),
    label: control.label && h("span", { class: "label", id: `${id}/label` }, richText(control.label, scope)),
    /** @type {Props} For the one native element that holds the value. */
    input: { ...aria, disabled: locked },
    /** @type {Props} For the element around several that share it. */
    group: { ...aria, role: "group" },
    /** @param {Child[]} content */
    frame: (...content) =>
      h(
        "div",
        { class: missing ? "field missing" : "field", "data-field": field.key },
        content,
        missing && h("span", { class: "error", id: `${id}/error` }, words.required),
      ),
  };
}
