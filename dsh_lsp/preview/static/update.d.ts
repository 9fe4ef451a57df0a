// What Python hands to the page.

import type { Template } from "../../client/interpreter/interpreter.js";
import type { Board, Followup, Questions } from "./question_tools/programs.js";

export type Severity = "error" | "warning" | "hint";

export interface Finding {
  /** The number of its payload, from 1. */
  payload: number;
  line: number;
  column: number;
  pointer: string;
  code: string;
  severity: Severity;
  message: string;
  help: string | null;
}

export interface PayloadSummary {
  title: string;
  /** Of its text, which tells it from others of the same title. */
  digest: number;
  line: number;
  counts: Partial<Record<Severity, number>>;
}

/** One payload, ready to draw. */
export type Drawable = {
  /** A card that has errors, and holds only its finished nodes. */
  draft: boolean;
  /** Whether it is a whole card with formulas, to which a test can be added. */
  takesTests: boolean;
  /** The date that formulas see, if it is not the reader's own. */
  today: string | null;
  /** A line for the author, above the card. */
  notice: string | null;
  /** Where in the source each top-level node, reply, option or question is. */
  pointers: string[];
  choiceLanguage: "ru" | "en" | "zh";
} & (
  | { tool: "card"; program: Template }
  | { tool: "followup"; program: Followup }
  | { tool: "ask_user_choice"; program: Board }
  | { tool: "ask_user_question"; program: Questions }
  | { tool: null; program: null }
);

export interface View {
  name: string;
  /** The reader's values are kept under it. */
  key: string;
  /** Why there is no payload. */
  notice: string | null;
  /** The number of the payload to show, from 1. */
  payload: number;
  payloads: PayloadSummary[];
  /** By number: every payload on an exported page, and only the one to show on a live page. */
  drawables: Partial<Record<number, Drawable>>;
  /** A live page has only some of those of the other payloads. */
  findings: Finding[];
}

export interface Update {
  view: View;
  /** A URL for each local file of a board that could be read. */
  media: Record<string, string>;
  /** Whether an editor is there to show the source of what is clicked. */
  reveals: boolean;
}

/** What VS Code keeps for a panel while its window reloads. The extension reads `uri` and `payload`. */
export interface PanelState {
  uri?: string;
  payload?: number;
  stored: Record<string, unknown>;
}

declare global {
  function acquireVsCodeApi(): {
    postMessage(message: unknown): void;
    getState?(): Partial<PanelState> | undefined;
    setState?(state: PanelState): void;
  };
}
