import { drawCard, formOf } from "../card/card.js";
import { h } from "../dom.js";
import { drawBoard } from "../question_tools/board.js";
import { drawFollowup } from "../question_tools/followup.js";
import { drawQuestions } from "../question_tools/questions.js";

/** @import { Field } from "../card/form.js" */
/** @import { Child } from "../dom.js" */
/** @import { Session } from "../session.js" */
/** @import { Update } from "../view.js" */

/**
 * What the reader would see, whether it can send anything, and the values that it holds.
 * @type {(update: Update, session: Session) => { drawing: Child, sends: boolean, fields: Field[] }}
 */
export function drawStage({ view, media }, session) {
  if (view.program === null) {
    const drawing =
      view.findings.length > 0 &&
      h("p", { class: "card draft nothing" }, "There is nothing to draw until the errors are fixed.");
    return { drawing, sends: false, fields: [] };
  }
  switch (view.tool) {
    case "card": {
      const form = formOf(view.program, view, session);
      const drawing = drawCard(view.program, form, view, session);
      if (view.draft) return { drawing, sends: false, fields: [] };
      return { drawing, sends: Boolean(view.program.ask), fields: [...form.fields.values()] };
    }
    case "followup":
      return { drawing: drawFollowup(view.program, view, session), sends: true, fields: [] };
    case "ask_user_choice":
      return { drawing: drawBoard(view.program, view, media, session), sends: true, fields: [] };
    case "ask_user_question":
      return { drawing: drawQuestions(view.program, view, session), sends: true, fields: [] };
  }
}
