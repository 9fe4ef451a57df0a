import { drawChart } from "../charts/chart.js";
import { drawSparkline } from "../charts/sparkline.js";
import { h } from "../dom.js";
import { ORIGIN } from "../interpreter/origin.js";
import { controls } from "./controls.js";
import { display } from "./display.js";
import { layout } from "./layout.js";

/** @import { Drawing } from "../dom.js" */
/** @import { CardNode, Kind } from "../view.js" */
/** @import { CardContext, Context, Drawer, Drawers, Place } from "./context.js" */

/** @type {Drawers<Kind>} */
const DRAWERS = { ...layout, ...display, ...controls, chart: drawChart, sparkline: drawSparkline };

/**
 * Draws each node as one element that has its kind for a class.
 * @type {(nodes: CardNode[], card: CardContext, parent: Place) => Drawing[]}
 */
export function drawNodes(nodes, card, parent) {
  /** @type {Map<number, number>} How often a loop has repeated each template so far. */
  const repeats = new Map();
  return nodes.flatMap((node) => {
    if (!card.room.take(node)) return [];
    const { index } = node[ORIGIN];
    const repeat = repeats.get(index) ?? 0;
    repeats.set(index, repeat + 1);
    const step = repeat ? `${index}.${repeat}` : `${index}`;
    const place = { ...parent, id: `${parent.id}/${step}`, round: parent.round + (repeat ? `/${step}` : "") };
    /** @type {Context} */
    const context = {
      ...card,
      ...place,
      pointer: node.at,
      drawChildren: (children, changes) => drawNodes(children, card, { ...place, ...changes }),
    };
    const drawing = drawOrNotice(node, context);
    return { ...drawing, props: { ...drawing.props, key: `${place.id} ${node.kind}`, "data-pointer": node.at } };
  });
}

/**
 * A node that is damaged, or of a kind that we do not know, costs only itself.
 * @type {(node: CardNode, context: Context) => Drawing}
 */
function drawOrNotice(node, context) {
  const notice = () => h("p", { class: "node aside" }, context.words.damagedNode);
  if (!Object.hasOwn(DRAWERS, node.kind)) return notice();
  try {
    const drawing = /** @type {Drawer<Kind>} */ (DRAWERS[node.kind])(node, context);
    drawing.props.class = `node ${node.kind} ${drawing.props.class || ""}`;
    if (!node.isCut) return drawing;
    return h("div", { class: "node stack" }, drawing, h("p", { class: "aside" }, context.words.cut));
  } catch (error) {
    console.error(error);
    return notice();
  }
}
