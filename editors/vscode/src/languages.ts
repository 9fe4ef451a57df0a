// Which documents the server is shown.

import { languages, type TextDocument } from "vscode";

/** Cards have languages of their own, so that VS Code's JSON server does not report their syntax a second time. */
const CARD_LANGUAGES = ["dsh", "dshx", "dsh-lines"];

// These may hold a card. The server decides, and is silent about the rest.
const JSON_LANGUAGES = ["json", "jsonc", "jsonl"];
const MARKDOWN_LANGUAGES = ["markdown", "mdx", "skill", "prompt", "instructions", "chatagent"];

function selector(ids: string[]) {
  return ids.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
}

export const ALL_DOCUMENTS = selector([...CARD_LANGUAGES, ...JSON_LANGUAGES, ...MARKDOWN_LANGUAGES]);
export const CARD_DOCUMENTS = selector(CARD_LANGUAGES);

export function isCard(document: TextDocument): boolean {
  return CARD_LANGUAGES.includes(document.languageId);
}

export function isOneCard(document: TextDocument): boolean {
  return isCard(document) && document.languageId !== "dsh-lines";
}

export function mayHoldCard(document: TextDocument): boolean {
  return languages.match(ALL_DOCUMENTS, document) > 0;
}
