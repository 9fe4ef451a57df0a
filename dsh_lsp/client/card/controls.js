// Nodes that hold a value, each on native elements so that keyboards and screen readers work.

import { h, withText } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";
import { bindField } from "./field.js";
import { optionalLine, plainText } from "./text.js";
import { stepped, ticked, toggled } from "./values.js";

/** @import { Drawing } from "../dom.js" */
/** @import { ControlKind } from "../program.js" */
/** @import { Drawer, Drawers } from "./context.js" */
/** @import { Binding } from "./field.js" */

/** @type {(field: Binding, input: Drawing) => Drawing} */
const belowLabel = (field, input) => field.frame(h("label", { class: "labelled" }, field.label, input));

/** @type {Drawers<ControlKind>} */
export const controls = {
  slider: (node, context) => {
    const field = bindField(node, context);
    const { min, max, step } = node;
    return field.frame(
      h("div", { class: "spread" }, field.label, h("span", { class: "readout" }, String(field.value))),
      h("input", {
        ...field.input,
        type: "range",
        min,
        max,
        step,
        value: field.value,
        style: { "--filled": (Number(field.value) - min) / (max - min) },
        oninput: withText((text) => field.set(Number(text))),
      }),
    );
  },

  number: (node, context) => {
    const field = bindField(node, context);
    const { min, max, step } = node;
    // The host neither clamps nor rounds what is typed.
    const oninput = withText((text) => field.set(text === "" ? "" : Number(text)));
    return belowLabel(
      field,
      h("input", { ...field.input, type: "number", min, max, step, value: field.value, oninput }),
    );
  },

  input: (node, context) => {
    const field = bindField(node, context);
    const props = { ...field.input, type: "text", placeholder: node.placeholder };
    return belowLabel(field, h("input", { ...props, value: field.value, oninput: withText(field.set) }));
  },

  textarea: (node, context) => {
    const field = bindField(node, context);
    const props = { ...field.input, rows: node.rows ?? 3, placeholder: node.placeholder };
    return belowLabel(field, h("textarea", { ...props, value: field.value, oninput: withText(field.set) }));
  },

  select: (node, context) => {
    const field = bindField(node, context);
    const options = node.options.map(({ value, label }) => h("option", { value }, plainText(label, context.scope)));
    return belowLabel(
      field,
      h("select", { ...field.input, value: field.value, onchange: withText(field.set) }, options),
    );
  },

  stepper: (node, context) => {
    const field = bindField(node, context);
    /** @type {(direction: 1 | -1, name: string, face: Drawing) => Drawing} */
    const button = (direction, name, face) => {
      const onclick = () => field.set(stepped(node, Number(field.value), direction));
      return h("button", { "aria-label": name, disabled: context.locked, onclick }, face);
    };
    const buttons = h(
      "div",
      { ...field.group, class: "stepper-buttons" },
      button(-1, words.decrease, icon("minus")),
      h("span", { class: "readout", "aria-live": "polite" }, String(field.value)),
      button(1, words.increase, icon("plus")),
    );
    return field.frame(h("div", { class: "spread" }, field.label, buttons));
  },

  rating: (node, context) => {
    const field = bindField(node, context);
    const stars = Array.from({ length: node.max }, (_, index) => index + 1).map((star) =>
      h(
        "button",
        {
          class: star <= Number(field.value) && "lit",
          "aria-label": `${star} / ${node.max}`,
          "aria-pressed": String(star === field.value),
          disabled: context.locked,
          onclick: () => field.set(star === field.value ? 0 : star),
        },
        icon("star"),
      ),
    );
    return field.frame(field.label, h("div", { ...field.group, class: "stars" }, stars));
  },

  switch: (node, context) => {
    const field = bindField(node, context);
    return field.frame(h("label", { class: "spread" }, field.label, tickBox(field, "switch")));
  },

  checkbox: (node, context) => {
    const field = bindField(node, context);
    return field.frame(h("label", { class: "option" }, tickBox(field), field.label));
  },

  radio: optionGroup,
  choice: optionGroup,
  checklist: optionGroup,
};

/** @type {(field: Binding, role?: string) => Drawing} */
function tickBox({ input, value, set }, role) {
  return h("input", { ...input, type: "checkbox", role, checked: value, onchange: () => set(!value) });
}

/** @type {Drawer<"radio" | "choice" | "checklist">} */
function optionGroup(node, context) {
  const field = bindField(node, context);
  const several = node.kind === "checklist";
  if (node.kind === "radio" && context.row?.index === 1) {
    context.notes.push({ pointer: context.pointer, text: "The host shows the chosen dot only in a list's last row." });
  }
  const chosen = several ? ticked(node.options, field.value) : [field.value];
  const options = node.options.map(({ value, label, description }) =>
    h(
      "label",
      { class: node.kind === "radio" ? "option" : "option tile" },
      h("input", {
        type: several ? "checkbox" : "radio",
        name: context.id,
        disabled: context.locked,
        checked: chosen.includes(value),
        onchange: () => field.set(several ? toggled(node.options, field.value, value) : value),
      }),
      h(
        "span",
        {},
        optionalLine("option-label", label, context.scope),
        optionalLine("muted", description, context.scope),
      ),
    ),
  );
  const style = { "--columns": (node.kind !== "radio" && node.columns) || 1 };
  const role = several ? "group" : "radiogroup";
  return field.frame(field.label, h("div", { ...field.group, role, class: "options", style }, options));
}
