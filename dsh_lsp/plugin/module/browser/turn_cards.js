// The cards of a turn, below its answer.

import { mountCard } from "../../../client/index.js";
import { cardsAmong } from "./calls.js";
import { savedState } from "./saved_states.js";
import { WORDS } from "./words.js";

/** @import { Card as MountedCard } from "../../../client/index.js" */
/** @import { CardCall, Language, Page, TailProps } from "./types.d.ts" */

// DSH's variables follow its theme.
const DSH_LOOK = {
  "--card-font": "var(--dsw-font-family)",
  "--card-radius": "var(--dsw-radius-lg)",
  "--card-shadow": "none",
  "--card-surface": "var(--dsw-alias-bg-layer-1)",
  "--card-layer-1": "var(--dsw-alias-bg-module-platform)",
  "--card-layer-2": "color-mix(in srgb, var(--dsw-alias-label-primary) 9%, var(--dsw-alias-bg-layer-1))",
  "--card-line": "var(--dsw-alias-border-l2)",
  "--card-ink": "var(--dsw-alias-label-primary)",
  "--card-secondary": "var(--dsw-alias-label-secondary)",
  "--card-muted": "var(--dsw-alias-label-tertiary)",
  "--card-accent": "var(--dsw-alias-state-business-primary)",
  "--card-success": "var(--dsw-alias-state-success-primary)",
  "--card-warn": "var(--dsw-alias-state-warn-primary)",
  "--card-error": "var(--dsw-alias-state-error-primary)",
};
const COLUMN = { display: "grid", gridTemplateColumns: "minmax(0, 1fr)", gap: 12, width: "100%", ...DSH_LOOK };

/**
 * The submits that are on their way, by card. A reader who leaves and comes back meanwhile gets a new, unlocked card.
 * @type {Map<string, Promise<void>>}
 */
const sending = new Map();

/** @param {Page} page */
export function turnCards({ ctx, react, styles, useLanguage }) {
  const { createElement, useEffect, useMemo, useRef, useSyncExternalStore } = react;

  /** @param {{ sessionId: string, call: CardCall }} props */
  function Card({ sessionId, call }) {
    const language = useLanguage();
    const element = useRef(/** @type {HTMLDivElement | null} */ (null));
    const key = `${sessionId}/${call.callId}`;
    const card = useRef(/** @type {MountedCard | null} */ (null));
    const program = useMemo(() => programOf(call, language), [call.meta, language]);
    useEffect(() => {
      const saved = savedState(key, (state) => mounted.update({ state }));
      const mounted = mountCard(/** @type {HTMLDivElement} */ (element.current), {
        program,
        styles,
        language,
        state: saved.load(),
        onChange: saved.save,
        send: (text) => sendOnce(key, () => ctx.sessions.scope(sessionId).get("conversation").send(text)),
      });
      card.current = mounted;
      return () => {
        saved.stopFollowing();
        mounted.destroy();
      };
    }, [key]);
    useEffect(() => card.current?.update({ language, program }), [language, program]);
    return createElement("div", { ref: element, "data-dsh-lsp-card": call.callId });
  }

  return function TurnCards(/** @type {TailProps} */ { turn, sessionId, useChat }) {
    const source = useChat((chat) => chat.nodes.turnDataSource(turn.turn, "tool-call"));
    const rows = useSyncExternalStore(source.subscribe, source.getSnapshot);
    const calls = useMemo(() => cardsAmong(rows.map(({ root }) => root)), [rows]);
    if (!calls.length) return null;
    const cards = calls.map((call) => createElement(Card, { key: call.callId, sessionId, call }));
    return createElement("div", { style: COLUMN }, cards);
  };
}

/**
 * @param {string} key
 * @param {() => Promise<void>} send
 */
function sendOnce(key, send) {
  const promise = sending.get(key) ?? send().finally(() => sending.delete(key));
  sending.set(key, promise);
  return promise;
}

/**
 * A submit button or note that the author did not name is named in DSH's language.
 * @param {CardCall} call
 * @param {Language} language
 */
function programOf({ meta: { dshLsp, ...program } }, language) {
  const keys = Array.isArray(dshLsp?.defaultLabels) ? dshLsp.defaultLabels : [];
  const defaults = Object.entries(WORDS[language].submit).filter(([key]) => keys.includes(key));
  return defaults.length ? { ...program, submit: { ...program.submit, ...Object.fromEntries(defaults) } } : program;
}
