import type { Drawing } from "../dom.js";
import type { Identify } from "../form/form.js";
import type { Session } from "../form/session.js";
import type { CardNode, Control, Kind, NodeOf } from "../view.js";
import type { Words } from "../words.js";
import type { Room } from "./room.js";

/** Something about a node that the host hides from the reader. */
export interface HostNote {
  pointer?: string;
  text: string;
}

export interface Row {
  /** The list's id. A list without one has no controls. */
  list?: string;
  index: number;
  /** It stays with the row when others are added or removed. */
  key: string;
}

/** A tab that a node is on. */
export interface TabAround {
  label: string;
  open(): void;
}

/** What is the same for all the nodes of one drawing of a card. */
export interface CardContext {
  session: Session;
  /** Makes a change to the session, and draws the card again. Then the element with the id `focus` gets the focus. */
  change(edit: () => unknown, focus?: string): void;
  /** Gives the focus to the element with this id, or to the first control in it. */
  focus(id: string): void;
  identify: Identify;
  /** By the template of each `tabs` node. */
  tabGroups: Map<object, number>;
  rowKeys: Map<string, string[]>;
  /** The addresses of the pictures that did not load. */
  failedImages: Set<string>;
  room: Room;
  isPlain: boolean;
  words: Words;
  /** The card is a draft, or has been sent. */
  locked: boolean;
  /** The controls that stopped a submit, and still would. */
  flagged: Set<Control>;
  /** Nodes add to these two as they are drawn. */
  notes: HostNote[];
  places: Map<Control, { id: string; tabs: TabAround[] }>;
}

/** Where a node is. */
export interface Place {
  /** Unique in the card, and the same at each redraw. */
  id: string;
  row: Row | null;
  tabs: TabAround[];
  /** Which repetition of the loops around it the node is, or empty for the first. */
  round: string;
  /** In a list that is drawn as a table, the header above the node, which stands in for a control's label. */
  column?: string;
}

/** What a node needs in order to draw itself. */
export interface Context extends CardContext, Place {
  /** The node's place in the source, if that is known. */
  pointer?: string;
  /** Draws nested nodes. Each call by one node must give a different `id`. */
  drawChildren(nodes: CardNode[], place?: Partial<Place>): Drawing[];
}

export type Drawer<K extends Kind> = (node: NodeOf<K>, context: Context) => Drawing;
export type Drawers<K extends Kind> = { [P in K]: Drawer<P> };
