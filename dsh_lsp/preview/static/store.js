/**
 * Where the page keeps JSON values over a reload.
 * @typedef {{ get(key: string): any, set(key: string, value: unknown): void }} Store
 */

/**
 * Sandboxed frames have no storage, and it can be full. Then values last until the page is reloaded.
 * @type {Store}
 */
export const tabStore = {
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(`dsh-lsp:${key}`) ?? "null");
    } catch {
      return null;
    }
  },
  set(key, value) {
    try {
      sessionStorage.setItem(`dsh-lsp:${key}`, JSON.stringify(value));
    } catch {
      // The page goes on with what it has in memory.
    }
  },
};
