// What a reader has entered in each card, and whether it was sent. It stays in this browser.

const PREFIX = "dsh-lsp.card/";

/**
 * The states that the browser would not store, because its storage is full or denied. They last until a reload.
 * @type {Map<string, unknown>}
 */
const unsaved = new Map();

/** @param {string} key */
export function loadState(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {unknown} state
 */
export function saveState(key, state) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(state));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, state);
  }
}

/**
 * @param {string} key
 * @param {() => void} listener
 * @returns {() => void} Stops listening.
 */
export function onStateSavedElsewhere(key, listener) {
  const onStorage = (/** @type {StorageEvent} */ event) => event.key === PREFIX + key && listener();
  addEventListener("storage", onStorage);
  return () => removeEventListener("storage", onStorage);
}
