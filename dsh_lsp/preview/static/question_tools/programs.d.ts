// What the compiler emits for the three tools that only ask a question.

export interface Followup {
  hook: string;
  replies: string[];
}

// The host checks only `kind` and `src` of a board, so the other fields can hold any JSON.
export interface BoardOption {
  kind: "text" | "image" | "audio";
  src: string;
  id?: unknown;
  title?: unknown;
  description?: unknown;
  value?: unknown;
}

export interface Board {
  title?: unknown;
  subtitle?: unknown;
  noneLabel?: unknown;
  options: BoardOption[];
}

export interface Question {
  id: string;
  question: string;
  header?: string;
  options?: { label: string; description?: string }[];
  multiSelect?: boolean;
}

export interface Questions {
  questions: Question[];
}
