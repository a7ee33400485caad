/** The guest's state at a draw or a dispatch, and what a resource plan comes to in it. */
import { Slots } from "../evaluate/slots.ts";
import { Op, type OpName } from "../ops.ts";
import { intType, lowMask } from "../types.ts";
import type { Assumption, Descriptor, PlanValue, ResourcePlan } from "./plan.ts";

/** What a plan reads. Each method gives a 32-bit word, or undefined where the guest has none. */
export interface Guest {
  readonly userData?: ArrayLike<number | undefined>;
  load?(address: number): number | undefined;
  bank?(bank: number, offset: number): number | undefined;
}

/** All that one compile asks of a guest, as plain data: the `equals` of each assumption, by its {@link questionOf}. */
export interface GuestAnswers {
  readonly answers: Readonly<Record<string, number>>;
}

/** A name for what an assumption asks, which is the same each time that one input is lifted. */
export function questionOf({ value, mask }: Pick<Assumption, "value" | "mask">): string {
  return `${value}&${(mask >>> 0).toString(16)}`;
}

/** A stretch of the guest's memory. */
export interface GuestRange {
  readonly address: number;
  readonly bytes: Uint8Array;
}

/** A `load` for a guest whose memory is these ranges. */
export function loadFrom(ranges: readonly GuestRange[]): NonNullable<Guest["load"]> {
  return (address) => {
    const range = ranges.find((each) => address >= each.address && address + 4 <= each.address + each.bytes.length);
    return range && new DataView(range.bytes.buffer).getUint32(range.bytes.byteOffset + address - range.address, true);
  };
}

const slots = new Slots();

/** The values of a plan in one guest, worked out as they are asked for. A value that the guest lacks is missing. */
export class PlanEvaluator {
  /** By value: its words, or undefined if it is missing. */
  private readonly low: (number | undefined)[] = [];
  private readonly high: number[] = [];
  private readonly done: boolean[] = [];

  /** `values` may grow. */
  constructor(private readonly values: readonly PlanValue[], private readonly guest: Guest) {}

  /** The low (0) or high word of a value, unsigned. */
  word(index: number, half = 0): number | undefined {
    for (const work = [index]; work.length > 0;) {
      const next = work[work.length - 1], open = this.values[next].operands.find((each) => !this.done[each]);
      if (open !== undefined) work.push(open);
      else if (!this.done[work.pop()!]) this.evaluate(next);
    }
    const low = this.low[index];
    return low === undefined ? undefined : (half === 0 ? low : this.high[index]) >>> 0;
  }

  /** A value as an unsigned number, which is exact up to 2 ** 53. */
  number(index: number): number | undefined {
    const low = this.word(index);
    return low === undefined ? undefined : low + (this.high[index] >>> 0) * 2 ** 32;
  }

  private evaluate(index: number): void {
    const { low, high, guest } = this, { op, bits, operands, imm } = this.values[index], [a, b = a, c = a] = operands;
    this.done[index] = true;
    high[index] = 0;
    if (op === "constant") low[index] = imm;
    else if (op === "userData") low[index] = guest.userData?.[imm];
    else if (low[a] === undefined) return;
    else if (op === "load") low[index] = guest.load?.(this.number(a)! + imm);
    else if (op === "bank") low[index] = guest.bank?.(imm, low[a] >>> 0);
    else if (op === "select") [low[index], high[index]] = low[a] ? [low[b], high[b]] : [low[c], high[c]];
    else if (low[b] !== undefined) {
      const type = intType(bits), from = intType(this.values[a].bits);
      Object.assign(slots, { type, from, imm, aLow: low[a] | 0, aHigh: high[a], bLow: low[b] | 0, bHigh: high[b] });
      Op[op as OpName].evaluate!(slots);
      low[index] = slots.low & lowMask(type);
      high[index] = bits === 64 ? slots.high : 0;
    }
  }
}

/** A buffer in one guest. What the plan does not say, or the guest lacks, is null. */
export interface EvaluatedBuffer {
  readonly words: readonly number[] | null;
  readonly address: number | null;
  readonly bytes: number | null;
}

/** Where the host has put a buffer. */
export interface HostBuffer {
  readonly address: bigint;
  readonly bytes: number;
}

/** A plan in one guest. Its lists go with the plan's. */
export interface EvaluatedPlan {
  /** Whether every assumption holds. If not, this guest needs a compile of its own. */
  readonly holds: boolean;
  /** Each one's descriptor; null if the guest lacks a word of it, as it may where the code will not use it. */
  readonly images: readonly (readonly number[] | null)[];
  readonly samplers: readonly (readonly number[] | null)[];
  readonly buffers: readonly EvaluatedBuffer[];
  /** Writes the plan's fields into an argument block, given where each buffer is. A missing value is zero. */
  fill(block: Uint8Array, buffers: readonly HostBuffer[]): void;
}

/** Evaluates a plan against a guest's user data and memory. */
export function evaluatePlan(plan: ResourcePlan, guest: Guest): EvaluatedPlan {
  const values = new PlanEvaluator(plan.values, guest);
  const numberOf = (value: number | null): number | null => value === null ? null : values.number(value) ?? null;
  function wordsOf({ words }: Descriptor): number[] | null {
    const found = words.map((value) => values.word(value));
    return found.includes(undefined) ? null : found as number[];
  }
  return {
    holds: plan.assumptions.every(({ value, mask, equals }) => {
      const word = values.word(value);
      return word !== undefined && (word & mask) >>> 0 === equals;
    }),
    images: plan.images.map(wordsOf),
    samplers: plan.samplers.map(wordsOf),
    buffers: plan.buffers.map((each) => {
      return { words: wordsOf(each), address: numberOf(each.address), bytes: numberOf(each.bytes) };
    }),
    fill(block, buffers) {
      const view = new DataView(block.buffer, block.byteOffset, block.length);
      for (const { offset, holds, index } of plan.fields) {
        if (holds === "bufferAddress") view.setBigUint64(offset, buffers[index].address, true);
        else if (holds === "bufferBytes") view.setUint32(offset, buffers[index].bytes, true);
        else {
          view.setUint32(offset, values.word(index) ?? 0, true);
          if (plan.values[index].bits === 64) view.setUint32(offset + 4, values.word(index, 1) ?? 0, true);
        }
      }
    },
  };
}
