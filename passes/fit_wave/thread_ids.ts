/**
 * A thread's place in its workgroup, as arithmetic on `threadIndex`. Each form starts with a test of the workgroup's
 * size alone, so that the usual case folds away once a driver knows that size.
 */
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Kernel } from "../../ir/kernel.ts";
import { Op } from "../../ir/ops.ts";

/** Builds facts about the workgroup at the start of a kernel, each when it is first asked for. */
export class Workgroup {
  readonly builder: Builder;
  private readonly sizes: Inst[] = [];
  private readonly ids: Inst[] = [];
  private knownIndex?: Inst;
  private knownThreads?: Inst;
  private knownRow?: Inst;
  private knownLive?: Inst;

  constructor(fn: Fn, private readonly kernel: Kernel) {
    this.builder = new Builder(fn).before(fn.entry.first!);
  }

  /** `threadIndex`. */
  get index(): Inst {
    return this.knownIndex ??= this.builder.nullary(Op.threadIndex);
  }

  /** How many lanes run the workgroup under the kernel's record. */
  get lanes(): Inst {
    const b = this.builder, { padding, threadsPerLane } = this.kernel;
    const batches = b.binary(Op.udiv, b.add(this.threads, padding - 1), padding);
    return b.mul(batches, padding / threadsPerLane);
  }

  /** `threadLive`. */
  get live(): Inst {
    const { padding, threadsPerLane } = this.kernel;
    if (padding === 1 && threadsPerLane === 1) return this.builder.fn.true;
    return this.knownLive ??= threadsPerLane === 1
      ? this.below(this.threads, padding)
      : this.builder.ult(this.index, this.threads);
  }

  /** Whether `threadIndex` is below `count`, given that it is below `count` rounded up to `multiple`. */
  below(count: Inst, multiple: number): Inst {
    const b = this.builder, even = b.eq(b.binary(Op.urem, count, multiple), 0);
    return even.isAllOnes ? even : b.or(even, b.ult(this.index, count));
  }

  /** `threadId`. */
  id(axis: number): Inst {
    const b = this.builder;
    if (axis > 0) return this.ids[axis] ??= b.binary(axis === 1 ? Op.urem : Op.udiv, this.row, this.size(1));
    return this.ids[0] ??= b.select(this.oneRow, this.index, b.binary(Op.urem, this.index, this.size(0)));
  }

  private get oneRow(): Inst {
    return this.builder.binary(Op.ule, this.lanes, this.size(0));
  }

  private get row(): Inst {
    const b = this.builder;
    return this.knownRow ??= b.select(this.oneRow, 0, b.binary(Op.udiv, this.index, this.size(0)));
  }

  private get threads(): Inst {
    const b = this.builder;
    return this.knownThreads ??= b.mul(b.mul(this.size(0), this.size(1)), this.size(2));
  }

  private size(axis: number): Inst {
    const b = this.builder, { block } = this.kernel;
    return this.sizes[axis] ??= block === null ? b.nullary(Op.groupSize, axis) : b.i32(block[axis]);
  }
}

/** Replaces every `threadId` and `threadLive`. */
export function lowerThreadIds(fn: Fn, kernel: Kernel): void {
  const found = fn.find(Op.threadId, Op.threadLive);
  if (found.length === 0) return;
  const group = new Workgroup(fn, kernel);
  const values = found.map((inst) => {
    group.builder.origin = inst.origin;
    return inst.op === Op.threadId ? group.id(inst.imm) : group.live;
  });
  found.forEach((inst, i) => fn.replace(inst, values[i]));
}
