// `ask_user_choice`: a pick-one board with pictures and sounds.

import { h } from "../../../client/dom.js";
import { icon } from "../../../client/icons.js";
import { drawMedia } from "./media.js";

/** @import { Child, Drawing } from "../../../client/dom.js" */
/** @import { Board } from "./programs.js" */
/** @import { Session } from "../session.js" */
/** @import { Drawable, Update } from "../update.js" */

const OPTION_WORD = { ru: "Вариант", en: "Option", zh: "选项" };
const PICKED_ROW = "picked row";

/** @type {(board: Board, drawable: Drawable, media: Update["media"], session: Session) => Drawing} */
export function drawBoard(board, { pointers, choiceLanguage }, media, session) {
  const locked = session.sent !== null;

  /** @type {(index: number, row: { label: string, description?: string, sends: string, media?: Child }) => Drawing} */
  const drawRow = (index, row) => {
    const picked = locked && session.shown(PICKED_ROW) === index;
    const onclick = () => {
      session.show(PICKED_ROW, index);
      session.send(row.sends);
    };
    return h(
      "li",
      { class: picked ? "tile picked" : "tile", "data-pointer": pointers[index] },
      row.media,
      h(
        "button",
        { class: "pick", "aria-pressed": String(picked), disabled: locked, onclick },
        h(
          "span",
          {},
          h("span", { class: "line option-label" }, row.label),
          h("span", { class: "line muted" }, row.description),
        ),
        h("span", { class: "tick" }, icon("check")),
      ),
    );
  };

  const rows = board.options.map((option, index) => {
    const label = asText(option.title ?? option.id ?? `${OPTION_WORD[choiceLanguage]} ${index + 1}`);
    return drawRow(index, {
      label,
      description: asText(option.description),
      sends: typeof option.value === "string" ? option.value : label,
      media: option.kind !== "text" && drawMedia(option, { label, index, localFiles: media }, session),
    });
  });
  const none = asText(board.noneLabel || "—");
  const [title, subtitle] = [asText(board.title), asText(board.subtitle)];
  return h(
    "article",
    { key: "board", class: "card board" },
    (title || subtitle) &&
      h("header", {}, title && h("h2", {}, title), h("span", { class: "line description" }, subtitle)),
    h("ul", {}, rows, drawRow(rows.length, { label: none, sends: none })),
  );
}

/**
 * The host lets any JSON through where its schema says string.
 * @param {unknown} value
 */
function asText(value) {
  if (value === undefined || value === null) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
