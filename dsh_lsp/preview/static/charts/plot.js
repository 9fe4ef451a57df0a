// The surface that charts draw on. It has the host's proportions, but draws in real pixels rather than scaling one
// picture, so that labels stay legible at any width.

import { h, patch } from "../dom.js";

/** @import { Child, Drawing, Props } from "../dom.js" */
/**
 * @typedef {{ width: number, height: number }} Size
 * @typedef {(size: Size) => Child[]} Painter
 */

const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) /** @type {ChartPlot} */ (target).resize(contentRect);
});

class ChartPlot extends HTMLElement {
  /** @type {(size: Size) => Drawing} */
  #draw = () => h("svg");
  #size = { width: 0, height: 0 };

  /** @param {(size: Size) => Drawing} draw */
  set draw(draw) {
    this.#draw = draw;
    this.resize(this.#size);
  }

  /** @param {Size} size */
  resize(size) {
    this.#size = size;
    if (size.width > 0) patch(this, [this.#draw(size)]);
  }

  connectedCallback() {
    resizes.observe(this);
  }

  disconnectedCallback() {
    resizes.unobserve(this);
  }
}

customElements.define("chart-plot", ChartPlot);

/**
 * @param {Props} props
 * @param {Painter} paint
 * @param {number} minWidth below this, the picture is scaled down rather than squeezed
 */
export function plot(props, paint, minWidth = 0) {
  /** @param {Size} size */
  const draw = (size) => {
    const scale = Math.max(1, minWidth / size.width);
    const [width, height] = [size.width * scale, size.height * scale];
    return h("svg", { viewBox: `0 0 ${width} ${height}` }, paint({ width, height }));
  };
  return h("chart-plot", { ...props, draw });
}
