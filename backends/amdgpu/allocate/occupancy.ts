/** Which registers of a file are taken in which slots. */
import { int32Table } from "../../../ir/side_tables.ts";
import type { Range } from "./range.ts";

/**
 * For each 32 registers, a segment tree of bit sets. Two segments overlap when one starts inside the other, so a node
 * has the registers that are taken all through it and those that start being taken within it. A question about all 32
 * at once takes logarithmic time, however long the segment is.
 */
export class Occupancy {
  readonly #slots: number;
  readonly #trees: (Int32Array | undefined)[] = [];

  constructor(slots: number) {
    this.#slots = slots;
  }

  /** A bit for each of the registers from `32 * word` on that is taken somewhere in a range. */
  taken(word: number, range: Range): number {
    const tree = word < this.#trees.length ? this.#trees[word] : undefined;
    if (tree === undefined) return 0;
    let bits = 0;
    for (let i = 0; i < range.length; i += 3) {
      let low = range[i] + this.#slots, high = range[i + 1] + this.#slots;
      for (let node = low; node > 0; node >>= 1) bits |= tree[2 * node];
      // An odd end is a node of the segment. Masks pick those, since branches on them could not be predicted.
      for (; low < high; low = low + 1 >> 1, high >>= 1) {
        bits |= tree[2 * low + 1] & (low << 31 >> 31) | tree[2 * high - 1] & (high << 31 >> 31);
      }
    }
    return bits;
  }

  take(register: number, range: Range): void {
    const tree = this.#trees[register >> 5] ??= int32Table(4 * this.#slots), bit = 1 << register;
    for (let i = 0; i < range.length; i += 3) {
      let low = range[i] + this.#slots, high = range[i + 1] + this.#slots;
      for (let node = low; node > 0 && (tree[2 * node + 1] & bit) === 0; node >>= 1) tree[2 * node + 1] |= bit;
      for (; low < high; low = low + 1 >> 1, high >>= 1) {
        tree[2 * low] |= bit & (low << 31 >> 31);
        tree[2 * high - 2] |= bit & (high << 31 >> 31);
      }
    }
  }
}
