/** Logic, shifts and bit fields. */
import type { Builder } from "../../../ir/builder.ts";
import { field, ones } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { combine } from "../shared/compare.ts";
import { funnel, integerMeanings, lookUp } from "../shared/integer.ts";
import { flagged } from "./flags.ts";

/** Writes the result of logic, and to `p` what the modifier `report` asks about it. */
function report(m: Machine, i: Instruction, result: Inst): void {
  const { b } = m, kind = i.get("report");
  if (m.isKept(i.p)) {
    if (i.has("X") && kind.endsWith("Z")) m.refuse("what it writes to a predicate with `X` is not known");
    m.setPredicate(
      i.p,
      kind === "Z" ? b.eq(result, 0) : kind === "NZ" ? b.ne(result, 0) : kind === "T" ? b.fn.true : b.fn.false,
    );
  }
  m.write(i.d, result);
}

/** The source `a`, with its bits in reverse order for `BREV`. */
function reversed(m: Machine, i: Instruction): Inst {
  return i.has("BREV") ? m.b.unary(Op.bitreverse, m.word(i.a)) : m.word(i.a);
}

const shift = (semantics: Semantics): Semantics =>
  flagged((m, i) => {
    if (i.has("X") || i.has("XHI")) m.refuse("what an extended shift does is not known");
    semantics(m, i);
  });

/** A shift by a count that stops at 32. */
function clamped(b: Builder, x: Inst, count: Inst, right: boolean, signed = false, wrap = false): Inst {
  return funnel(b, { right, signed, width: 32, wrap, high: right }, x, x, count);
}

/** `count` ones, or all 32. */
function mask(b: Builder, count: Inst): Inst {
  return b.select(b.ult(count, 32), ones(b, count), -1);
}

/** The meanings of this family. */
export const bitMeanings = {
  LOP: flagged((m, i) => {
    const logic = i.get("logic"), y = m.integer(i.b);
    report(m, i, logic === "PASS_B" ? y : combine(m.b, logic, m.integer(i.a), y));
  }),
  LOP3: flagged((m, i) => report(m, i, lookUp(m.b, i.e.value, m.word(i.a), m.word(i.b), m.word(i.c)))),
  SHL: shift((m, i) => m.write(i.d, clamped(m.b, m.word(i.a), m.word(i.b), false, false, i.has("W")))),
  SHR: shift((m, i) => m.write(i.d, clamped(m.b, reversed(m, i), m.word(i.b), true, i.has("S32"), i.has("W")))),
  /** A left shift always gives the high word, and is illegal with `.HI`. */
  SHF: shift((m, i) => {
    const right = i.has("R"), count = m.word(i.b);
    // A short count needs no shift of 64 bits.
    const width = i.has("U32") || (count.isConstant && count.imm >>> 5 === 0) ? 32 : 64;
    if (!right && i.has("HI")) m.refuse("a left shift cannot have `HI`");
    const how = { right, signed: i.has("S64"), width, wrap: i.has("W"), high: !right || i.has("HI") };
    m.write(i.d, funnel(m.b, how, m.word(i.a), m.word(i.c), count));
  }),
  /** The low bytes of `b` are the field's position and width. Past bit 31 it reads zeros, or the sign. */
  BFE: flagged((m, i) => {
    const { b } = m, x = reversed(m, i), start = field(b, m.word(i.b), 0, 8), width = field(b, m.word(i.b), 8, 8);
    if (i.has("U32")) return m.write(i.d, b.and(clamped(b, x, start, true), mask(b, width)));
    const spare = b.sub(b.i32(32), b.binary(Op.umin, width, 32)), moved = b.ashr(x, b.binary(Op.umin, start, 31));
    m.write(i.d, b.select(b.eq(width, 0), 0, b.ashr(b.shl(moved, spare), spare)));
  }),
  /** The same field of `c` gets the low bits of `a`. */
  BFI: flagged((m, i) => {
    const { b } = m, start = field(b, m.word(i.b), 0, 8), width = field(b, m.word(i.b), 8, 8);
    const place = clamped(b, mask(b, width), start, false);
    m.write(i.d, b.or(b.and(m.word(i.c), b.not(place)), b.and(b.shl(m.word(i.a), start), place)));
  }),
  FLO: flagged(integerMeanings.FLO),
} satisfies Record<string, Semantics>;
