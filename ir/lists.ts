/**
 * Arrays that hold parts of a function, and are made for each block or phi.
 *
 * V8 watches every array and object literal. If the first hundred that one makes outlive a collection, as they do while
 * the heap is small, it makes the rest in the old generation. There a dead one keeps its whole function alive until a
 * full collection, which costs a sixth of all compile time. What `new`, `slice` and `map` make is not watched.
 */

const none: readonly unknown[] = [null].slice(1), two: readonly unknown[] = [null, null];

/** `[]`. */
export function emptyList<Item>(): Item[] {
  return none.slice() as Item[];
}

/** `[first, second]`. */
export function pair<Item>(first: Item, second: Item): Item[] {
  const list = two.slice() as Item[];
  list[0] = first;
  list[1] = second;
  return list;
}
