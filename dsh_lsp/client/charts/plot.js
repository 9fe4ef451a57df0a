// The surface that charts draw on. It draws in real pixels rather than scaling one picture, and grows where labels need
// the room, so that they stay legible at any width.

import { h, patch } from "../dom.js";
import { measureWithFontOf } from "./labels.js";

/** @import { Drawing, Props } from "../dom.js" */
/** @import { Painter } from "./types.js" */
/** @typedef {(width: number) => Drawing} Content */

/** @type {WeakMap<Element, Surface>} */
const surfaces = new WeakMap();

/** Redraws an element whenever its content or its width changes. It is freed with the element. */
class Surface {
  #element;
  /** @type {Content | null} */
  #content = null;
  #width = 0;

  /** @param {Element} element */
  constructor(element) {
    this.#element = element;
    this.#draw();
    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.#width = contentRect.width;
      this.#draw();
    });
    observer.observe(element.children[0]);
  }

  /** @param {Content} content */
  show(content) {
    this.#content = content;
    this.#draw();
  }

  #draw() {
    const isShown = this.#width > 0;
    if (isShown) measureWithFontOf(this.#element);
    // The first child has the plot's width and no height, so that drawing does not set off another resize.
    patch(this.#element, [h("div"), (isShown && this.#content?.(this.#width)) || ""]);
  }
}

/**
 * @param {Props} props
 * @param {(width: number) => number} heightAt
 * @param {Painter} paint
 */
export function plot(props, heightAt, paint) {
  /** @type {Content} */
  const content = (room) => {
    const { width, height, marks, above, below } = paint({ width: room, height: heightAt(room) });
    const picture = h("div", { class: width > room + 1 && "too-wide" }, h("svg", { width, height }, marks));
    return h("div", {}, above, picture, below);
  };
  /** @param {Element} element */
  const draw = (element) => {
    const surface = surfaces.get(element) ?? new Surface(element);
    surfaces.set(element, surface);
    surface.show(content);
  };
  // The key keeps a plot's element from being reused for something else while it is still observed.
  return h("div", { ...props, key: "plot", class: "plot", draw });
}
