/**
 * Each node of a view holds, under this key, its template and that template's index among its siblings. So a node can
 * be recognised in the next view, although hidden nodes are left out. Being a symbol, it is no part of the view's JSON.
 */
export const ORIGIN = Symbol("origin");
