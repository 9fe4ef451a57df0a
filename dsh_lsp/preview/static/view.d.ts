// What Python hands to the page.

import type { Board, Card, Followup, Questions } from "./program.js";

export interface Finding {
  line: number;
  column: number;
  pointer: string;
  code: string;
  severity: "error" | "warning" | "hint";
  message: string;
  help?: string;
}

interface Heading {
  name: string;
  /** The reader's values are kept under it. */
  key: string;
  /** A line for the author, above the card or in its place. */
  notice: string | null;
  findings: Finding[];
}

export type DrawableView = Heading & {
  /** A card that has errors, and holds only its finished nodes. */
  draft: boolean;
  /** Where in the source each top-level node, reply, option or question is. */
  pointers: string[];
  choiceLanguage: "ru" | "en" | "zh";
} & (
    | { tool: "card"; program: Card }
    | { tool: "followup"; program: Followup }
    | { tool: "ask_user_choice"; program: Board }
    | { tool: "ask_user_question"; program: Questions }
  );

export type View = DrawableView | (Heading & { program: null });

export interface Update {
  view: View;
  /** A URL for each local file of a board that could be read. */
  media: Record<string, string>;
  /** Whether an editor is there to show the source of what is clicked. */
  reveals: boolean;
}

declare global {
  function acquireVsCodeApi(): { postMessage(message: unknown): void };
}
