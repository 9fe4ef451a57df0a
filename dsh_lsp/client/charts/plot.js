// The surface that charts draw on. It has the host's proportions, but draws in real pixels rather than scaling one
// picture, and grows where labels need the room, so that they stay legible at any width.

import { h, patch } from "../dom.js";

/** @import { Child, Drawing, Props } from "../dom.js" */
/**
 * @typedef {{ width: number, height: number }} Size
 * @typedef {(offered: Size) => Size & { marks: Child[] }} Painter gives the size that it took, which may be more
 */

const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    /** @type {ChartPlot | null} */ (target.parentElement)?.resize(contentRect.width);
  }
});

class ChartPlot extends HTMLElement {
  /** @type {(width: number) => Drawing} */
  #draw = () => h("svg");
  #width = 0;
  // It has the plot's width and no height, so that drawing does not set off another resize.
  #gauge = document.createElement("div");
  #canvas = document.createElement("div");

  /** @param {(width: number) => Drawing} draw */
  set draw(draw) {
    this.#draw = draw;
    this.resize(this.#width);
  }

  /** @param {number} width */
  resize(width) {
    this.#width = width;
    if (width > 0) patch(this.#canvas, [this.#draw(width)]);
  }

  connectedCallback() {
    this.append(this.#gauge, this.#canvas);
    resizes.observe(this.#gauge);
  }

  disconnectedCallback() {
    resizes.unobserve(this.#gauge);
  }
}

customElements.define("chart-plot", ChartPlot);

/**
 * @param {Props} props
 * @param {(width: number) => number} heightAt
 * @param {Painter} paint
 */
export function plot(props, heightAt, paint) {
  /** @param {number} room */
  const draw = (room) => {
    const { width, height, marks } = paint({ width: room, height: heightAt(room) });
    return h("svg", { width, height, class: width > room + 1 && "too-wide" }, marks);
  };
  return h("chart-plot", { ...props, draw });
}
