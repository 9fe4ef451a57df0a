// Nodes that hold a value, each on native elements so that keyboards and screen readers work.

import { h, withText } from "../dom.js";
import { plainText } from "../form/submission.js";
import { emptyBox, isDate, stepped, ticked, toggled } from "../form/values.js";
import { icon } from "../icons.js";
import { isCurrencySign } from "../units.js";
import { bindField } from "./field.js";
import { readout } from "./figures.js";
import { optionalLine } from "./text.js";

/** @import { Drawing } from "../dom.js" */
/** @import { ControlKind } from "../view.js" */
/** @import { Drawer, Drawers } from "./context.js" */
/** @import { Binding } from "./field.js" */

/** @type {(field: Binding, input: Drawing) => Drawing} */
const belowLabel = (field, input) => field.frame(h("label", { class: "labelled" }, field.label, input));

/** @type {Drawers<ControlKind>} */
export const controls = {
  slider: (node, context) => {
    const field = bindField(node, context);
    const { min, max, step } = node;
    const shown = readout(field.value, node.unit, context);
    return field.frame(
      h("div", { class: "spread" }, field.label, h("span", { class: "readout" }, shown)),
      h("input", {
        ...field.input,
        type: "range",
        min,
        max,
        step,
        value: field.value ?? min,
        "aria-valuetext": shown,
        style: { "--filled": (Number(field.value ?? min) - min) / (max - min) },
        oninput: withText((text) => field.set(Number(text))),
      }),
    );
  },

  number: (node, context) => {
    const field = bindField(node, context);
    const { min, max, step, unit } = node;
    // What is typed is neither clamped nor rounded.
    const oninput = withText((text) => field.set(text === "" ? emptyBox(context.isPlain) : Number(text)));
    // Scrolling the page over a focused box would change its number unnoticed.
    const onwheel = (/** @type {WheelEvent} */ { target }) => /** @type {HTMLElement} */ (target).blur();
    const value = field.value ?? "";
    const input = h("input", { ...field.input, type: "number", min, max, step, value, oninput, onwheel });
    if (!unit) return belowLabel(field, input);
    const sign = h("span", { class: "unit" }, unit);
    return belowLabel(field, h("span", { class: "with-unit" }, isCurrencySign(unit) ? [sign, input] : [input, sign]));
  },

  date: (node, context) => {
    const field = bindField(node, context);
    // Without a `max`, browsers let a year have six digits.
    const { min, max = "9999-12-31" } = node;
    const oninput = withText((text) => field.set(isDate(text) ? text : null));
    return belowLabel(field, h("input", { ...field.input, type: "date", min, max, value: field.value ?? "", oninput }));
  },

  input: (node, context) => {
    const field = bindField(node, context);
    const props = { ...field.input, type: "text", placeholder: node.placeholder };
    return belowLabel(field, h("input", { ...props, value: field.value ?? "", oninput: withText(field.set) }));
  },

  textarea: (node, context) => {
    const field = bindField(node, context);
    const props = { ...field.input, rows: node.rows ?? 3, placeholder: node.placeholder };
    return belowLabel(field, h("textarea", { ...props, value: field.value ?? "", oninput: withText(field.set) }));
  },

  select: (node, context) => {
    const field = bindField(node, context);
    const chosen = node.options.find(({ value }) => value === field.value);
    const options = node.options.map(({ value, label }) => h("option", { value: String(value) }, plainText(label)));
    const placeholder = h("option", { key: "none", value: "", disabled: true, hidden: true }, context.words.choose);
    // An option's value may be a number, which the element would turn into text.
    const onchange = withText((text) =>
      field.set(node.options.find(({ value }) => `${value}` === text)?.value ?? null),
    );
    const props = { ...field.input, class: !chosen && "unchosen", value: String(chosen?.value ?? ""), onchange };
    return belowLabel(field, h("select", props, chosen ? options : [placeholder, ...options]));
  },

  stepper: (node, context) => {
    const field = bindField(node, context);
    /** @type {(direction: 1 | -1, name: string, face: Drawing) => Drawing} */
    const button = (direction, name, face) => {
      const onclick = () => field.set(stepped(node, direction));
      return h("button", { "aria-label": name, disabled: context.locked, onclick }, face);
    };
    const buttons = h(
      "div",
      { ...field.group, class: "stepper-buttons" },
      button(-1, context.words.decrease, icon("minus")),
      h("span", { class: "readout", "aria-live": "polite" }, readout(field.value, node.unit, context)),
      button(1, context.words.increase, icon("plus")),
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
  return h("input", { ...input, type: "checkbox", role, checked: value === true, onchange: () => set(!value) });
}

/** @type {Drawer<"radio" | "choice" | "checklist">} */
function optionGroup(node, context) {
  const field = bindField(node, context);
  const several = node.kind === "checklist";
  if (context.isPlain && node.kind === "radio" && context.row?.index === 1) {
    context.notes.push({ pointer: context.pointer, text: "The host shows the chosen dot only in a list's last row." });
  }
  const chosen = several ? ticked(node) : [];
  const options = node.options.map((option) =>
    h(
      "label",
      { class: node.kind === "radio" ? "option" : "option tile" },
      h("input", {
        type: several ? "checkbox" : "radio",
        name: context.id,
        disabled: context.locked,
        checked: several ? chosen.includes(String(option.value)) : option.value === field.value,
        onchange: () => field.set(several ? toggled(node, option) : option.value),
      }),
      h(
        "span",
        {},
        optionalLine("option-label", option.label, context),
        optionalLine("muted", option.description, context),
      ),
    ),
  );
  const columns = (node.kind !== "radio" && node.columns) || 1;
  const layout = { class: "options", "data-columns": columns, style: { "--columns": columns } };
  const role = several ? "group" : "radiogroup";
  return field.frame(field.label, h("div", { ...field.group, role, ...layout }, options));
}
