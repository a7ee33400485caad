/** The condition codes: what writes them, and the 32 ways to test them. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { half } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { floatType, Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { Cell } from "../registers.ts";

/** Their cells, in the order of their bits in `P2R`. `IADD3` has two carries, and `IADD3.X` alone sees the second. */
export const Flag = {
  zero: Cell.flag,
  sign: Cell.flag + 1,
  carry: Cell.flag + 2,
  overflow: Cell.flag + 3,
  secondCarry: Cell.flag + 4,
} as const;

/** One of the condition codes. */
export function flag(m: Machine, cell: number): Inst {
  return m.get(cell, Type.i1);
}

/** Whether an instruction has `.CC`. */
export function writesFlags(i: Instruction): boolean {
  return i.d.part === "CC";
}

/** Writes them all. */
export function setFlags(m: Machine, zero: Inst, sign: Inst, carry = m.b.fn.false, overflow = m.b.fn.false): void {
  m.set(Flag.zero, zero);
  m.set(Flag.sign, sign);
  m.set(Flag.carry, carry);
  m.set(Flag.overflow, overflow);
  m.set(Flag.secondCarry, m.b.fn.false);
}

/** Writes them for an integer result. With `.X` it is the next word of a longer one, which is zero only if all are. */
export function setIntegerFlags(m: Machine, i: Instruction, result: Inst, carry?: Inst, overflow?: Inst): void {
  const { b } = m, zero = b.eq(result, 0);
  setFlags(m, i.has("X") ? b.and(zero, flag(m, Flag.zero)) : zero, b.slt(result, 0), carry, overflow);
}

/** A meaning with `.CC` for the integer that it writes. */
export const flagged = (semantics: Semantics): Semantics => (m, i) => {
  semantics(m, i);
  if (writesFlags(i)) setIntegerFlags(m, i, m.b.bitcast(m.written, i.get("to").endsWith("64") ? Type.i64 : Type.i32));
};

/** The same for a float, of the type `to` if the instruction names one. A NaN is both zero and negative. */
export const floatFlagged = (semantics: Semantics, usual: Type = Type.f32): Semantics => (m, i) => {
  semantics(m, i);
  if (!writesFlags(i)) return;
  const { b, written } = m, to = i.get("to"), type = to === "" ? usual : floatType(Number(to.slice(1)));
  const x = b.bitcast(type === Type.f16 ? half(b, written, false) : written, type), zero = b.constant(type, 0);
  const flush = type === Type.f32 && i.has("FTZ") ? Flush.both : Flush.none;
  setFlags(m, b.not(b.binary(Op.fne, x, zero, flush)), b.not(b.binary(Op.fle, zero, x, flush)));
};

/** The result of a test such as `GE` or `HI`. */
export function testFlags(m: Machine, name: string): Inst {
  const { b } = m, opposite = opposites[name];
  if (opposite !== undefined) return b.not(testFlags(m, opposite));
  const zero = (): Inst => flag(m, Flag.zero), sign = (): Inst => flag(m, Flag.sign);
  const overflow = (): Inst => flag(m, Flag.overflow);
  switch (name) {
    case "F":
      return b.fn.false;
    case "LT":
      return b.xor(b.and(sign(), b.not(zero())), overflow());
    case "EQ":
      return b.and(zero(), b.not(sign()));
    case "LE":
      return b.xor(sign(), b.or(zero(), overflow()));
    case "NAN":
      return b.and(sign(), zero());
    case "LTU":
      return b.xor(sign(), overflow());
    case "EQU":
      return zero();
    case "LEU":
      return b.or(b.xor(sign(), overflow()), zero());
    case "OFT":
      return overflow();
    case "SFT":
      return sign();
    case "HS":
      return flag(m, Flag.carry);
    case "HI":
      return b.and(flag(m, Flag.carry), b.not(zero()));
    case "RLE":
      return b.or(sign(), zero());
    default:
      // A vertex shader may skip its work if its primitives are trivially rejected. It is never wrong to go on.
      if (name.endsWith("CSM_TR") && m.environment.stage === "vertex") return b.fn.false;
      return m.refuse(`the test \`${name}\` is about clipping, which is not known here`);
  }
}

const opposites: Readonly<Record<string, string | undefined>> = {
  T: "F",
  GEU: "LT",
  NEU: "EQ",
  GTU: "LE",
  NUM: "NAN",
  GE: "LTU",
  NE: "EQU",
  GT: "LEU",
  OFF: "OFT",
  SFF: "SFT",
  LO: "HS",
  LS: "HI",
  RGT: "RLE",
};
