// Everything is drawn as a tree of plain objects that is then patched into the document. Elements outlive a redraw,
// so focus, a drag, half-composed input and a playing sound do too. Strings only ever become text nodes.

/**
 * @typedef {Record<string, any>} Props
 * @typedef {{ tag: string, props: Props, children: (Drawing | string)[] }} Drawing
 * @typedef {Drawing | string | false | null | undefined} Child
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, Drawing>} */
const drawn = new WeakMap();

/**
 * Describes an element. An absent child keeps its place as empty text, so that its neighbours are not rebuilt.
 * @param {string} tag
 * @param {Props} props attributes, `on…` handlers, a `style` object, and a `key` that forces a new element on change
 * @param {(Child | Child[])[]} children
 * @returns {Drawing}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: children.flat().map((child) => child || "") };
}

/**
 * Makes the children of an element match the drawings.
 * @param {Element} parent
 * @param {(Drawing | string)[]} children
 */
export function patch(parent, children) {
  let node = parent.firstChild;
  for (const child of children) {
    const kept = node && canBecome(node, child) ? node : create(parent, child);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (kept), child);
    else if (kept.nodeValue !== child) kept.nodeValue = child;
    if (!node) parent.append(kept);
    else if (node !== kept) node.replaceWith(kept);
    node = kept.nextSibling;
  }
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @type {(node: Node, child: Drawing | string) => boolean} */
function canBecome(node, child) {
  if (typeof child === "string") return node instanceof Text;
  const before = drawn.get(node);
  return before?.tag === child.tag && before.props.key === child.props.key;
}

/** @type {(parent: Element, child: Drawing | string) => ChildNode} */
function create(parent, child) {
  if (typeof child === "string") return new Text();
  const inSvg = child.tag === "svg" || parent instanceof SVGElement;
  return inSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/** @type {(element: HTMLElement, drawing: Drawing) => void} */
function update(element, drawing) {
  const before = drawn.get(element)?.props ?? {};
  const { props } = drawing;
  drawn.set(element, drawing);
  for (const name of Object.keys({ ...before, ...props })) {
    if (name === "key" || name === "value" || name === "checked" || props[name] === before[name]) continue;
    if (name === "style") setStyle(element, before.style, props.style);
    else if (typeof (props[name] ?? before[name]) === "function") Reflect.set(element, name, props[name] ?? null);
    else if (props[name] === undefined || props[name] === false) element.removeAttribute(name);
    else element.setAttribute(name, props[name] === true ? "" : props[name]);
  }
  // An element that is given a `draw` function fills itself.
  if (!props.draw) patch(element, drawing.children);
  // Last, because a value is only valid once the bounds and the options are there.
  setInputState(/** @type {HTMLInputElement} */ (element), props);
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
