/** Works out where an indirect jump can go, from the IR that computes its target. */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Banks, Constants, IndexedRead } from "../constants.ts";

const maxValues = 16384, maxDepth = 64, maxSteps = 1024;

/** What a value can be. */
export interface Values {
  readonly numbers: readonly number[];
  /** Whether they are a table of unknown length, and may run on into other data. */
  readonly open: boolean;
}

const closed = (numbers: readonly number[]): Values => ({ numbers, open: false });

function upTo(limit: number): Values | null {
  return limit >>> 0 < maxValues ? closed(Array.from({ length: limit + 1 }, (_, n) => n)) : null;
}

function mapped(values: Values | null, map: (x: number) => number): Values | null {
  return values && { numbers: values.numbers.map(map), open: values.open };
}

/** The offsets of the entries that `index * stride + base` reaches in the slot at `base`, for an index of 0 or more. */
function tableOffsets(banks: Banks, bank: number, offset: Inst): number[] {
  const hasBase = offset.op === Op.add && offset.b.isConstant, scaled = hasBase ? offset.a : offset;
  const base = hasBase ? offset.b.imm : 0, slot = banks.slotAt(bank, base), stride = isTimesEight(scaled) ? 8 : 4;
  const length = slot === undefined ? 0 : Math.ceil((slot.offset + slot.bytes - base) / stride);
  return Array.from({ length }, (_, n) => base + stride * n);
}

function isTimesEight(x: Inst): boolean {
  return (x.op === Op.shl || x.op === Op.mul) && x.b.isConstant && x.b.imm === (x.op === Op.shl ? 3 : 8);
}

/** The values that an i32 can have, or null if they are not known. */
export function possibleValues(value: Inst, { banks, indexedReads }: Constants): Values | null {
  const visiting = new Set<number>();
  let steps = 0;

  const entries = ({ bank, offset }: IndexedRead, depth: number): Values | null => {
    const numbers: number[] = [], known = visit(offset.current, depth);
    for (const at of known?.numbers ?? tableOffsets(banks, bank, offset.current)) {
      const slot = banks.slotAt(bank, at);
      if (slot?.holds === "data") numbers.push(banks.wordsOf(slot)[at - slot.offset >>> 2]);
      else if (slot !== undefined) return null;
    }
    return numbers.length === 0 ? null : { numbers, open: known === null };
  };

  const union = (x: Inst, from: number, depth: number): Values | null => {
    const numbers = new Set<number>();
    let open = false;
    visiting.add(x.id);
    for (let n = from; n < x.operandCount; n++) {
      const operand = x.operand(n);
      if (operand.op === Op.undef || visiting.has(operand.id)) continue;
      const part = visit(operand, depth);
      if (part === null || numbers.size > maxValues) return null;
      for (const number of part.numbers) numbers.add(number);
      open ||= part.open;
    }
    visiting.delete(x.id);
    return { numbers: [...numbers], open };
  };

  const visit = (x: Inst, depth: number): Values | null => {
    if (x.isConstant) return closed([x.imm]);
    if (depth++ > maxDepth || steps++ > maxSteps || visiting.has(x.id)) return null;
    const read = indexedReads.get(x.id);
    if (read !== undefined) return entries(read, depth);
    if (x.op === Op.phi || x.op === Op.select) return union(x, x.op === Op.phi ? 0 : 1, depth);
    if (x.operandCount !== 2 || !x.b.isConstant) return null;
    const k = x.b.imm;
    // Compilers bound a table's index with a signed minimum once they have seen that it is not negative.
    if (x.op === Op.umin || x.op === Op.smin) return upTo(k);
    if (x.op === Op.and) return mapped(visit(x.a, depth) ?? upTo(k), (n) => n & k);
    if (x.op === Op.add) return mapped(visit(x.a, depth), (n) => n + k | 0);
    if (x.op === Op.shl) return mapped(visit(x.a, depth), (n) => n << k);
    return x.op === Op.mul ? mapped(visit(x.a, depth), (n) => Math.imul(n, k)) : null;
  };
  return visit(value.current, 0);
}
