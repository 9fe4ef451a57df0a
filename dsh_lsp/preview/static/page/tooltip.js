const OFFSET = 12;

/** Shows the `data-tip` of whatever the pointer is over, or the tips inside a chart's focused category. */
export function showTooltips() {
  const tooltip = document.body.appendChild(document.createElement("div"));
  Object.assign(tooltip, { className: "tooltip", role: "tooltip", hidden: true });

  /** @type {(sources: Element[], x: number, y: number) => void} */
  const show = (sources, x, y) => {
    tooltip.hidden = sources.length === 0;
    if (tooltip.hidden) return;
    tooltip.textContent = sources.map((source) => source.getAttribute("data-tip")).join("\n");
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const left = Math.max(4, Math.min(x - width / 2, document.documentElement.clientWidth - width - 4));
    tooltip.style.translate = `${left}px ${y > height + OFFSET ? y - height - OFFSET : y + 2 * OFFSET}px`;
  };
  const hide = () => show([], 0, 0);

  /** @param {PointerEvent} event */
  const follow = ({ target, clientX, clientY }) => {
    const source = /** @type {Element} */ (target).closest("[data-tip]");
    show(source ? [source] : [], clientX, clientY);
  };
  document.body.addEventListener("pointermove", follow);
  document.body.addEventListener("pointerdown", follow);
  document.addEventListener("keyup", ({ target, key }) => {
    if (!(target instanceof SVGElement) || key === "Escape") return hide();
    const { x, y, width } = target.getBoundingClientRect();
    show([...target.querySelectorAll(".mark[data-tip]")], x + width / 2, y);
  });
  document.body.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && hide());
  document.addEventListener("scroll", hide);
}
