import { showTooltips } from "./tooltip.js";

/** @type {Map<string, CSSStyleSheet>} A conversation may hold many cards, and they share one parsed sheet. */
const sheets = new Map();

/**
 * Gives an element a shadow root, so that neither the page's styles nor its ids meet the card's.
 * @type {(element: HTMLElement, styles: string) => { root: ShadowRoot, canvas: HTMLElement }}
 */
export function openShadow(element, styles) {
  const root = element.shadowRoot ?? element.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheetOf(styles)];
  const [area, canvas] = [element.ownerDocument.createElement("div"), element.ownerDocument.createElement("div")];
  area.className = "themed card-area";
  area.append(canvas);
  showTooltips(area);
  // A page takes keys for shortcuts unless they are typed in a field, and it cannot see that ours are fields.
  area.addEventListener("keydown", (event) => {
    const isTyping = /** @type {Element} */ (event.target).matches("input, textarea, select");
    if (isTyping && !event.ctrlKey && !event.metaKey && !event.altKey && event.key.length === 1)
      event.stopPropagation();
  });
  root.replaceChildren(area);
  return { root, canvas };
}

/** @param {string} styles */
function sheetOf(styles) {
  let sheet = sheets.get(styles);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    sheets.set(styles, sheet);
  }
  return sheet;
}
