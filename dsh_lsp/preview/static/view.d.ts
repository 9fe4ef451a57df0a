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

export type View = {
  name: string;
  key: string;
  /** There are errors: a card holds only its finished nodes, and other tools have no program. */
  draft: boolean;
  /** Where in the source each top-level node, reply, option or question is. */
  pointers: string[];
  findings: Finding[];
  choiceLanguage: "ru" | "en" | "zh";
} & (
  | { tool: "card"; program: Card | null }
  | { tool: "followup"; program: Followup | null }
  | { tool: "ask_user_choice"; program: Board | null }
  | { tool: "ask_user_question"; program: Questions | null }
  | { tool: null; program: null }
);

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
