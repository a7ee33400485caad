/** Float arithmetic and conversions, in the forms that `prepare` leaves. */
import { Flush } from "../../../ir/evaluate/float.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type, typeNames } from "../../../ir/types.ts";
import { NONE, VCC_LO } from "../../../isa/amd/operand.ts";
import { File } from "../mir/operand.ts";
import { Modifier, ZERO } from "./builder.ts";
import { floatInstruction, modifiersOf, unmodified } from "./modifiers.ts";
import type { Rule, Rules, Selector } from "./selector.ts";
import { apply, Word, type WordOp } from "./words.ts";

/** An instruction's meaning for each float type. */
type ByType = readonly string[];

const byType = (name: string): ByType => typeNames.map((type) => `${name}_${type}`);

const add = byType("v_add"), sub = byType("v_sub"), mul = byType("v_mul"), fma = byType("v_fma");
const rcp = byType("v_rcp"), divideScale = byType("v_div_scale"), divideFmas = byType("v_div_fmas");
const divideFixup = byType("v_div_fixup"), ldexp = byType("v_ldexp");

/** gfx12 renames these, since there a signalling NaN too loses to a number. */
const extremum = (name: string): readonly ByType[] => [byType(name), byType(`${name}_num`)];
const min = extremum("v_min"), max = extremum("v_max"), min3 = extremum("v_min3"), max3 = extremum("v_max3");

const ofOne = (name: string): Rule => {
  const names = byType(name);
  return (s, inst) => s.defineIn(inst, floatInstruction(s, inst, names[inst.type], inst.a));
};

/** The short encodings take a scalar or a literal only as the first source. */
const commutative = (names: ByType): Rule => (s, inst) => {
  const { a, b } = inst, swap = !s.inVector(b);
  s.defineIn(inst, floatInstruction(s, inst, names[inst.type], swap ? b : a, swap ? a : b));
};

const isFloatConstant = ({ isConstant, imm }: Inst, bits: number): boolean => isConstant && imm === bits;

function minimumOrMaximum(names: readonly ByType[], ofThree: readonly ByType[]): Rule {
  return (s, inst) => {
    const { op, type, a, b, imm } = inst, set = +(s.major >= 12);
    if (s.program.mode.ieee && s.major < 12) {
      s.mode.suit(inst);
      return s.defineIn(inst, s.vector(names[set][type], quieted(s, a), quieted(s, b)));
    }
    const clamps = op === Op.fmin && type === Type.f32 && isFloatConstant(b, 0x3f800000) && s.is(a, Op.fmax) &&
      a.b.isZero && a.imm === imm;
    if (clamps) return s.define(inst, floatInstruction(s, inst, max[set][type], a.a, a.a, null, Modifier.clamp));
    const inner = s.absorbs(a, op) ? a : s.absorbs(b, op) ? b : null;
    if (inner === null || inner.imm !== imm || type !== Type.f32) return commutative(names[set])(s, inst);
    s.define(inst, floatInstruction(s, inst, ofThree[set][type], inner.a, inner.b, inner === a ? b : a));
  };
}

/** A value that is no signalling NaN, which in IEEE mode would win a minimum. */
function quieted(s: Selector, value: Inst): number {
  const source = s.source(value);
  return value.op.attribute === "flush" ? source : s.vector(max[0][value.type], source, source);
}

/** The correctly rounded quotient, by Newton's iteration on operands that have been scaled into the safe range. */
const divide: Rule = (s, inst) => {
  const { type } = inst, fused = fma[type], { neg } = Modifier;
  const one = type === Type.f64 ? s.pair(ZERO, s.constant(0x3ff00000)) : s.constant(0x3f800000);
  s.mode.suit(inst);
  // The first source of each `v_div_scale` must be the same register as one of the others.
  const dwords = bitWidth(type) >> 5, denominator = s.inRegisters(inst.b), numerator = s.inRegisters(inst.a);
  const scaledD = s.vector(divideScale[type], denominator, denominator, numerator);
  let r = s.vector(rcp[type], scaledD);
  for (let step = 0; step < dwords; step++) r = s.vector(fused, s.vector(fused, scaledD, r, one, neg), r, r);
  const scaledN = s.vector(divideScale[type], numerator, denominator, numerator);
  const flag = s.last.sdst = s.program.register(File.scalar, s.program.maskDwords, VCC_LO);
  let q = s.vector(mul[type], scaledN, r);
  if (type === Type.f32) q = s.vector(fused, s.vector(fused, scaledD, q, scaledN, neg), r, q);
  q = s.vector(divideFmas[type], s.vector(fused, scaledD, q, scaledN, neg), r, q);
  s.last.src3 = flag;
  s.defineIn(inst, s.vector(divideFixup[type], q, denominator, numerator));
};

/** Whether `size` is the bits of the f32 `x` without the sign. */
function isMagnitudeOf(s: Selector, size: Inst, x: Inst): boolean {
  if (size.isConstant) return x.isConstant && size.imm === (x.imm & 0x7fffffff);
  if (!s.is(size, Op.and) || !isFloatConstant(size.b, 0x7fffffff)) return false;
  return (s.is(size.a, Op.bitcast) && size.a.a === x) || (s.is(x, Op.bitcast) && x.a === size.a);
}

/** Whether a product's factors are those of `legacyFactors`: both zero if either of the real ones, their `c`, is. */
function hasLegacyFactors(s: Selector, { a, b, type, imm }: Inst): boolean {
  if (type !== Type.f32 || !s.is(a, Op.select) || !s.is(b, Op.select)) return false;
  const test = a.a, flushes = (imm & Flush.operands) !== 0;
  if (test !== b.a || !a.b.isZero || !b.b.isZero || !s.is(test, flushes ? Op.ult : Op.eq)) return false;
  if (!isFloatConstant(test.b, flushes ? 0x800000 : 0)) return false;
  const isSquare = !s.is(test.a, Op.umin), p = isSquare ? test.a : test.a.a, q = isSquare ? test.a : test.a.b;
  return (isMagnitudeOf(s, p, a.c) && isMagnitudeOf(s, q, b.c)) ||
    (isMagnitudeOf(s, q, a.c) && isMagnitudeOf(s, p, b.c));
}

/** Changes a sign bit with an integer instruction, which flushes nothing. */
const onSign = (op: WordOp, bits: (sign: number) => number): Rule => (s, inst) => {
  const { a, type } = inst, mask = s.constant(bits(type === Type.f16 ? 0x8000 : 1 << 31));
  if (type === Type.f64) s.defineWide(inst, s.low(a), apply(s, op, s.high(a), mask));
  else s.define(inst, apply(s, op, s.low(a), mask));
};

const conversions = (kind: string, toInteger: boolean): ByType =>
  typeNames.map((type) => toInteger ? `v_cvt_${kind}32_${type}` : `v_cvt_${type}_${kind}32`);
const betweenFloats = typeNames.map((to) => byType(`v_cvt_${to}`));

const toInteger = (names: ByType): Rule => (s, inst) =>
  s.define(inst, floatInstruction(s, inst, names[inst.a.type], inst.a));

const fromInteger = (names: ByType, signed: boolean): Rule => (s, inst) => {
  s.mode.suit(inst);
  s.defineIn(inst, s.vector(names[inst.type], s.extended(inst.a, signed)));
};

const multiply = commutative(mul);

/** The rules for the ops on floats, other than comparisons. */
export const floatRules: Rules = {
  fadd: commutative(add),
  fsub(s, inst) {
    const { type, a, b } = inst, negates = type === Type.f64;
    s.defineIn(
      inst,
      floatInstruction(s, inst, (negates ? add : sub)[type], a, b, null, negates ? Modifier.neg << 1 : 0),
    );
  },
  fmul(s, inst) {
    if (!hasLegacyFactors(s, inst)) return multiply(s, inst);
    s.define(inst, floatInstruction(s, inst, "v_mul_legacy_f32", inst.a.c, inst.b.c));
  },
  fma(s, inst) {
    const { type, a, b, c } = inst;
    if (s.program.target.has("v_fma_legacy_f32") && hasLegacyFactors(s, inst)) {
      s.define(inst, floatInstruction(s, inst, "v_fma_legacy_f32", a.c, b.c, c));
    } else s.defineIn(inst, floatInstruction(s, inst, fma[type], a, b, c));
  },
  fdiv: divide,
  fneg: onSign(Word.xor, (sign) => sign),
  fabs: onSign(Word.and, (sign) => ~sign),
  fmin: minimumOrMaximum(min, min3),
  fmax: minimumOrMaximum(max, max3),
  floor: ofOne("v_floor"),
  ceil: ofOne("v_ceil"),
  ftrunc: ofOne("v_trunc"),
  rint: ofOne("v_rndne"),
  ldexp(s, inst) {
    const { a } = inst, x = s.source(unmodified(s, a));
    s.mode.suit(inst);
    s.defineIn(inst, s.vector(ldexp[inst.type], x, s.low(inst.b), NONE, modifiersOf(s, a)));
  },
  rcp: ofOne("v_rcp"),
  rsqrt: ofOne("v_rsq"),
  sqrt: ofOne("v_sqrt"),
  exp2: ofOne("v_exp"),
  log2: ofOne("v_log"),
  sin: ofOne("v_sin"),
  cos: ofOne("v_cos"),
  fconvert: (s, inst) => s.defineIn(inst, floatInstruction(s, inst, betweenFloats[inst.type][inst.a.type], inst.a)),
  ftos: toInteger(conversions("i", true)),
  ftou: toInteger(conversions("u", true)),
  stof: fromInteger(conversions("i", false), true),
  utof: fromInteger(conversions("u", false), false),
};
