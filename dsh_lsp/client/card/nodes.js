import { drawChart } from "../charts/chart.js";
import { drawSparkline } from "../charts/sparkline.js";
import { controls } from "./controls.js";
import { display } from "./display.js";
import { holds } from "./evaluate.js";
import { layout } from "./layout.js";

/** @import { Drawing } from "../dom.js" */
/** @import { CardNode, Kind } from "../program.js" */
/** @import { Context, Drawer, Drawers } from "./context.js" */

/** @type {Drawers<Kind>} */
const DRAWERS = { ...layout, ...display, ...controls, chart: drawChart, sparkline: drawSparkline };

/**
 * Draws a node as one element that has its kind for a class, or nothing if it is hidden.
 * @type {(node: CardNode, place: Omit<Context, "scope" | "drawChild">) => Drawing | null}
 */
export function drawNode(node, place) {
  const scope = place.form.scope(place.row);
  if (!holds(node.visibleWhen, scope)) return null;
  /** @type {Context["drawChild"]} */
  const drawChild = (child, step, row) =>
    drawNode(child, {
      ...place,
      pointer: place.pointer + step,
      id: place.id + step + (row?.index ?? ""),
      row: row ?? place.row,
    });
  const draw = /** @type {Drawer<Kind>} */ (DRAWERS[node.kind]);
  const drawing = draw(node, { ...place, scope, drawChild });
  Object.assign(drawing.props, {
    key: node.kind,
    class: `node ${node.kind} ${drawing.props.class ?? ""}`,
    "data-pointer": place.pointer,
  });
  return drawing;
}
