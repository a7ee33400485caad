/** A priority queue. */

/** A binary heap, whose top is the item that goes `before` all the others. */
export class Heap<Item> {
  private readonly items: Item[] = [];

  constructor(private readonly before: (a: Item, b: Item) => boolean) {}

  /** The first item, if there is any. */
  get top(): Item | undefined {
    return this.items[0];
  }

  /** Adds an item. */
  push(item: Item): void {
    const { items } = this;
    let at = items.length;
    for (; at > 0 && this.before(item, items[at - 1 >> 1]); at = at - 1 >> 1) items[at] = items[at - 1 >> 1];
    items[at] = item;
  }

  /** Removes the first item. */
  pop(): void {
    const { items } = this, item = items.pop()!;
    if (items.length === 0) return;
    let at = 0;
    for (let child = 1; child < items.length; at = child, child = 2 * at + 1) {
      if (child + 1 < items.length && this.before(items[child + 1], items[child])) child++;
      if (!this.before(items[child], item)) break;
      items[at] = items[child];
    }
    items[at] = item;
  }
}
