// `ask_user_question`: one question at a time, with a note box under each selected option.

import { h, withText } from "../../../client/dom.js";
import { icon } from "../../../client/icons.js";
import { words } from "./words.js";
import {
  RECOMMENDED,
  SKIPPED,
  afterClick,
  afterNote,
  afterTyping,
  answerTo,
  currentPick,
  isSettled,
  noteOn,
} from "./answers.js";

/** @import { Drawing } from "../../../client/dom.js" */
/** @import { Question, Questions } from "./programs.js" */
/** @import { Session } from "../session.js" */
/** @import { Drawable } from "../update.js" */
/** @import { Pick } from "./answers.js" */

const OPEN_QUESTION = "open question";
const UNANSWERED = "unanswered question";

/** @type {(request: Questions, drawable: Drawable, session: Session) => Drawing} */
export function drawQuestions({ questions }, { pointers }, session) {
  const traits = questions.map(({ id, question }) => ({ whole: `${id} ${question}`, name: id }));
  const identities = session.identities.of("questions", traits);
  const keyOf = (/** @type {number} */ index) => `question ${identities[index]}`;
  const goTo = (/** @type {number} */ index) => session.enter(OPEN_QUESTION, identities[index]);
  const picks = () =>
    questions.map((each, index) => currentPick(each, /** @type {Pick | undefined} */ (session.entered(keyOf(index)))));

  const last = questions.length - 1;
  const open = Math.max(identities.indexOf(session.entered(OPEN_QUESTION)), 0);
  const question = questions[open];
  const pick = picks()[open];
  const locked = session.sent !== null;
  const change = (/** @type {Pick} */ changed) => session.enter(keyOf(open), changed);

  const advance = () => {
    const all = picks();
    // Moving on needs this answer, and submitting needs them all.
    const unsettled = all.findIndex((each, index) => (index === open || open === last) && !isSettled(each));
    session.show(UNANSWERED, unsettled);
    if (unsettled < 0 && open === last) {
      return session.send(JSON.stringify({ answers: questions.map((each, index) => answerTo(each, all[index])) }));
    }
    goTo(unsettled < 0 ? open + 1 : unsettled);
    focusAnswer();
  };
  const skip = () => {
    change(SKIPPED);
    advance();
  };

  return h(
    "article",
    { key: "questions", class: "card questions", "data-pointer": pointers[open] },
    h(
      "header",
      { "aria-live": "polite" },
      question.header && h("span", { class: "chip" }, question.header),
      h("h2", { id: "question" }, question.question),
    ),
    drawChoices(question, pick, change, { locked, key: open }),
    h(
      "footer",
      { class: "actions" },
      last > 0 && drawPager(open, last, goTo),
      h(
        "span",
        { role: "status" },
        locked && h("span", { class: "success" }, icon("check"), words.sent),
        !locked && pick.skipped && h("span", { class: "muted" }, words.skipped),
        session.shown(UNANSWERED) === open && !isSettled(pick) && h("span", { class: "error" }, words.unanswered),
      ),
      h("button", { class: "button", disabled: locked, onclick: skip }, words.skip),
      h(
        "button",
        { class: "button primary", disabled: locked, onclick: advance },
        open < last ? words.next : words.submit,
      ),
    ),
  );
}

/** @type {(question: Question, pick: Pick, change: (pick: Pick) => void, state: { locked: boolean, key: number }) => Drawing} */
function drawChoices(question, pick, change, { locked, key }) {
  const options = (question.options ?? []).map(({ label, description }) => {
    const selected = pick.selected.includes(label);
    const box = h("input", {
      type: question.multiSelect ? "checkbox" : "radio",
      name: "answer",
      checked: selected,
      disabled: locked,
      onclick: () => change(afterClick(question, pick, label)),
    });
    const text = h(
      "span",
      {},
      h(
        "span",
        { class: "line option-label" },
        label.replace(RECOMMENDED, ""),
        RECOMMENDED.test(label) && h("span", { class: "chip", "data-tone": "info" }, words.recommended),
      ),
      description && h("span", { class: "line muted" }, description),
    );
    const note = h("textarea", {
      rows: 1,
      "aria-label": `${words.noteOn} ${label}`,
      placeholder: words.addNote,
      value: noteOn(pick, label),
      disabled: locked,
      oninput: withText((typed) => change(afterNote(pick, label, typed))),
    });
    return h("div", { class: "tile" }, h("label", { class: "option" }, box, text), selected && note);
  });
  const freeText = h("textarea", {
    rows: 1,
    "aria-label": words.ownAnswer,
    placeholder: words.ownAnswer,
    value: pick.custom,
    disabled: locked,
    oninput: withText((typed) => change(afterTyping(question, pick, typed))),
  });
  return h("div", { key, class: "options", role: "group", "aria-labelledby": "question" }, options, freeText);
}

/** @type {(open: number, last: number, goTo: (index: number) => void) => Drawing} */
function drawPager(open, last, goTo) {
  /** @type {(to: number, name: string, face: Drawing) => Drawing} */
  const button = (to, name, face) => {
    const onclick = () => goTo(to);
    return h("button", { class: "button quiet", "aria-label": name, disabled: to < 0 || to > last, onclick }, face);
  };
  return h(
    "div",
    { class: "pager" },
    button(open - 1, words.previous, icon("back")),
    h("span", { class: "muted" }, `${open + 1} / ${last + 1}`),
    button(open + 1, words.following, icon("forward")),
  );
}

/** The reader's next step is to answer the question that is now open. */
function focusAnswer() {
  const answer =
    document.querySelector(".questions :checked") ?? document.querySelector(".questions :is(input, textarea)");
  /** @type {HTMLElement | null} */ (answer)?.focus();
}
