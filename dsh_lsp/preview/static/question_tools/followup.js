// `followup`: a closing question over quick replies.

import { h } from "../../../client/dom.js";

/** @import { Drawing } from "../../../client/dom.js" */
/** @import { Followup } from "./programs.js" */
/** @import { Session } from "../session.js" */
/** @import { Drawable } from "../update.js" */

/** @type {(followup: Followup, drawable: Drawable, session: Session) => Drawing} */
export function drawFollowup({ hook, replies }, { pointers }, session) {
  const pills = replies.map((reply, index) =>
    h(
      "button",
      {
        class: session.sent === reply ? "pill picked" : "pill",
        "data-pointer": pointers[index],
        disabled: session.sent !== null,
        onclick: () => session.send(reply),
      },
      reply,
    ),
  );
  return h(
    "article",
    { key: "followup", class: "card followup" },
    hook && h("p", { class: "hook" }, `↳ ${hook}`),
    pills,
  );
}
