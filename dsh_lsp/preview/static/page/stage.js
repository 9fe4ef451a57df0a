import { drawCard } from "../../../client/card/card.js";
import { h } from "../../../client/dom.js";
import { drawBoard } from "../question_tools/board.js";
import { drawFollowup } from "../question_tools/followup.js";
import { drawQuestions } from "../question_tools/questions.js";

/** @import { Field } from "../../../client/card/form.js" */
/** @import { Drawing } from "../../../client/dom.js" */
/** @import { Session } from "../../../client/session.js" */
/** @import { Drawable, Update } from "../view.js" */
/**
 * @typedef {{ label: string, tabs: string[], goTo: () => void }} Blocker A required field that stopped a submit.
 * @typedef {{ pointer: string, text: string }} HostNote Something about a node that the host hides from the reader.
 * @typedef {object} Stage What the reader would see, and what the author should know about it.
 * @property {Drawing} drawing
 * @property {boolean} [sends]
 * @property {Field[]} [fields]
 * @property {Blocker[]} [blockers]
 * @property {HostNote[]} [notes]
 */

/** @type {(drawable: Drawable, media: Update["media"], session: Session) => Stage} */
export function drawStage(drawable, media, session) {
  switch (drawable.tool) {
    case "card":
      return drawCard(drawable.program, drawable, session);
    case "followup":
      return { drawing: drawFollowup(drawable.program, drawable, session), sends: true };
    case "ask_user_choice":
      return { drawing: drawBoard(drawable.program, drawable, media, session), sends: true };
    case "ask_user_question":
      return { drawing: drawQuestions(drawable.program, drawable, session), sends: true };
    case null:
      return {
        drawing: h("p", { class: "card draft nothing" }, "There is nothing to draw until the errors are fixed."),
      };
  }
}
