// Everything is drawn as a tree of plain objects that is then patched into the document. Elements outlive a redraw,
// so focus, a drag, half-composed input and a playing sound do too. Strings only ever become text nodes.

/**
 * @typedef {Record<string, any>} Props
 * @typedef {{ tag: string, props: Props, children: (Drawing | string)[] }} Drawing
 * @typedef {Drawing | string | false | null | undefined} Child
 */

const SVG = "http://www.w3.org/2000/svg";
const NOT_ATTRIBUTES = new Set(["key", "value", "checked", "draw", "whenDrawn"]);

/** @type {WeakMap<Node, Drawing>} */
const drawn = new WeakMap();

/**
 * Describes an element. An absent child keeps its place as empty text, so that its neighbours are not rebuilt.
 * @param {string} tag
 * @param {Props} props attributes, `on…` handlers, a `style` object, a `key` that tells the element from its siblings,
 *   and `whenDrawn`, which is called with the element after each patch
 * @param {(Child | Child[])[]} children
 * @returns {Drawing}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: children.flat().map((child) => child || "") };
}

/**
 * Makes the children of an element match the drawings. A child is reused if it has the same key or, for want of a key,
 * the same place among those without one.
 * @param {Element | ShadowRoot} parent
 * @param {(Drawing | string)[]} children
 */
export function patch(parent, children) {
  const nodes = reusedNodes(parent, children);
  let next = parent.firstChild;
  children.forEach((child, index) => {
    const node = nodes[index] ?? create(parent, child);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  });
}

/**
 * For each drawing, the node that can become it. The other nodes are removed now, so that the reused ones need not be
 * moved, which would take their focus.
 * @type {(parent: Element | ShadowRoot, children: (Drawing | string)[]) => (ChildNode | undefined)[]}
 */
function reusedNodes(parent, children) {
  /** @type {ChildNode[]} */
  const old = [];
  for (let node = parent.firstChild; node; node = node.nextSibling) old.push(node);
  if (old.length <= children.length && old.every((node, index) => canBecome(node, children[index]))) return old;

  const keyOf = (/** @type {Node} */ node) => drawn.get(node)?.props.key;
  const byKey = new Map(old.map((node) => [keyOf(node), node]));
  const withoutKey = old.filter((node) => keyOf(node) === undefined).values();
  const reused = children.map((child) => {
    const key = typeof child === "string" ? undefined : child.props.key;
    const node = key === undefined ? withoutKey.next().value : byKey.get(key);
    byKey.delete(key);
    return node && canBecome(node, child) ? node : undefined;
  });
  const kept = new Set(reused);
  for (const node of old) if (!kept.has(node)) node.remove();
  return reused;
}

/** @type {(node: Node, child: Drawing | string) => boolean} */
function canBecome(node, child) {
  if (typeof child === "string") return node instanceof Text;
  const before = drawn.get(node);
  return before?.tag === child.tag && before.props.key === child.props.key;
}

/** @type {(parent: Element | ShadowRoot, child: Drawing | string) => ChildNode} */
function create(parent, child) {
  if (typeof child === "string") return new Text();
  const page = parent.ownerDocument;
  const inSvg = child.tag === "svg" || parent instanceof SVGElement;
  return inSvg ? page.createElementNS(SVG, child.tag) : page.createElement(child.tag);
}

/** @type {(element: HTMLElement, drawing: Drawing) => void} */
function update(element, drawing) {
  const before = drawn.get(element)?.props ?? {};
  const { props } = drawing;
  drawn.set(element, drawing);
  for (const name of Object.keys({ ...before, ...props })) {
    if (NOT_ATTRIBUTES.has(name) || props[name] === before[name]) continue;
    if (name === "style") setStyle(element, before.style, props.style);
    else if (typeof (props[name] ?? before[name]) === "function") Reflect.set(element, name, props[name] ?? null);
    else if (props[name] === undefined || props[name] === false) element.removeAttribute(name);
    else element.setAttribute(name, props[name] === true ? "" : props[name]);
  }
  // An element that is given a `draw` function fills itself.
  if (props.draw) props.draw(element);
  else patch(element, drawing.children);
  // Last, because a value is only valid once the bounds and the options are there.
  setInputState(/** @type {HTMLInputElement} */ (element), props);
  props.whenDrawn?.(element);
}

/**
 * The content security policy forbids style attributes, but not the style object.
 * @type {(element: HTMLElement, before?: Props, after?: Props) => void}
 */
function setStyle(element, before = {}, after = {}) {
  for (const name of Object.keys({ ...before, ...after })) {
    if (before[name] !== after[name]) element.style.setProperty(name, after[name] ?? null);
  }
}

/** @type {(input: HTMLInputElement, props: Props) => void} */
function setInputState(input, { value, checked }) {
  if (checked !== undefined) input.checked = checked;
  if (value === undefined) return;
  // Someone who is typing "1.50" must not have it replaced by "1.5".
  const shown = typeof value === "number" ? input.valueAsNumber : input.value;
  if (shown !== value) input.value = value;
}

/**
 * An `input` handler that is given the element's text.
 * @param {(text: string) => void} receive
 */
export function withText(receive) {
  return (/** @type {Event} */ event) => receive(/** @type {HTMLInputElement} */ (event.target).value);
}

/**
 * Runs a redraw. If that disables or removes the focused element, the focus goes to the nearest element that was around
 * it, or to the status line in there, so that a reader at the keyboard keeps their place.
 * @type {(root: Document | ShadowRoot, redraw: () => void) => void}
 */
export function keepingFocus(root, redraw) {
  const focused = root.activeElement;
  const around = [];
  for (let element = focused?.parentElement; element; element = element.parentElement) around.push(element);
  redraw();
  if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
  const nearest = around.find((element) => element.isConnected);
  const target = /** @type {HTMLElement | null} */ (nearest?.querySelector(":scope > [role=status]")) ?? nearest;
  if (target && !target.hasAttribute("tabindex")) target.tabIndex = -1;
  target?.focus({ preventScroll: true });
}
