/**
 * Arrays that hold parts of a function, and are made for each block or phi.
 *
 * V8 watches every array and object literal. If the first hundred that one makes outlive a collection, as they do while
 * the heap is small, it makes the rest in the old generation. There a dead one keeps its whole function alive until a
 * full collection, which costs a sixth of all compile time. What `new`, `slice`, `map` and a rest parameter make is not
 * watched.
 */

/** `[...items]`. */
export function listOf<Item>(...items: Item[]): Item[] {
  return items;
}
