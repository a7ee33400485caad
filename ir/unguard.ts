/**
 * Turns guards into branches. Neighbouring accesses under one guard share an `if`, and a load that cannot fault runs in
 * every lane instead.
 *
 * ```
 * %x = load global %p if %g         branch %g, ^then, ^join
 * %y = add %x, 1                →  ^then: %x1 = load global %p; store global %q, (add %x1, 1)
 * store global %q, %y if %g        ^join: %x = phi [0, ^entry], [%x1, ^then]; %y = add %x, 1
 * ```
 *
 * A pure instruction among the accesses still has a value where the guard is false. So it moves before the `if` when it
 * can; otherwise it stays after it, and is copied in if an access needs it.
 */
import { accessBytes, argumentOffset, isAccess } from "./accesses.ts";
import type { Builder } from "./builder.ts";
import type { Inst } from "./instruction.ts";
import { alignmentOf, isVolatile, Space, spaceOf } from "./memory.ts";
import { Op } from "./ops.ts";
import { Type } from "./types.ts";
import { buildIf } from "./control.ts";
import { int32Table, uint8Table } from "./side_tables.ts";

/** The most pure instructions between two accesses of a run. A longer stretch is not worth copying. */
const widestGap = 32;

/** How an instruction in the run at hand stands to it. */
const Mark = { outside: 0, dependent: 1, needed: 2 } as const;

/** Removes guards, given the accesses of a function in the order of their blocks. */
export class Unguarder {
  private readonly b: Builder;
  /** By id, a member of `Mark`. It is cleared after each run. */
  private readonly marks: Uint8Array;
  /** By id of a needed instruction, its index among the copies. */
  private readonly copyIndex: Int32Array;
  /** The address last made harmless. The loads of a span must go on sharing one. */
  private last: { readonly guard: Inst; readonly address: Inst; readonly harmless: Inst } | null = null;

  constructor(b: Builder) {
    this.b = b;
    this.marks = uint8Table(b.fn.idLimit);
    this.copyIndex = int32Table(b.fn.idLimit);
  }

  /** Removes the guard of an access, and of those that it takes into its run. */
  unguard(access: Inst): void {
    const b = this.b.before(access), { fn } = b, guard = access.a;
    if (guard.isZero) {
      return access.op === Op.store ? fn.remove(access) : fn.replace(access, fn.constant(access.type, 0));
    }
    const address = access.op === Op.load && !isVolatile(access.aux) ? this.harmlessAddress(access) : null;
    if (address === null) return this.branchRound(access, lastOfRun(access));
    fn.replace(access, b.select(guard, b.load(access.type, fn.true, address, access.imm, access.aux), 0));
  }

  /** An address for a load that is its own where its guard is true, and cannot fault elsewhere; null if there is none. */
  private harmlessAddress(load: Inst): Inst | null {
    const { kernel } = this.b.fn, { a: guard, b: address } = load, space = spaceOf(load.aux);
    if (kernel === null) return null;
    if (address.type === Type.i64) return fits(load, argumentOffset(load), kernel.argumentBytes) ? address : null;
    const size = space === Space.shared ? Infinity : kernel.privateBytes;
    if (address.isConstant) return fits(load, address.imm + load.imm, size) ? address : null;
    if (!fits(load, load.imm, size)) return null;
    const { last } = this;
    if (last?.guard === guard && last.address === address && last.harmless.block === load.block) return last.harmless;
    return (this.last = { guard, address, harmless: this.b.select(guard, address, 0) }).harmless;
  }

  private branchRound(first: Inst, last: Inst): void {
    const { b, marks } = this, guard = first.a, run = this.hoistIndependent(first, last);
    for (let i = run.length - 1; i >= 0; i--) {
      const inst = run[i];
      if (!inst.op.pure) marks[inst.id] = Mark.needed;
      if (marks[inst.id] !== Mark.needed) continue;
      for (let k = inst.operandCount - 1; k >= 0; k--) {
        if (this.inRun(inst.operand(k))) marks[inst.operand(k).id] = Mark.needed;
      }
    }
    const results = run.filter((inst) => !inst.op.pure && inst.type !== Type.void);
    const phis = buildIf(b.before(first), guard, () => {
      const copies: Inst[] = [];
      for (const inst of run) {
        if (marks[inst.id] === Mark.needed) this.copyIndex[inst.id] = copies.push(this.copy(inst, guard, copies)) - 1;
      }
      return results.map((inst) => copies[this.copyIndex[inst.id]]);
    }, results.map((inst) => b.fn.constant(inst.type, 0)));
    results.forEach((inst, i) => b.fn.replace(inst, phis[i]));
    for (const inst of run) {
      marks[inst.id] = Mark.outside;
      if (inst.op === Op.store) b.fn.remove(inst);
    }
  }

  private inRun(value: Inst): boolean {
    return value.id < this.marks.length && this.marks[value.id] !== Mark.outside;
  }

  /** Moves what does not depend on the run's accesses before them, and marks and gives the rest. */
  private hoistIndependent(first: Inst, last: Inst): Inst[] {
    const { fn } = this.b, run: Inst[] = [], end = last.next;
    for (let inst = first, next: Inst; inst !== end; inst = next) {
      next = inst.next!;
      let dependent = !inst.op.pure;
      for (let k = inst.operandCount - 1; k >= 0 && !dependent; k--) dependent = this.inRun(inst.operand(k));
      if (dependent) {
        this.marks[inst.id] = Mark.dependent;
        run.push(inst);
      } else {
        fn.remove(inst);
        fn.insert(inst, first.block!, first);
      }
    }
    return run;
  }

  /** An instruction as it is where the guard is true. */
  private copy(inst: Inst, guard: Inst, copies: readonly Inst[]): Inst {
    const { b } = this, x = this.inner(inst, 0, guard, copies)!, y = this.inner(inst, 1, guard, copies);
    const z = this.inner(inst, 2, guard, copies);
    b.origin = inst.origin;
    if (inst.op.pure) return b.emit(inst.op, inst.type, x, y, z, inst.imm);
    return b.create(inst.op, inst.type, x, y, z, this.inner(inst, 3, guard, copies), inst.imm, inst.aux);
  }

  private inner(inst: Inst, index: number, guard: Inst, copies: readonly Inst[]): Inst | null {
    if (index >= inst.operandCount) return null;
    const value = inst.operand(index);
    return value === guard ? this.b.fn.true : this.inRun(value) ? copies[this.copyIndex[value.id]] : value;
  }
}

/** Whether a load at `offset` in `size` bytes is inside them, and as aligned as it claims. */
function fits(load: Inst, offset: number, size: number): boolean {
  return offset >= 0 && offset + accessBytes(load) <= size && offset % alignmentOf(load.aux) === 0;
}

/** The last access under the same guard that only such accesses and a few pure instructions part from `first`. */
function lastOfRun(first: Inst): Inst {
  let last = first;
  for (let inst = first.next!, gap = 0; gap <= widestGap; inst = inst.next!) {
    if (inst.op.pure) gap++;
    else if (isAccess(inst) && inst.a === first.a) last = inst, gap = 0;
    else break;
  }
  return last;
}
