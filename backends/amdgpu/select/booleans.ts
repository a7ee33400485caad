/** Comparisons, and logic on lane masks. A comparison of scalars is made again wherever SCC is to hold it. */
import type { Inst } from "../../../ir/instruction.ts";
import { byOp, Op } from "../../../ir/ops.ts";
import { bitWidth, isFloat, Type } from "../../../ir/types.ts";
import { EXEC_LO } from "../../../isa/amd/operand.ts";
import { isConstant, ONES, ZERO } from "./builder.ts";
import { floatInstruction } from "./modifiers.ts";
import { Fact, type MaskOp, type Rule, type Rules, type Selector } from "./selector.ts";
import { apply, Word } from "./words.ts";

const both = (name: string): MaskOp => [`${name}_b32`, `${name}_b64`];

/** The operations on masks. */
export const Mask = {
  mov: both("s_mov"),
  not: both("s_not"),
  and: both("s_and"),
  or: both("s_or"),
  xor: both("s_xor"),
  andNot: both("s_andn2"),
  orNot: both("s_orn2"),
  select: both("s_cselect"),
  andSave: both("s_and_saveexec"),
  andNotSave: both("s_andn1_saveexec"),
  differs: ["s_cmp_lg_u32", "s_cmp_lg_u64"],
  hasBit: both("s_bitcmp1"),
} as const satisfies Record<string, MaskOp>;

/** A comparison's instructions. Each list has the one for its result, and then the one for the opposite. */
interface Comparison {
  readonly signed: boolean;
  readonly scalar: string;
  /** By the operands' type. */
  readonly vector: readonly (readonly string[])[];
}

function comparison(kind: "u" | "i" | "f", holds: string, fails: string): Comparison {
  const vector = Object.values(Type).map((type) => {
    const bits = isFloat(type) ? bitWidth(type) : Math.max(32, bitWidth(type));
    return [holds, fails].map((name) => `v_cmp_${name}_${kind}${bits}`);
  });
  return { signed: kind === "i", scalar: `s_cmp_${holds === "ne" ? "lg" : holds}_${kind}32`, vector };
}

const comparisons = byOp<Comparison>({
  eq: comparison("u", "eq", "ne"),
  ne: comparison("u", "ne", "eq"),
  ult: comparison("u", "lt", "ge"),
  ule: comparison("u", "le", "gt"),
  slt: comparison("i", "lt", "ge"),
  sle: comparison("i", "le", "gt"),
  feq: comparison("f", "eq", "neq"),
  fne: comparison("f", "lg", "nlg"),
  flt: comparison("f", "lt", "nlt"),
  fle: comparison("f", "le", "nle"),
  unordered: comparison("f", "u", "o"),
});

function isScalarComparison(s: Selector, inst: Inst): boolean {
  return comparisons[inst.op.id] !== undefined && !isFloat(inst.a.type) && !s.inVector(inst.a) && !s.inVector(inst.b);
}

/** Sets SCC by a comparison of scalars, and tells whether SCC is then its result rather than the opposite. */
function compareScalars(s: Selector, { op, a, b }: Inst): boolean {
  const { signed, scalar } = comparisons[op.id]!;
  if (a.type !== Type.i64) {
    s.scalar(scalar, s.extended(a, signed), s.extended(b, signed));
    return true;
  }
  if (op === Op.eq || op === Op.ne) {
    s.scalar("s_cmp_eq_u64", s.source(a), s.source(b));
    return op === Op.eq;
  }
  // The borrow of a subtraction orders unsigned numbers, and signed ones whose sign bits have been flipped.
  const strict = op === Op.ult || op === Op.slt, x = strict ? a : b, y = strict ? b : a;
  const flip = signed ? s.constant(1 << 31) : ZERO;
  const xHigh = apply(s, Word.xor, s.high(x), flip), yHigh = apply(s, Word.xor, s.high(y), flip);
  s.scalar("s_sub_u32", s.low(x), s.low(y));
  s.scalar("s_subb_u32", xHigh, yHigh);
  return strict;
}

function compareVectors(s: Selector, inst: Inst, opposite: boolean): number {
  const { op, a, b } = inst, { signed, vector } = comparisons[op.id]!;
  if (isFloat(a.type)) return floatInstruction(s, inst, vector[a.type][+opposite], a, b);
  if (a.type !== Type.i64) return s.vector(vector[a.type][+opposite], s.extended(a, signed), s.extended(b, signed));
  if (!signed && s.high(a) === s.high(b)) return s.vector(vector[Type.i32][+opposite], s.low(a), s.low(b));
  if (op === Op.slt && b.isZero) return s.vector(vector[Type.i32][+opposite], s.high(a), ZERO);
  return s.vector(vector[Type.i64][+opposite], s.source(a), s.source(b));
}

/**
 * Sets SCC by a condition on which the lanes agree, and tells whether SCC is then the condition rather than its opposite.
 * The instruction that reads SCC must come next.
 */
export function setScc(s: Selector, condition: Inst): boolean {
  const opposite = s.is(condition, Op.not), value = opposite ? condition.a : condition;
  if (value.block !== null && s.is(value, value.op) && isScalarComparison(s, value)) {
    return compareScalars(s, value) !== opposite;
  }
  const voted = value.op === Op.any && value.block === s.block ? value.a : value;
  if (s.has(voted, Fact.whole) || s.isClean(voted)) s.onMasks(Mask.differs, s.low(voted), ZERO);
  else s.onMasks(Mask.and, s.low(voted), EXEC_LO);
  return !opposite;
}

/** The mask that has every lane if SCC is `sense`, and otherwise none. */
export function maskOfScc(s: Selector, sense: boolean): number {
  return s.onMasks(Mask.select, sense ? ONES : ZERO, sense ? ZERO : ONES);
}

/** A boolean's mask with only the lanes that are in EXEC. */
export function activeLanes(s: Selector, value: Inst): number {
  if (s.isClean(value)) return s.low(value);
  return s.low(value) === ONES ? s.onMasks(Mask.mov, EXEC_LO) : s.onMasks(Mask.and, s.low(value), EXEC_LO);
}

/** `a | b` on masks. */
export function union(s: Selector, a: number, b: number): number {
  return a === ZERO || b === ONES ? b : b === ZERO || a === ONES ? a : s.onMasks(Mask.or, a, b);
}

/** `a & b` on masks, or `a & ~b`. */
export function intersection(s: Selector, a: number, b: number, negated = false): number {
  if (isConstant(b)) return (b === ZERO) === negated ? a : ZERO;
  return a === ZERO ? a : a === ONES && !negated ? b : s.onMasks(negated ? Mask.andNot : Mask.and, a, b);
}

/** Whether a value is a `not` whose mask took an instruction of its own, so that its user does better to negate. */
export function isNegation(s: Selector, value: Inst): boolean {
  return s.is(value, Op.not) && !negatesComparison(s, value);
}

function negatesComparison(s: Selector, { a, block }: Inst): boolean {
  return comparisons[a.op.id] !== undefined && a.block === block && s.useCount(a) === 1 && !isScalarComparison(s, a);
}

/** `condition ? a : b` on words. */
export function choose(s: Selector, condition: Inst, a: number, b: number): number {
  if (a === b) return a;
  if (s.has(condition, Fact.whole) && !s.isVector(a) && !s.isVector(b)) {
    return setScc(s, condition) ? s.scalar("s_cselect_b32", a, b) : s.scalar("s_cselect_b32", b, a);
  }
  if (isNegation(s, condition)) return s.vector("v_cndmask_b32", a, b, s.low(condition.a));
  return s.vector("v_cndmask_b32", b, a, s.low(condition));
}

const compare: Rule = (s, inst) => {
  if (isScalarComparison(s, inst)) s.defineMask(inst, maskOfScc(s, compareScalars(s, inst)), true, false);
  else s.defineMask(inst, compareVectors(s, inst, false), false, true);
};

const areWhole = (s: Selector, a: Inst, b: Inst): boolean => s.has(a, Fact.whole) && s.has(b, Fact.whole);

/** The rules for the ops whose result is a boolean. */
export const booleanRules: Rules = {
  eq: compare,
  ne: compare,
  ult: compare,
  ule: compare,
  slt: compare,
  sle: compare,
  feq: compare,
  fne: compare,
  flt: compare,
  fle: compare,
  unordered: compare,
  not(s, inst) {
    const { a } = inst;
    if (negatesComparison(s, inst)) s.defineMask(inst, compareVectors(s, a, true), false, true);
    else if (s.has(a, Fact.whole)) s.defineMask(inst, s.onMasks(Mask.not, s.low(a)), true, false);
    else s.defineMask(inst, s.onMasks(Mask.andNot, EXEC_LO, s.low(a)), false, true);
  },
  and(s, inst) {
    const swap = isNegation(s, inst.a), a = swap ? inst.b : inst.a, b = swap ? inst.a : inst.b;
    const negated = isNegation(s, b), mask = intersection(s, s.low(a), s.low(negated ? b.a : b), negated);
    s.defineMask(inst, mask, areWhole(s, a, b), s.isClean(a) || (!negated && s.isClean(b)));
  },
  or(s, inst) {
    const swap = isNegation(s, inst.a), a = swap ? inst.b : inst.a, b = swap ? inst.a : inst.b;
    if (isNegation(s, b)) s.defineMask(inst, s.onMasks(Mask.orNot, s.low(a), s.low(b.a)), areWhole(s, a, b), false);
    else s.defineMask(inst, union(s, s.low(a), s.low(b)), areWhole(s, a, b), s.isClean(a) && s.isClean(b));
  },
  xor(s, inst) {
    const { a, b } = inst;
    s.defineMask(inst, s.onMasks(Mask.xor, s.low(a), s.low(b)), areWhole(s, a, b), s.isClean(a) && s.isClean(b));
  },
  select(s, inst) {
    const { a: condition, b, c } = inst, x = s.low(b), y = s.low(c), by = s.low(condition);
    const isWhole = s.has(condition, Fact.whole);
    const mask = !isWhole
      ? union(s, intersection(s, x, by), intersection(s, y, by, true))
      : setScc(s, condition)
      ? s.onMasks(Mask.select, x, y)
      : s.onMasks(Mask.select, y, x);
    s.defineMask(inst, mask, isWhole && areWhole(s, b, c), s.isClean(b) && s.isClean(c));
  },
  trunc(s, inst) {
    const word = s.low(inst.a);
    if (s.isVector(word)) {
      s.defineMask(inst, s.vector("v_cmp_ne_u32", ZERO, apply(s, Word.and, word, s.constant(1))), false, true);
    } else {
      s.scalar("s_bitcmp1_b32", word, ZERO);
      s.defineMask(inst, maskOfScc(s, true), true, false);
    }
  },
  any(s, inst) {
    if (s.has(inst.a, Fact.whole)) return s.defineMask(inst, s.low(inst.a), true, false);
    s.onMasks(Mask.and, s.low(inst.a), EXEC_LO);
    s.defineMask(inst, maskOfScc(s, true), true, false);
  },
  threadLive: (s, inst) => s.defineMask(inst, s.entry.launchedLanes, false, false),
};
