const OFFSET = 12;

/**
 * Shows the `data-tip` of whatever the pointer is over, or the tips inside a chart's focused category.
 * @param {HTMLElement} area a positioned element, inside which the tooltip stays
 */
export function showTooltips(area) {
  const tooltip = area.appendChild(area.ownerDocument.createElement("div"));
  Object.assign(tooltip, { className: "tooltip", role: "tooltip", hidden: true });

  /** @type {(sources: Element[], clientX: number, clientY: number) => void} */
  const show = (sources, clientX, clientY) => {
    tooltip.hidden = sources.length === 0;
    if (tooltip.hidden) return;
    tooltip.textContent = sources.map((source) => source.getAttribute("data-tip")).join("\n");
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const frame = area.getBoundingClientRect();
    const [x, y] = [clientX - frame.x, clientY - frame.y];
    const left = Math.max(0, Math.min(x - width / 2, frame.width - width));
    const fitsAbove = Math.min(y, clientY) > height + OFFSET;
    tooltip.style.translate = `${left}px ${fitsAbove ? y - height - OFFSET : y + 2 * OFFSET}px`;
  };
  const hide = () => show([], 0, 0);

  /** @param {PointerEvent} event */
  const follow = ({ target, clientX, clientY }) => {
    const source = /** @type {Element} */ (target).closest("[data-tip]");
    show(source ? [source] : [], clientX, clientY);
  };
  area.addEventListener("pointermove", follow);
  area.addEventListener("pointerdown", follow);
  area.addEventListener("keyup", ({ target, key }) => {
    if (!(target instanceof SVGElement) || key === "Escape") return hide();
    const { x, y, width } = target.getBoundingClientRect();
    show(target.matches("[data-tip]") ? [target] : [...target.querySelectorAll(".mark[data-tip]")], x + width / 2, y);
  });
  area.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && hide());
  area.addEventListener("focusout", hide);
}
