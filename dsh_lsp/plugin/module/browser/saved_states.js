// What a reader has entered in each card, and whether it was sent. It stays in this browser.

const PREFIX = "dsh-lsp.card/";

/**
 * The states that the browser would not store, because its storage is full or denied. They last until a reload.
 * @type {Map<string, unknown>}
 */
const unstored = new Map();
/** @type {Set<(event: { key: string | null }) => void>} */
const followers = new Set();

/**
 * @param {string} cardKey
 * @param {(state: unknown) => void} onSavedElsewhere By another tab, or by an earlier drawing whose submit ended late.
 */
export function savedState(cardKey, onSavedElsewhere) {
  const key = PREFIX + cardKey;
  const follow = (/** @type {{ key: string | null }} */ event) => event.key === key && onSavedElsewhere(read(key));
  followers.add(follow);
  addEventListener("storage", follow);
  return {
    load: () => read(key),
    /** @param {unknown} state */
    save(state) {
      write(key, state);
      for (const other of followers) if (other !== follow) other({ key });
    },
    stopFollowing() {
      followers.delete(follow);
      removeEventListener("storage", follow);
    },
  };
}

/** @param {string} key */
function read(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} state
 */
function write(key, state) {
  try {
    localStorage.setItem(key, JSON.stringify(state));
    unstored.delete(key);
  } catch {
    unstored.set(key, state);
  }
}
