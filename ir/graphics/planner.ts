/** Builds a resource plan while a front end lifts. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Space, spaceOf } from "../memory.ts";
import type { OpInfo } from "../op_info.ts";
import { Op } from "../ops.ts";
import { bitWidth, intType, isFloat, Type } from "../types.ts";
import { type Guest, type GuestAnswers, PlanEvaluator, questionOf } from "./guest.ts";
import { maxBindings } from "./images.ts";
import type { Assumption, PlannedBuffer, PlannedImage, PlannedSampler, PlanValue, ResourcePlan } from "./plan.ts";

/** Whether a plan may have an op of the op table: it has an exact result, and takes and gives only integers. */
export function isPlanOp(op: OpInfo): boolean {
  if (op === Op.select) return true;
  return op.evaluate !== null && !op.T.some(isFloat) && !op.U.some(isFloat);
}

/** A list in which equal items are one. */
class Interned<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<string, number>();

  add(item: Item, key: string): number {
    let index = this.indices.get(key);
    if (index === undefined) this.indices.set(key, index = this.items.push(item) - 1);
    return index;
  }
}

/**
 * A value is its index in the plan. Values belong to no function, so a front end may lift once to trace its descriptors
 * and again with what it has learnt, with one planner.
 *
 * ```ts
 * const table = planner.apply(Op.pack, 64, planner.userData(0), planner.userData(1));
 * const words = [0, 4, 8, 12].map((offset) => planner.load(table, offset));
 * const sampler = planner.sampler({ words, slot: null, compares: false });
 * ```
 */
export class Planner {
  private readonly values = new Interned<PlanValue>();
  private images = new Interned<PlannedImage>();
  private samplers = new Interned<PlannedSampler>();
  private readonly buffers = new Interned<PlannedBuffer>();
  private readonly assumptions = new Map<string, Assumption>();
  private readonly guest: PlanEvaluator | GuestAnswers;

  /** @param guest What `assume` asks. */
  constructor(guest: Guest | GuestAnswers = {}) {
    this.guest = "answers" in guest ? guest : new PlanEvaluator(this.values.items, guest);
  }

  private value(op: string, bits: number, operands: readonly number[], imm: number): number {
    return this.values.add({ op, bits, operands, imm }, `${op} ${bits} ${operands} ${imm}`);
  }

  /** What a value is. */
  at(value: number): PlanValue {
    return this.values.items[value];
  }

  constant(word: number, bits = 32): number {
    return this.value("constant", bits, [], word >>> 0);
  }

  userData(index: number): number {
    return this.value("userData", 32, [], index);
  }

  /** A word of a constant bank, at the byte offset that a value gives. */
  bank(bank: number, offset: number): number {
    return this.value("bank", 32, [offset], bank);
  }

  /** A word of the guest's memory, at a constant distance from the 64-bit address that a value gives. */
  load(address: number, offset = 0): number {
    return this.value("load", 32, [address], offset);
  }

  /** An op for which {@link isPlanOp} holds, with a result of this width. */
  apply(op: OpInfo, bits: number, ...operands: number[]): number {
    return this.value(op.name, bits, operands, 0);
  }

  /** A value of 32 or 64 bits, for the code to use. The host will put it in the argument block. */
  emit(b: Builder, value: number): Inst {
    const { op, bits, imm } = this.at(value), type = intType(bits);
    return op === "constant" ? b.fn.constant(type, imm) : b.create(Op.planned, type, null, null, null, null, value);
  }

  /**
   * Reads some bits of a value now, and records that the code is right only while they stay so. Undefined if the guest
   * cannot say, unless there is a word to take `otherwise`.
   */
  assume(value: number, mask = -1, otherwise?: number): number | undefined {
    const { guest, assumptions } = this, { op, imm } = this.at(value), key = questionOf({ value, mask });
    if (op === "constant") return (imm & mask) >>> 0;
    if (!assumptions.has(key)) {
      const word = ("answers" in guest ? guest.answers[key] : guest.word(value)) ?? otherwise;
      if (word === undefined) return undefined;
      assumptions.set(key, { value, mask: mask >>> 0, equals: (word & mask) >>> 0 });
    }
    return assumptions.get(key)!.equals;
  }

  /** The index of an image, for an instruction to name; undefined past {@link maxBindings}. */
  image({ words, slot, shape, texel, usage }: PlannedImage): number | undefined {
    const index = this.images.add({ words, slot, shape, texel, usage }, `${words} ${slot} ${shape} ${texel} ${usage}`);
    return index < maxBindings ? index : undefined;
  }

  /** The same for a sampler. */
  sampler({ words, slot, compares }: PlannedSampler): number | undefined {
    const index = this.samplers.add({ words, slot, compares }, `${words} ${slot} ${compares}`);
    return index < maxBindings ? index : undefined;
  }

  /** The index of a buffer, for `bufferAddress` and `bufferBytes`. It is written if any mention of it says so. */
  buffer({ words, slot, address, bytes, written }: PlannedBuffer): number {
    const { buffers } = this,
      index = buffers.add({ words, slot, address, bytes, written }, `${words} ${slot} ${address}`);
    if (written) buffers.items[index] = { ...buffers.items[index], written };
    return index;
  }

  /** Drops the images and samplers, before a lifting that may bind them in other ways. */
  forgetImages(): void {
    this.images = new Interned();
    this.samplers = new Interned();
  }

  /** The plan so far, for a kernel's record. */
  finish(): ResourcePlan {
    return {
      values: this.values.items.slice(),
      images: this.images.items.slice(),
      samplers: this.samplers.items.slice(),
      buffers: this.buffers.items.slice(),
      fields: [],
      assumptions: [...this.assumptions.values()],
    };
  }
}

const failed = -1, open = -2;
/** The most places at which one value may be loaded again, on paths that meet. */
const maxSources = 64;

/**
 * Follows the values of one function back to the plan: through integer ops, loads of `constant` memory, and phis that
 * only pass one value on. A load's address must be the guest's, and its phis must have all their operands.
 */
export class Tracer {
  /** By instruction id: a value, `failed` or `open`. */
  private readonly found: (number | undefined)[] = [];
  /** By the id of a phi, its `sourcesOf`. */
  private readonly sources: (Inst[] | null | undefined)[] = [];

  /** @param root Gives the value of an instruction that only the front end understands. */
  constructor(private readonly planner: Planner, private readonly root?: (inst: Inst) => number | undefined) {}

  /** The value that an instruction always has; undefined if it depends on the lane, or on the path taken. */
  trace(inst: Inst): number | undefined {
    const { found } = this;
    inst = inst.current;
    for (const work = [inst]; work.length > 0;) {
      const next = work[work.length - 1], state = found[next.id];
      if (state === undefined) {
        const own = this.root?.(next), inputs = own === undefined ? this.inputsOf(next) : null;
        found[next.id] = own ?? (inputs === null ? failed : open);
        for (const input of inputs ?? []) if (found[input.id] === undefined) work.push(input);
        continue;
      }
      work.pop();
      if (state !== open) continue;
      const operands = this.inputsOf(next)!.map(({ id }) => found[id]!);
      found[next.id] = operands.some((value) => value < 0) ? failed : this.valueOf(next, operands);
    }
    return found[inst.id] === failed ? undefined : found[inst.id];
  }

  private inputsOf(inst: Inst): Inst[] | null {
    const { op, type } = inst;
    if (op === Op.const || op === Op.planned) return [];
    if (op === Op.phi) return this.sourcesOf(inst);
    if (op === Op.load) {
      return spaceOf(inst.aux) === Space.constant && bitWidth(type) >= 32 ? [inst.a, inst.b] : null;
    }
    if (op === Op.bitcast || op === Op.first) return [inst.a];
    return isPlanOp(op) ? Array.from({ length: inst.operandCount }, (_, i) => inst.operand(i)) : null;
  }

  /** The values that a phi and the phis behind it pass on; null if there are none, or too many. */
  private sourcesOf(phi: Inst): Inst[] | null {
    const { sources } = this, web = [phi], seen = new Set([phi.id]), found: Inst[] = [];
    if (sources[phi.id] !== undefined) return sources[phi.id]!;
    for (const member of web) {
      for (let i = 0; i < member.operandCount; i++) {
        const operand = member.operand(i), known = sources[operand.id];
        if (known === null) return sources[phi.id] = null;
        for (const value of known ?? [operand]) {
          if (value.op !== Op.undef && !seen.has(value.id)) (value.op === Op.phi ? web : found).push(value);
          seen.add(value.id);
        }
        if (found.length > maxSources) return sources[phi.id] = null;
      }
    }
    for (const member of found.length === 1 ? web : [phi]) sources[member.id] = found.length === 0 ? null : found;
    return sources[phi.id]!;
  }

  private valueOf(inst: Inst, operands: number[]): number {
    const { planner } = this, { op, type, imm } = inst, bits = bitWidth(type);
    const pair = (low: number, high: number): number => planner.apply(Op.pack, 64, low, high);
    if (op === Op.planned) return imm;
    if (op === Op.const) {
      return bits === 64 ? pair(planner.constant(imm), planner.constant(inst.aux)) : planner.constant(imm, bits);
    }
    if (op === Op.phi) return operands.every((value) => value === operands[0]) ? operands[0] : failed;
    if (op === Op.bitcast || op === Op.first) return operands[0];
    if (op === Op.load) {
      const [guard, address] = operands, low = planner.load(address, imm);
      const loaded = bits === 64 ? pair(low, planner.load(address, imm + 4)) : low;
      const zero = bits === 64 ? pair(planner.constant(0), planner.constant(0)) : planner.constant(0);
      return inst.a.isAllOnes ? loaded : planner.apply(Op.select, bits, guard, loaded, zero);
    }
    const whole = planner.at(operands[0]);
    if (whole.op === "pack" && type === Type.i32 && (op === Op.trunc || op === Op.high)) {
      return whole.operands[+(op === Op.high)];
    }
    return planner.apply(op, bits, ...operands);
  }
}
