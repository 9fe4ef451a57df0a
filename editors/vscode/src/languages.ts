// Which documents the server is shown.

import type { TextDocument } from "vscode";

/** Cards have languages of their own, so that VS Code's JSON server does not report their syntax a second time. */
const CARD_LANGUAGES = ["dsh", "dsh-lines"];

/** These may hold a card. The server decides, and is silent about the rest. */
const SHARED_LANGUAGES = ["json", "jsonc", "jsonl", "markdown"];

function selector(languages: string[]) {
  return languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
}

export const ALL_DOCUMENTS = selector([...CARD_LANGUAGES, ...SHARED_LANGUAGES]);
export const CARD_DOCUMENTS = selector(CARD_LANGUAGES);

export function isCard(document: TextDocument): boolean {
  return CARD_LANGUAGES.includes(document.languageId);
}
