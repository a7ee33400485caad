/**
 * Gives each lane several threads. An instruction that is not uniform is repeated for each part, before the next one
 * starts, so the threads stay in step as a wave's lanes do. A uniform one stays as it is.
 */
import { knownBits } from "../../ir/analyses/known_bits.ts";
import { structure } from "../../ir/analyses/structure.ts";
import { type Uniformity, uniformity } from "../../ir/analyses/uniformity.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import { continuesRead, createImageInst } from "../../ir/graphics/images.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Kernel } from "../../ir/kernel.ts";
import { maxInstructions } from "../../ir/limits.ts";
import { Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { type LaneTable, LaneTables, sameLanes } from "./lane_tables.ts";
import { Parts } from "./parts.ts";
import { gather, partsAllowedBy, permute, readLane } from "./shuffles.ts";

/**
 * Whether `next` may be done for one thread before `inst` is done for another. Keeping such a run together for each
 * thread lets a back end test its guard once.
 */
function continuesRun(inst: Inst, next: Inst): boolean {
  if (inst.op.attribute === "image") return next.op === inst.op && continuesRead(next);
  if (next.op !== inst.op || next.a !== inst.a) return false;
  return !inst.op.writes || (inst.op === Op.store && spaceOf(inst.aux) === Space.private && next.aux === inst.aux);
}

class Multiplier {
  private readonly b: Builder;
  private readonly facts: Uniformity;
  private readonly parts: Parts;
  private readonly tables: LaneTables;
  private readonly phis: Inst[] = [];
  /** The parts of shuffles with no known pattern. Each has an unknown word standing in for it until its lane is built. */
  private readonly gathers: { standIn: Inst; value: Inst; lane: Inst }[] = [];
  /** The distance from one thread's private memory to the next's. */
  private readonly privateStride: number;
  private readonly idCeiling: number;

  constructor(private readonly fn: Fn, fitted: Kernel) {
    const { waveSize } = fn.kernel!;
    this.b = new Builder(fn);
    this.facts = uniformity(fn);
    this.parts = new Parts(this.b, waveSize, fitted.waveSize);
    this.tables = new LaneTables(fn, waveSize);
    this.privateStride = fitted.privateBytes / this.parts.count;
    this.idCeiling = fn.idLimit + maxInstructions;
    fn.kernel = fitted;
  }

  run(): void {
    const { fn, parts } = this;
    for (const block of structure(fn).order) {
      for (let inst = block.first; inst !== null; this.checkSize()) inst = this.expand(fn.focus = inst);
    }
    for (const phi of this.phis) {
      for (let part = 0; part < parts.count; part++) {
        const copy = parts.get(phi, part);
        for (let i = 0; i < phi.operandCount; i++) copy.setOperand(i, parts.get(phi.operand(i), part));
      }
    }
    if (this.gathers.length === 0) return;
    const known = knownBits(fn);
    for (const { standIn, value, lane } of this.gathers) {
      this.b.before(standIn);
      fn.replace(standIn, gather(parts, value, lane.current, partsAllowedBy(parts, known, lane)));
      this.checkSize();
    }
  }

  private checkSize(): void {
    if (this.fn.idLimit <= this.idCeiling) return;
    throw new Refusal({
      message: `carrying ${this.parts.count} threads in each lane would add more than ${maxInstructions} instructions`,
      help: "compile for a host with a wider subgroup",
    });
  }

  /** Expands an instruction, or a run that starts with it, and gives the one to go on with. */
  private expand(inst: Inst): Inst | null {
    const { fn, parts } = this, { op, next } = inst, b = this.b.before(inst);
    if (op.changesLanes) {
      throw new Refusal({
        message: `\`${op.name}\` cannot be done for one of the ${parts.count} threads that a lane carries on this host`,
        inst,
        help: `compile for a subgroup size of at least ${parts.waveSize}`,
      });
    }
    if (this.facts.isUniform(inst)) {
      if (op.convergent && !op.effect) fn.replace(inst, this.agreed(inst));
      return next;
    }
    if (op.guarded || op.attribute === "image") return this.expandRun(inst);
    parts.reserve(inst);
    const table = this.tables.add(inst);
    if (op === Op.phi) {
      this.phis.push(inst);
      for (let part = 0; part < parts.count; part++) parts.set(inst, part, b.phi(inst.block!, inst.type));
    } else if (op === Op.laneId || op === Op.threadIndex) this.numberThreads(inst);
    else {
      for (let part = 0; part < parts.count; part++) {
        parts.set(inst, part, (table && this.known(inst, table, part)) ?? this.copy(inst, part));
      }
    }
    fn.remove(inst);
    return next;
  }

  /** A cross-lane op with one result for the whole wave. */
  private agreed(inst: Inst): Inst {
    const { b, parts } = this, { op, a } = inst;
    if (op === Op.ballot) {
      return parts.isShared(a) ? b.select(a, b.constant(inst.type, this.allLanes), 0) : parts.ballot(a, 0);
    }
    if (parts.isShared(a)) return a;
    if (op === Op.any) return parts.any(a);
    return readLane(parts, a, op === Op.first ? b.i32(0) : inst.b);
  }

  private get allLanes(): number {
    return this.parts.waveSize < 32 ? 2 ** this.parts.waveSize - 1 : -1;
  }

  private numberThreads(inst: Inst): void {
    const { b, parts } = this, { count, hostSize } = parts;
    let start = b.nullary(Op.laneId);
    if (inst.op === Op.threadIndex) {
      start = b.or(b.shl(b.and(b.nullary(Op.threadIndex), -hostSize), Math.log2(count)), start);
    }
    for (let part = 0; part < count; part++) parts.set(inst, part, b.or(start, part * hostSize));
  }

  /** A part that its table shows to be a constant, or equal to an earlier part. */
  private known(inst: Inst, table: LaneTable, part: number): Inst | undefined {
    const { hostSize } = this.parts, lane = part * hostSize;
    if (sameLanes(table, lane, lane + 1, hostSize - 1)) {
      return this.fn.constant(inst.type, table[2 * lane], table[2 * lane + 1]);
    }
    for (let earlier = 0; earlier < part; earlier++) {
      if (sameLanes(table, lane, earlier * hostSize, hostSize)) return this.parts.get(inst, earlier);
    }
    return undefined;
  }

  private copy(inst: Inst, part: number): Inst {
    const { b, parts } = this, { op } = inst, count = inst.operandCount;
    if (op === Op.shuffle) return this.shuffle(inst, part);
    if (op === Op.ballot) {
      const lane = part * parts.hostSize;
      return lane % 64 === 0 ? parts.ballot(inst.a, lane) : parts.get(inst, part - 1);
    }
    const x = parts.get(inst.a, part);
    const y = count > 1 ? parts.get(inst.b, part) : null, z = count > 2 ? parts.get(inst.c, part) : null;
    return b.emit(op, inst.type, x, y, z, inst.imm);
  }

  private shuffle(inst: Inst, part: number): Inst {
    const { parts } = this, value = inst.a, lane = parts.get(inst.b, part), pattern = this.tables.of(inst.b);
    if (parts.isShared(value)) return value;
    if (pattern !== undefined) return permute(parts, value, lane, pattern, part);
    const standIn = this.b.nullary(Op.groupId);
    this.gathers.push({ standIn, value, lane });
    return standIn;
  }

  private expandRun(first: Inst): Inst | null {
    const { b, fn, parts } = this;
    let end = first.next!;
    while (continuesRun(first, end) && !this.facts.isUniform(end)) end = end.next!;
    for (let inst = first; inst !== end; inst = inst.next!) parts.reserve(inst);
    for (let part = 0; part < parts.count; part++) {
      for (let inst = first; inst !== end; inst = inst.next!) {
        b.origin = inst.origin;
        parts.set(inst, part, inst.op.variadic ? this.copyImage(inst, part) : this.copyGuarded(inst, part));
      }
    }
    for (let inst = first; inst !== end; inst = inst.next!) fn.remove(inst);
    return end;
  }

  private copyImage(inst: Inst, part: number): Inst {
    const list = Array.from({ length: inst.operandCount }, (_, i) => this.parts.get(inst.operand(i), part));
    return createImageInst(this.b, inst.op, inst.type, list, inst.imm, inst.aux);
  }

  private copyGuarded(inst: Inst, part: number): Inst {
    const { b, parts } = this, { op } = inst, count = inst.operandCount, guard = parts.get(inst.a, part);
    if (guard.isZero && !op.effect) return this.fn.constant(inst.type, 0);
    const isPrivate = count > 1 && spaceOf(inst.aux) === Space.private;
    return b.create(
      op,
      inst.type,
      guard,
      count > 1 ? parts.get(inst.b, part) : null,
      count > 2 ? parts.get(inst.c, part) : null,
      count > 3 ? parts.get(inst.d, part) : null,
      isPrivate ? inst.imm + part * this.privateStride | 0 : inst.imm,
      inst.aux,
    );
  }
}

/** Rewrites a kernel for the narrower waves of the record `fitted`. Flow must be uniform, and every wave whole. */
export function multiply(fn: Fn, fitted: Kernel): void {
  new Multiplier(fn, fitted).run();
}
