/** Analyses whose results are kept until the function changes. */
import type { Fn } from "../function.ts";

let count = 0;

/**
 * Wraps a computation so that it runs again only after a change: to the blocks and edges for `"graph"`, to anything
 * for `"code"`. A result describes the function as it was, so a pass may go on reading one while it makes changes.
 */
export function defineAnalysis<T>(dependsOn: "graph" | "code", compute: (fn: Fn) => T): (fn: Fn) => T {
  const slot = count++;
  return (fn) => {
    const version = dependsOn === "graph" ? fn.graphVersion : fn.version, cached = fn.cache[slot];
    if (cached !== undefined && cached.version === version) return cached.result as T;
    const result = compute(fn);
    fn.cache[slot] = { version, result };
    return result;
  };
}

/**
 * A record that each function keeps through every change. In a `WeakMap`, a value that leads back to its function would
 * keep that alive until a full collection.
 */
export function defineRecord<T>(make: () => T): (fn: Fn) => T {
  const slot = count++;
  return (fn) => (fn.cache[slot] ??= { version: 0, result: make() }).result as T;
}
