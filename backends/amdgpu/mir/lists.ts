/** The lists that a block holds. None is made by a literal, for the reason that `ir/lists.ts` gives. */
import { listOf } from "../../../ir/lists.ts";

/** A list with one more item, which may be the same list. Most have one or two, and `push` would make room for 17. */
export function plus<Item>(list: Item[], item: Item): Item[] {
  if (list.length < 2) return list.length === 0 ? listOf(item) : listOf(list[0], item);
  list.push(item);
  return list;
}
