/**
 * A guest wave on a narrower host. Each value becomes several parts, and host lane `l` holds guest lane
 * `part * hostSize + l` in each. Every lane is present throughout, since flow is uniform and waves are whole.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { int32Table } from "../../ir/side_tables.ts";
import { maskType, Type } from "../../ir/types.ts";

/** The parts of every value. A value that has been given none is shared: it stands for all of its parts. */
export class Parts {
  /** How many parts a value has. */
  readonly count: number;
  /** By value id, one more than the index of its first part in `all`. */
  private readonly start: Int32Array;
  private readonly all: Inst[] = [];

  constructor(readonly b: Builder, readonly waveSize: number, readonly hostSize: number) {
    this.count = waveSize / hostSize;
    this.start = int32Table(b.fn.idLimit);
  }

  /** Whether one value stands for all the parts of this one. */
  isShared(value: Inst): boolean {
    return value.id >= this.start.length || this.start[value.id] === 0;
  }

  /** One part of a value. */
  get(value: Inst, part: number): Inst {
    return this.isShared(value) ? value : this.all[this.start[value.id] - 1 + part];
  }

  /** Makes room for the parts of a value, which `set` then fills. */
  reserve(value: Inst): void {
    this.start[value.id] = this.all.length + 1;
    for (let part = 0; part < this.count; part++) this.all.push(value);
  }

  /** Records one part of a value. */
  set(value: Inst, part: number, copy: Inst): void {
    this.all[this.start[value.id] - 1 + part] = copy;
  }

  /** Whether a predicate holds in any lane of the guest wave, by one host vote. */
  any(predicate: Inst): Inst {
    const { b } = this;
    let some = b.fn.false;
    for (let part = 0; part < this.count; part++) some = b.or(some, this.get(predicate, part));
    return b.unary(Op.any, some);
  }

  /** The ballot of the guest lanes from `firstLane` on: all of the wave, or half of a wave of 128. */
  ballot(predicate: Inst, firstLane: number): Inst {
    const { b, hostSize } = this, firstPart = firstLane / hostSize, type = maskType(this.waveSize);
    if (hostSize === 64) return b.ballot(this.get(predicate, firstPart), hostSize);
    const words = [b.i32(0), b.i32(0)];
    for (let lane = 0; lane < Math.min(this.waveSize, 64); lane += hostSize) {
      const own = this.get(predicate, firstPart + lane / hostSize);
      const bits = own.isAllOnes ? b.i32(2 ** hostSize - 1) : b.ballot(own, hostSize);
      words[lane >> 5] = b.or(words[lane >> 5], b.shl(bits, lane & 31));
    }
    return type === Type.i64 ? b.pack(words[0], words[1]) : words[0];
  }
}
