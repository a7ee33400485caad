/** Arithmetic on f32 and f64, and the special functions. */
import type { Builder } from "../../../ir/builder.ts";
import { Flush, Round } from "../../../ir/evaluate/float.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { compareFloats, setPredicates, setRegister } from "./compare.ts";
import { extreme } from "./integer.ts";

const roundings: Readonly<Record<string, number | undefined>> = {
  RM: Round.down,
  FLOOR: Round.down,
  RP: Round.up,
  CEIL: Round.up,
  RZ: Round.zero,
  TRUNC: Round.zero,
};

/** The member of `Round` that the modifier `round` names. */
export function roundOf(i: Instruction): number {
  return roundings[i.get("round")] ?? Round.nearest;
}

/** The member of `Flush` for `FTZ` and `FMZ`. */
export function flushOf(i: Instruction): number {
  return i.has("FTZ") || i.has("FMZ") ? Flush.both : Flush.none;
}

/** With `SAT`, a float clamped to between 0 and 1; a NaN becomes 0. */
export function saturated(b: Builder, i: Instruction, x: Inst, flush: number = flushOf(i)): Inst {
  return i.has("SAT") ? b.binary(Op.fmin, b.binary(Op.fmax, x, 0, flush), 1, flush) : x;
}

/** `x + y`, as the instruction's modifiers round and flush it. */
export function sum(b: Builder, i: Instruction, x: Inst, y: Inst): Inst {
  return b.binary(Op.fadd, x, y, flushOf(i) | roundOf(i));
}

/** The same for `x * y`, or `x * y + z`. With `FMZ`, zero times anything is +0. */
export function product(b: Builder, i: Instruction, x: Inst, y: Inst, z?: Inst): Inst {
  const mode = flushOf(i) | roundOf(i);
  if (i.has("FMZ")) {
    const zero = b.or(b.binary(Op.feq, x, 0, Flush.both), b.binary(Op.feq, y, 0, Flush.both));
    x = b.select(zero, 0, x);
    y = b.select(zero, 0, y);
  }
  return z === undefined ? b.binary(Op.fmul, x, y, mode) : b.emit(Op.fma, x.type, x, y, z, mode);
}

/** The minimum or the maximum, as the predicate `s` says. With `NAN`, a NaN wins. */
export function floatExtreme(m: Machine, i: Instruction, x: Inst, y: Inst): Inst {
  const { b } = m, result = extreme(b, m.test(i.s), Op.fmin, Op.fmax, x, y, flushOf(i));
  return i.has("NAN") ? b.select(b.binary(Op.unordered, x, y), NaN, result) : result;
}

const scales: Readonly<Record<string, number | undefined>> = { D2: 1 / 2, D4: 1 / 4, D8: 1 / 8, M2: 2, M4: 4, M8: 8 };

/** The scaled factor is not rounded, and cannot overflow, before the product is. An f64 holds that product exactly. */
function scaledProduct(b: Builder, i: Instruction, x: Inst, y: Inst, scale: number): Inst {
  const flush = flushOf(i),
    wide = (v: Inst): Inst => b.emit(Op.fconvert, Type.f64, v, null, null, flush & Flush.operands);
  const exact = b.binary(Op.fmul, product(b, i, wide(x), wide(y)), scale);
  return b.emit(Op.fconvert, Type.f32, exact, null, null, flush & Flush.result | roundOf(i));
}

function arithmetic(type: Type): Record<"add" | "mul" | "fma" | "mnmx" | "set" | "setp", Semantics> {
  const holds = (m: Machine, i: Instruction): Inst =>
    compareFloats(m.b, i.get("compare"), m.float(i.a, type), m.float(i.b, type), flushOf(i));
  return {
    add: (m, i) => m.write(i.d, saturated(m.b, i, sum(m.b, i, m.float(i.a, type), m.float(i.b, type)))),
    mul(m, i) {
      const { b } = m, x = m.float(i.a, type), y = m.float(i.b, type), scale = scales[i.get("scale")];
      m.write(i.d, saturated(b, i, scale === undefined ? product(b, i, x, y) : scaledProduct(b, i, x, y, scale)));
    },
    fma(m, i) {
      m.write(i.d, saturated(m.b, i, product(m.b, i, m.float(i.a, type), m.float(i.b, type), m.float(i.c, type))));
    },
    mnmx: (m, i) => m.write(i.d, floatExtreme(m, i, m.float(i.a, type), m.float(i.b, type))),
    set: (m, i) => setRegister(m, i, holds(m, i)),
    setp: (m, i) => setPredicates(m, i, holds(m, i)),
  };
}

const single = arithmetic(Type.f32), double = arithmetic(Type.f64);

const functions: Readonly<Record<string, OpInfo>> = {
  COS: Op.cos,
  SIN: Op.sin,
  EX2: Op.exp2,
  LG2: Op.log2,
  RCP: Op.rcp,
  RSQ: Op.rsqrt,
  SQRT: Op.sqrt,
  RCP64H: Op.rcp,
  RSQ64H: Op.rsqrt,
};

/** Near zero the quotient would cancel, and two terms of the series are as good as the hardware. */
function tanh(b: Builder, x: Inst): Inst {
  const power = b.unary(Op.exp2, b.binary(Op.fmul, x, 2 * Math.LOG2E, Flush.both), Flush.both);
  const fma = (p: Inst, q: Inst, r: Inst): Inst => b.emit(Op.fma, Type.f32, p, q, r, Flush.both);
  const one = b.constant(Type.f32, 1), inverse = b.unary(Op.rcp, b.binary(Op.fadd, power, 1, Flush.both), Flush.both);
  const series = fma(b.binary(Op.fmul, x, x, Flush.both), b.constant(Type.f32, -1 / 3), one);
  const isSmall = b.binary(Op.flt, b.unary(Op.fabs, x), 1 / 16, Flush.both);
  return b.select(isSmall, b.binary(Op.fmul, x, series), fma(inverse, b.constant(Type.f32, -2), one));
}

/**
 * `MUFU`, which flushes f32 and f64 denormals. `64H` works on the high word of an f64.
 *
 * @param turns What an angle is multiplied by to give whole turns.
 */
export const specialFunction = (turns: number): Semantics => (m, i) => {
  const { b } = m, name = i.get("function"), isHalf = i.has("F16");
  if (name.endsWith("64H")) {
    if (isHalf || i.has("SAT")) m.refuse(`\`${name}\` is not known to take this modifier`);
    const x = m.signed(i.b, b.bitcast(b.pack(b.i32(0), m.word(i.b)), Type.f64));
    return m.write(i.d, b.high(b.bitcast(b.unary(functions[name], x, Flush.both), Type.i64)));
  }
  let x = isHalf ? b.emit(Op.fconvert, Type.f32, m.float(i.b, Type.f16)) : m.float(i.b);
  if (turns !== 1 && (name === "SIN" || name === "COS")) x = b.binary(Op.fmul, x, turns, Flush.both);
  const y = saturated(b, i, name === "TANH" ? tanh(b, x) : b.unary(functions[name], x, Flush.both));
  m.write(i.d, isHalf ? b.emit(Op.fconvert, Type.f16, y) : y);
};

/** The meanings of this family. */
export const floatMeanings = {
  FADD: single.add,
  FMUL: single.mul,
  FFMA: single.fma,
  FMNMX: single.mnmx,
  FSET: single.set,
  FSETP: single.setp,
  DADD: double.add,
  DMUL: double.mul,
  DFMA: double.fma,
  DMNMX: double.mnmx,
  DSET: double.set,
  DSETP: double.setp,
  MUFU: specialFunction(1),
} satisfies Record<string, Semantics>;
