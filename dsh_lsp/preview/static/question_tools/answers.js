// How clicks and typing become the answer to one question of `ask_user_question`.

/** @import { Question } from "./programs.js" */
/** @typedef {{ selected: string[], notes: [label: string, note: string][], custom: string, skipped: boolean }} Pick */

export const RECOMMENDED = /(?:\(Recommended\)|（推荐）)$/;

/** @type {Pick} */
const BLANK = { selected: [], notes: [], custom: "", skipped: false };

/** @type {Pick} */
export const SKIPPED = { ...BLANK, skipped: true };

/**
 * The reader's pick, less what the author has since made impossible; at first, a recommended first option.
 * @type {(question: Question, entered: Pick | undefined) => Pick}
 */
export function currentPick({ options = [], multiSelect }, entered) {
  const labels = options.map(({ label }) => label);
  if (!entered) return { ...BLANK, selected: labels.slice(0, 1).filter((label) => RECOMMENDED.test(label)) };
  const selected = entered.selected.filter((label) => labels.includes(label));
  return { ...entered, selected: multiSelect ? selected : selected.slice(0, entered.custom ? 0 : 1) };
}

/** @type {(question: Question, pick: Pick, label: string) => Pick} */
export function afterClick({ multiSelect }, pick, label) {
  if (!multiSelect) return pick.selected.includes(label) ? pick : { ...BLANK, selected: [label] };
  const selected = pick.selected.includes(label)
    ? pick.selected.filter((other) => other !== label)
    : [...pick.selected, label];
  return { ...pick, selected, skipped: false };
}

/** @type {(question: Question, pick: Pick, custom: string) => Pick} */
export function afterTyping({ multiSelect }, pick, custom) {
  return { ...pick, selected: multiSelect ? pick.selected : [], custom, skipped: false };
}

/** @type {(pick: Pick, label: string, note: string) => Pick} */
export function afterNote(pick, label, note) {
  return { ...pick, notes: [...new Map(pick.notes).set(label, note)] };
}

/** @type {(pick: Pick, label: string) => string} */
export const noteOn = (pick, label) => new Map(pick.notes).get(label) ?? "";

/** @type {(pick: Pick) => boolean} */
export const isSettled = ({ selected, custom, skipped }) => skipped || selected.length > 0 || custom.trim() !== "";

/** @type {(question: Question, pick: Pick) => { id: string, selected: string[], custom?: string }} */
export function answerTo({ id, multiSelect }, pick) {
  const notes = pick.selected.map((label) => {
    const note = noteOn(pick, label).trim();
    return note && multiSelect ? `${label}: ${note}` : note;
  });
  const custom = [...notes, pick.custom.trim()].filter(Boolean).join("\n");
  return { id, selected: pick.selected, ...(custom && { custom }) };
}
