/** Integer arithmetic from Volta on, where carries are predicates. */
import type { Builder } from "../../../ir/builder.ts";
import { dot } from "../../../ir/formulas/bytes.ts";
import { ones, signedField } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { type Instruction, type Operand, PT } from "../../../isa/sass/instruction.ts";
import type { Meanings, Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { Cell } from "../registers.ts";
import { compareIntegers, setPredicates } from "../shared/compare.ts";
import { carryOf, funnel, lookUp } from "../shared/integer.ts";

/**
 * Adds terms, each with its operand's `-` or `~`, and with `X` the carries `s` and `t`. `p` gets whether that carries at
 * least once, and `q` twice. A negated term is its complement and 1, so `x - 0` carries.
 */
function addUp(m: Machine, i: Instruction, terms: readonly (readonly [Inst, Operand | null])[]): Inst {
  const { b } = m, { type } = terms[0][0], counts = m.isKept(i.p) || m.isKept(i.q);
  let total = b.constant(type, 0), once = b.fn.false, twice = once;
  const add = (term: Inst, negated: boolean): void => {
    const before = total;
    total = negated ? b.sub(before, term) : before.isZero ? term : b.add(before, term);
    if (!counts) return;
    const carry = negated ? b.binary(Op.ule, term, before) : carryOf(b, total, before, term);
    if (m.isKept(i.q)) twice = b.or(twice, b.and(once, carry));
    once = b.or(once, carry);
  };
  for (const [x, operand] of terms) if (!operand?.negated) add(operand?.inverted ? b.not(x) : x, false);
  for (const [x, operand] of terms) if (operand?.negated) add(x, true);
  if (i.has("X")) { for (const carry of [i.s, i.t]) if (carry.index <= PT) add(b.resize(m.test(carry), type), false); }
  m.setPredicate(i.p, once);
  m.setPredicate(i.q, twice);
  return total;
}

const multiplyAdd: Semantics = (m, i) => {
  const { b } = m, x = m.word(i.a), y = m.word(i.b), signed = !i.has("U32");
  if (!i.has("WIDE") && !i.has("HI")) return m.write(i.d, addUp(m, i, [[b.mul(x, y), null], [m.word(i.c), i.c]]));
  const product = b.mul(b.resize(x, Type.i64, signed), b.resize(y, Type.i64, signed));
  const total = addUp(m, i, [[product, null], [m.pair(i.c), i.c]]);
  m.write(i.d, i.has("HI") ? b.high(total) : total);
};

/** The high word of `high:low << count`. For an index that was widened with its sign, that is one shift. */
function highShifted(b: Builder, low: Inst, high: Inst, count: number): Inst {
  if (count === 0) return high;
  if (high.op === Op.ashr && high.a === low && high.b === b.i32(31)) return b.ashr(low, 32 - count);
  return high.isZero ? b.lshr(low, 32 - count) : b.or(b.shl(high, count), b.lshr(low, 32 - count));
}

/** Whether a count is past the word, unless `W` takes it modulo 32. */
function isClamped(b: Builder, i: Instruction, count: Inst): Inst {
  return i.has("W") ? b.fn.false : b.ult(b.i32(31), count);
}

const byteOf = (name: string): number => 8 * Number(name[1]);

/** The meanings of this family. */
export const integerMeanings: Meanings = {
  /** `e` has a bit for each lane of a quad that is written. */
  MOV(m, i) {
    const { b } = m, value = m.word(i.b), lanes = Number(i.e.part || 15);
    if (lanes === 15) return m.write(i.d, value);
    const written = b.ne(b.and(b.lshr(b.i32(lanes * 0x11111111), m.fact(Op.laneId)), 1), 0);
    m.write(i.d, b.select(written, value, m.word(i.d)));
  },
  IADD3: (m, i) => m.write(i.d, addUp(m, i, [[m.word(i.a), i.a], [m.word(i.b), i.b], [m.word(i.c), i.c]])),
  IMAD: multiplyAdd,
  LEA(m, i) {
    const { b } = m, low = m.word(i.a), high = i.has("SX32") ? b.ashr(low, 31) : m.word(i.c), count = i.e.value;
    const shifted = i.has("HI") ? highShifted(b, low, high, count) : b.shl(low, count);
    m.write(i.d, addUp(m, i, [[shifted, i.a], [m.word(i.b), i.b]]));
  },
  IABS(m, i) {
    const { b } = m, x = m.word(i.b);
    m.write(i.d, b.binary(Op.smax, x, b.sub(b.i32(0), x)));
  },
  IDP(m, i) {
    const product = dot(m.b, m.word(i.a), m.word(i.b), 8, i.get("a") === "S8", i.get("b") === "S8");
    m.write(i.d, m.b.add(product, m.word(i.c)));
  },
  /** With `EX` these are the high words, and if they are equal `t` has the answer from the low ones. */
  ISETP(m, i) {
    const { b } = m, name = i.get("compare"), x = m.word(i.a), y = m.word(i.b);
    const holds = compareIntegers(b, name, !i.has("U32"), x, y);
    setPredicates(m, i, i.has("EX") && name.length > 1 ? b.select(b.eq(x, y), m.test(i.t), holds) : holds);
  },
  SHF(m, i) {
    const type = i.get("type"), right = i.has("R"), width = type.endsWith("64") ? 64 : 32;
    const how = { right, signed: type[0] === "S", width, wrap: i.has("W"), high: i.has("HI") };
    m.write(i.d, funnel(m.b, how, m.word(i.a), m.word(i.c), m.word(i.b)));
  },
  /** `b` ones from bit `a`. */
  BMSK(m, i) {
    const { b } = m, start = m.word(i.a), count = m.word(i.b);
    const mask = b.shl(b.select(isClamped(b, i, count), -1, ones(b, count)), start);
    m.write(i.d, b.select(isClamped(b, i, start), 0, mask));
  },
  /** The low `b` bits of `a`, widened. */
  SGXT(m, i) {
    const { b } = m, x = m.word(i.a), count = m.word(i.b);
    const low = i.has("U32") ? b.and(x, ones(b, count)) : signedField(b, x, b.i32(0), count);
    m.write(i.d, b.select(isClamped(b, i, count), x, low));
  },
  BREV: (m, i) => m.write(i.d, m.b.unary(Op.bitreverse, m.word(i.b))),
  PLOP3(m, i) {
    const inputs = [m.test(i.s), m.test(i.t), m.test(i.u)];
    if (m.isKept(i.q)) m.setPredicate(i.q, lookUp(m.b, i.c.value, ...inputs));
    m.setPredicate(i.p, lookUp(m.b, i.e.value, ...inputs));
  },
  /** The predicates replace the bits of one byte of `a` that the mask `b` picks. */
  P2R(m, i) {
    const { b } = m, at = byteOf(i.get("byte")), mask = b.shl(b.and(m.word(i.b), 0xff), at);
    let bits = b.i32(0);
    for (let n = 0; n < PT; n++) bits = b.or(bits, b.select(m.get(Cell.predicate + n, Type.i1), 1 << at + n, 0));
    m.write(i.d, b.or(b.and(m.word(i.a), b.not(mask)), b.and(bits, mask)));
  },
  R2P(m, i) {
    const { b } = m, bits = b.lshr(m.word(i.a), byteOf(i.a.part)), mask = m.word(i.b);
    for (let n = 0; n < PT; n++) {
      const cell = Cell.predicate + n, picked = b.ne(b.and(mask, 1 << n), 0);
      if (!picked.isZero) m.set(cell, b.select(picked, b.ne(b.and(bits, 1 << n), 0), m.get(cell, Type.i1)));
    }
  },
};
