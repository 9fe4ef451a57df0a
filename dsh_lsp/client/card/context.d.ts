import type { Drawing } from "../dom.js";
import type { HostNote } from "../../preview/static/page/stage.js";
import type { CardNode, Kind, NodeOf } from "../program.js";
import type { Session } from "../session.js";
import type { Scope } from "./evaluate.js";
import type { Field, Form, Row } from "./form.js";
import type { OpenTabs } from "./tabs.js";

/** What a node needs in order to draw itself. */
export interface Context {
  session: Session;
  form: Form;
  openTabs: OpenTabs;
  /** Nodes add to these as they are drawn. */
  notes: HostNote[];
  /** The card is a draft, or has been sent. */
  locked: boolean;
  /** The fields to mark as missing. */
  flagged: Set<Field>;
  /** The node's place in the source. */
  pointer: string;
  /** Unique on the page, which a pointer in a list's template is not. */
  id: string;
  row: Row | null;
  scope: Scope;
  /** Draws a nested node, found at this relative pointer. */
  drawChild(node: CardNode, step: string, row?: Row): Drawing | null;
}

export type Drawer<K extends Kind> = (node: NodeOf<K>, context: Context) => Drawing;
export type Drawers<K extends Kind> = { [P in K]: Drawer<P> };
