/** Comparisons, and the ways to combine one with a predicate. */
import type { Builder } from "../../../ir/builder.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Machine } from "../machine.ts";

/** `F`, `LT`, `EQ`, `LE`, `GT`, `NE`, `GE` or `T`, on integers. */
export function compareIntegers(b: Builder, name: string, signed: boolean, x: Inst, y: Inst): Inst {
  if (name === "F" || name === "T") return name === "T" ? b.fn.true : b.fn.false;
  if (name === "EQ" || name === "NE") return name === "EQ" ? b.eq(x, y) : b.ne(x, y);
  const op = name[1] === "T" ? (signed ? Op.slt : Op.ult) : signed ? Op.sle : Op.ule;
  return name[0] === "L" ? b.binary(op, x, y) : b.binary(op, y, x);
}

/** Each comparison that holds for a NaN is the opposite of one that does not. */
const opposites: Readonly<Record<string, string | undefined>> = {
  LTU: "GE",
  EQU: "NE",
  LEU: "GT",
  GTU: "LE",
  NEU: "EQ",
  GEU: "LT",
  NUM: "NAN",
  T: "F",
};

/** The same on floats, with `NUM`, `NAN`, and the names in `U` that hold for a NaN. */
export function compareFloats(b: Builder, name: string, x: Inst, y: Inst, flush: number): Inst {
  const opposite = opposites[name];
  if (opposite !== undefined) return b.not(compareFloats(b, opposite, x, y, flush));
  if (name === "F" || name === "NAN") return name === "F" ? b.fn.false : b.binary(Op.unordered, x, y);
  if (name === "EQ" || name === "NE") return b.binary(name === "EQ" ? Op.feq : Op.fne, x, y, flush);
  const op = name[1] === "T" ? Op.flt : Op.fle;
  return name[0] === "L" ? b.binary(op, x, y, flush) : b.binary(op, y, x, flush);
}

/** `OR`, `XOR`, or else `AND`. */
export function combine(b: Builder, name: string, x: Inst, y: Inst): Inst {
  return name === "OR" ? b.or(x, y) : name === "XOR" ? b.xor(x, y) : b.and(x, y);
}

/** A truth value, joined to the predicate `s` as the modifier `combine` says. */
export function combined(m: Machine, i: Instruction, holds: Inst): Inst {
  return combine(m.b, i.get("combine"), holds, m.test(i.s));
}

/** How a `SETP` ends: `p` gets the combined result, and `q` the combined opposite. */
export function setPredicates(m: Machine, i: Instruction, holds: Inst): void {
  const first = combined(m, i, holds);
  if (m.isKept(i.q)) m.setPredicate(i.q, combined(m, i, m.b.not(holds)));
  m.setPredicate(i.p, first);
}

/** How a `SET` ends: `d` gets all ones for true, or 1.0 with `BF`. */
export function setRegister(m: Machine, i: Instruction, holds: Inst): void {
  m.write(i.d, m.b.select(combined(m, i, holds), i.has("BF") ? 0x3f800000 : -1, 0));
}
