/** Integer sums, products and comparisons, with the carries that join them into longer ones. */
import type { Builder } from "../../../ir/builder.ts";
import { field, funnelShift } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction, Operand } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { compareIntegers, setPredicates, setRegister } from "../shared/compare.ts";
import { asNumber, carryOf, integerMeanings } from "../shared/integer.ts";
import { Flag, flag, flagged, setFlags, setIntegerFlags, writesFlags } from "./flags.ts";

/** `x + y + carry`, with the carry out if it is wanted. */
function carrying(b: Builder, x: Inst, y: Inst, carry: Inst, wanted: boolean): [sum: Inst, carry: Inst] {
  const one = asNumber(b, carry), partial = b.add(x, y), sum = b.add(partial, one);
  return [sum, wanted ? b.or(carryOf(b, partial, x, y), carryOf(b, sum, partial, one)) : b.fn.false];
}

function overflowOf(b: Builder, sum: Inst, x: Inst, y: Inst): Inst {
  return b.slt(b.and(b.xor(sum, x), b.xor(sum, y)), 0);
}

/**
 * The adder, with `.X`, `.PO`, `.SAT` and `.CC`. It negates a term by inverting it and carrying one in, so the carry out
 * of a difference means that nothing was borrowed. With `.X`, the carry flag takes the place of that one.
 *
 * @param x The term that the sign of `a` applies to.
 * @param signed The operand whose sign applies to `y`.
 * @param below The word below `x`, if that is a high word: its negation carries only if this is zero.
 */
function adder(m: Machine, i: Instruction, x: Inst, y: Inst, signed: Operand, below?: Inst): Inst {
  const { b } = m, flags = writesFlags(i), saturates = i.has("SAT"), negated = i.a.negated || signed.negated;
  if (i.has("PO") && (i.has("X") || below)) m.refuse("`PO` is known only for the lowest word of a sum");
  if (saturates && flags) m.refuse("the condition codes of a saturated sum are not known");
  const own = i.a.negated && below ? b.eq(below, 0) : negated || i.has("PO") ? b.fn.true : b.fn.false;
  const carryIn = i.has("X") ? flag(m, Flag.carry) : own, [plain, other] = i.a.negated ? [y, x] : [x, y];
  const term = (): Inst => negated ? b.not(other) : other;
  const [sum, carry] = negated && carryIn === b.fn.true
    ? [b.sub(plain, other), flags ? b.binary(Op.ule, other, plain) : carryIn]
    : carrying(b, plain, term(), carryIn, flags);
  if (flags) setIntegerFlags(m, i, sum, carry, overflowOf(b, sum, plain, term()));
  return saturates ? b.select(overflowOf(b, sum, plain, term()), b.xor(b.ashr(sum, 31), 1 << 31), sum) : sum;
}

/** The high word of the product, with the signs that the modifier `signs` gives. */
function highProduct(b: Builder, signs: string, x: Inst, y: Inst): Inst {
  if (signs === "S32.S32") return b.binary(Op.smulh, x, y);
  const high = b.binary(Op.umulh, x, y);
  if (signs === "U32.U32") return high;
  return b.sub(high, signs[0] === "S" ? b.and(b.ashr(x, 31), y) : b.and(b.ashr(y, 31), x));
}

function halfOf(m: Machine, operand: Operand): Inst {
  return operand.part === "" ? m.word(operand) : field(m.b, m.word(operand), operand.part === "H1" ? 16 : 0, 16);
}

/** The part of a word that a name such as `S24` or `U16H1` gives. */
function span(b: Builder, word: Inst, name: string): Inst {
  return field(b, word, name.endsWith("H1") ? 16 : 0, parseInt(name.slice(1)), name[0] === "S");
}

/** What `XMAD` adds to the product of `x` and `y`. */
function shortAddend(m: Machine, i: Instruction, x: Inst, y: Inst): Inst {
  const { b } = m, z = m.word(i.c), mode = i.get("addend");
  if (mode === "CLO" || mode === "CHI") return field(b, z, mode === "CHI" ? 16 : 0, 16);
  if (mode === "CBCC") return b.add(z, b.shl(m.word(i.b), 16));
  if (mode !== "CSFU") return z;
  const negatives = b.add(b.lshr(x, 31), b.lshr(y, 31));
  return b.select(b.or(b.eq(x, 0), b.eq(y, 0)), z, b.sub(z, b.shl(negatives, 16)));
}

/** With `.X`, equal words leave the answer to the flags of the lower words' difference. */
function compared(m: Machine, i: Instruction): Inst {
  const { b } = m, name = i.get("compare"), x = m.word(i.a), y = m.word(i.b);
  const here = compareIntegers(b, name, !i.has("U32"), x, y);
  if (!i.has("X") || name === "F" || name === "T") return here;
  const equal = flag(m, Flag.zero), atLeast = flag(m, Flag.carry);
  const positive = name === "EQ" || name === "GE" || name === "GT";
  const lower = name === "EQ" || name === "NE"
    ? equal
    : name === "GE" || name === "LT"
    ? atLeast
    : b.and(atLeast, b.not(equal));
  return b.select(b.eq(x, y), positive ? lower : b.not(lower), here);
}

const wholeExtreme = flagged(integerMeanings.IMNMX);

/** The meanings of this family. */
export const arithmeticMeanings = {
  IADD: (m, i) => m.write(i.d, adder(m, i, m.word(i.a), m.word(i.b), i.b)),
  ISCADD: (m, i) => m.write(i.d, adder(m, i, m.b.shl(m.word(i.a), i.e.value), m.word(i.b), i.b)),
  /** `.HI` takes the high word of `c:a` shifted. */
  LEA(m, i) {
    const { b } = m, count = i.e.value, x = m.word(i.a), low = b.shl(x, count);
    if (m.isKept(i.p)) m.refuse("what it writes to a predicate is not known");
    if (!i.has("HI")) return m.write(i.d, adder(m, i, low, m.word(i.b), i.b));
    const high = count === 0 ? m.word(i.c) : funnelShift(b, m.word(i.c), x, b.i32(32 - count));
    m.write(i.d, adder(m, i, high, m.word(i.b), i.b, low));
  },
  /** `.RS` and `.LS` shift the first sum by 16; the right shift sees all 33 of its bits. */
  IADD3(m, i) {
    const { b } = m, shift = i.get("shift"), flags = writesFlags(i), extended = i.has("X"), sources = [i.a, i.b, i.c];
    if (shift !== "" || !(flags || extended)) {
      const [x, y, z] = sources.map((source) => m.modified(source, halfOf(m, source)));
      if (extended && sources.some(({ negated }) => negated)) m.refuse("a shifted sum is not known to borrow");
      const [first, carried] = carrying(b, x, y, b.fn.false, shift === "RS");
      const moved = shift === "RS"
        ? b.or(b.lshr(first, 16), b.shl(asNumber(b, carried), 16))
        : b.shl(first, shift ? 16 : 0);
      const [sum, carry] = carrying(b, moved, z, extended ? flag(m, Flag.carry) : b.fn.false, flags);
      if (flags) setIntegerFlags(m, i, sum, carry, overflowOf(b, sum, moved, z));
      return m.write(i.d, sum);
    }
    const [x, y, z] = sources.map((source) => source.negated ? b.not(halfOf(m, source)) : halfOf(m, source));
    const negations = sources.filter(({ negated }) => negated).length;
    if (negations === 3) m.refuse("two carries cannot hold three negations");
    const carryIn = (cell: number, needed: number): Inst =>
      extended ? flag(m, cell) : negations >= needed ? b.fn.true : b.fn.false;
    const [first, early] = carrying(b, x, y, carryIn(Flag.secondCarry, i.c.negated ? 2 : 1), flags);
    const [sum, carry] = carrying(b, first, z, carryIn(Flag.carry, i.c.negated ? 1 : 2), flags);
    if (flags) {
      setIntegerFlags(m, i, sum, carry, b.or(overflowOf(b, sum, first, z), early));
      m.set(Flag.secondCarry, early);
    }
    m.write(i.d, sum);
  },
  IMUL: flagged((m, i) => {
    const x = m.word(i.a), y = m.word(i.b);
    m.write(i.d, i.has("HI") ? highProduct(m.b, i.get("signs"), x, y) : m.b.mul(x, y));
  }),
  IMAD(m, i) {
    const { b } = m, x = m.word(i.a), y = m.word(i.b), z = m.word(i.c), low = b.mul(x, y), signs = i.get("signs");
    if (i.has("SAT") && !(i.has("HI") && signs === "S32.S32")) m.refuse("`SAT` is known only for a signed high word");
    m.write(i.d, i.has("HI") ? adder(m, i, highProduct(b, signs, x, y), z, i.c, low) : adder(m, i, low, z, i.c));
  },
  IMADSP(m, i) {
    const { b } = m, product = b.mul(span(b, m.word(i.a), i.get("a")), span(b, m.word(i.b), i.get("b")));
    m.write(i.d, adder(m, i, product, span(b, m.word(i.c), i.get("c")), i.c));
  },
  /** A product of halves. `.MRG` puts the low half of `b` in the result's high half, for a later `.CBCC`. */
  XMAD(m, i) {
    const { b } = m, signs = i.get("signs"), whole = m.word(i.b);
    const x = field(b, m.word(i.a), i.a.part === "H1" ? 16 : 0, 16, signs[0] === "S");
    const y = field(b, whole, i.b.part === "H1" ? 16 : 0, 16, signs[4] === "S");
    const sum = adder(m, i, b.shl(b.mul(x, y), i.has("PSL") ? 16 : 0), shortAddend(m, i, x, y), i.c);
    m.write(i.d, i.has("MRG") ? b.or(b.and(sum, 0xffff), b.shl(whole, 16)) : sum);
  },
  /** Four bytes by four, or two halves by the low or the high two bytes. */
  IDP(m, i) {
    const { b } = m, mode = i.get("a"), width = mode[0] === "4" ? 8 : 16, first = mode.includes("HI") ? 16 : 0;
    let sum = m.word(i.c);
    for (let n = 0; n * width < 32; n++) {
      const x = field(b, m.word(i.a), n * width, width, mode.includes(".S"));
      sum = b.add(sum, b.mul(x, field(b, m.word(i.b), first + 8 * n, 8, i.get("b") === "S8")));
    }
    m.write(i.d, sum);
  },
  /** A longer one runs from `.XHI` down to `.XLO`. The flags say whether the words so far were equal, or `a` less. */
  IMNMX(m, i) {
    const { b } = m, chain = i.get("chain");
    if (chain === "") return wholeExtreme(m, i);
    const x = m.word(i.a), y = m.word(i.b), isFirst = chain === "XHI", open = isFirst ? b.fn.true : flag(m, Flag.zero);
    const less = b.select(open, compareIntegers(b, "LT", isFirst && !i.has("U32"), x, y), flag(m, Flag.sign));
    m.write(i.d, b.select(b.xor(less, m.test(i.s)), y, x));
    if (writesFlags(i)) setFlags(m, b.and(open, b.eq(x, y)), less);
  },
  ICMP(m, i) {
    const { b } = m, holds = compareIntegers(b, i.get("compare"), !i.has("U32"), m.word(i.c), b.i32(0));
    m.write(i.d, b.select(holds, m.word(i.a), m.word(i.b)));
  },
  ISET(m, i) {
    setRegister(m, i, compared(m, i));
    if (writesFlags(i)) setFlags(m, m.b.eq(m.written, 0), m.b.slt(m.written, 0));
  },
  ISETP: (m, i) => setPredicates(m, i, compared(m, i)),
} satisfies Record<string, Semantics>;
