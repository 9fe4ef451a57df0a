// What all controls share: a value, a label, and the message for a value that is missing or out of range.

import { h } from "../dom.js";
import { slotInRow } from "../form/session.js";
import { plainText } from "../form/submission.js";
import { isOutsideEnds } from "../form/values.js";
import { readout } from "./figures.js";
import { richText } from "./text.js";

/** @import { Child, Props } from "../dom.js" */
/** @import { CardNode, Control, NodeOf, Scalar } from "../view.js" */
/** @import { Context } from "./context.js" */
/** @typedef {ReturnType<typeof bindField>} Binding */

/**
 * @param {CardNode} node a control
 * @param {Context} context
 */
export function bindField(node, context) {
  const { id, row, locked, session, column } = context;
  const control = /** @type {Control} */ (node);
  const slot = row?.list === undefined ? control.id : slotInRow(row.list, row.key, control.id);
  const problem = problemOf(control, context);
  const labelText = plainText(control.label).trim();
  const label = (column === undefined && control.label) || undefined;
  const aria = {
    "aria-labelledby": label && labelText !== "" && `${id}/label`,
    "aria-label": !(label && labelText) && (labelText || column || control.id),
    "aria-invalid": problem && "true",
    "aria-describedby": problem && `${id}/error`,
  };
  context.places.set(control, { id, tabs: context.tabs });
  return {
    value: control.value ?? null,
    /** @param {Scalar | null} value */
    set: (value) => context.change(() => session.enter(slot, value)),
    label: label && h("span", { class: "label", id: `${id}/label` }, richText(label, context)),
    /** @type {Props} For the one native element that holds the value. */
    input: { ...aria, disabled: locked },
    /** @type {Props} For the element around several that share it. */
    group: { ...aria, role: "group" },
    /** @param {Child[]} content */
    frame: (...content) =>
      h(
        "div",
        {
          id,
          class: problem ? "field invalid" : "field",
          "data-field": row ? `${control.id}[${row.index}]` : control.id,
        },
        content,
        problem && h("span", { class: "error", id: `${id}/error` }, problem),
      ),
  };
}

/** @type {(control: Control, context: Context) => string | undefined} */
function problemOf(control, context) {
  const { words, isPlain, flagged } = context;
  if (isPlain || !isOutsideEnds(control)) return flagged.has(control) ? words.required : undefined;
  if (control.kind === "date") {
    const { min = "", max = "" } = control;
    return String(control.value) < min ? words.notBefore(min) : words.notAfter(max);
  }
  const { min, max, unit } = /** @type {NodeOf<"number">} */ (control);
  const [lowest, highest] = [min, max].map((end) => readout(end ?? null, unit, context));
  if (min === undefined) return words.atMost(highest);
  return max === undefined ? words.atLeast(lowest) : words.between(lowest, highest);
}
