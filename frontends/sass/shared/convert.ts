/** Conversions. The modifiers `to` and `from` name the types, as `F16`, `S8` or `U64`. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { field } from "../../../ir/formulas/fields.ts";
import { toIntegral } from "../../../ir/formulas/float_mode.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, floatType, Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { flushOf, roundOf, saturated } from "./float.ts";

const integralRoundings = ["ROUND", "FLOOR", "CEIL", "TRUNC"];
const widthOf = (name: string): number => Number(name.slice(1));
const isSigned = (name: string): boolean => name[0] === "S";

/** `FTZ` is about f32, and from Volta on about f16 too. */
function flushFor(m: Machine, i: Instruction, from: Type, to: Type): number {
  const flushes = (type: Type): boolean => type === Type.f32 || (type === Type.f16 && m.sm >= 70);
  return flushOf(i) & ((flushes(from) ? Flush.operands : 0) | (flushes(to) ? Flush.result : 0));
}

function floatSource(m: Machine, i: Instruction): Inst {
  const type = floatType(widthOf(i.get("from")));
  if (type !== Type.f16 && i.b.part === "H1") m.refuse("only an f16 can be the high half of a register");
  return m.float(i.b, type);
}

/** The part of the source that `B0` to `B3`, `H0` or `H1` picks, widened to 32 bits; or all 64. */
function integerSource(m: Machine, i: Instruction): Inst {
  const from = i.get("from"), width = widthOf(from), { part } = i.b;
  const offset = part === "" ? 0 : Number(part[1]) * (part[0] === "H" ? 16 : 8);
  if (offset % width !== 0) m.refuse(`a source of type ${from} cannot start at bit ${offset}`);
  return width === 64 ? m.pair(i.b) : field(m.b, m.word(i.b), offset, width, isSigned(from));
}

function integral(m: Machine, i: Instruction, x: Inst): Inst {
  return m.b.unary(toIntegral(roundOf(i)), x, flushFor(m, i, x.type, x.type));
}

const floatToFloat = (alwaysIntegral: boolean): Semantics => (m, i) => {
  const { b } = m,
    to = floatType(widthOf(i.get("to"))),
    isIntegral = alwaysIntegral || integralRoundings.includes(i.get("round"));
  let x = floatSource(m, i);
  const flush = flushFor(m, i, x.type, to);
  if (isIntegral) x = integral(m, i, x);
  if (x.type !== to) {
    x = b.emit(Op.fconvert, to, x, null, null, flush | (bitWidth(to) < bitWidth(x.type) ? roundOf(i) : 0));
  } else if (flush !== Flush.none && !isIntegral) x = b.binary(Op.fmul, x, 1, flush);
  m.write(i.d, saturated(b, i, x, flushFor(m, i, to, to)));
};

/** The meanings of this family. */
export const convertMeanings = {
  F2F: floatToFloat(false),
  FRND: floatToFloat(true),
  /** It saturates. A NaN gives zero, or the highest bit alone if either type has 64 bits and there is no `NTZ`. */
  F2I(m, i) {
    const { b } = m, to = i.get("to"), width = widthOf(to), signed = isSigned(to), x = floatSource(m, i);
    const whole = i.has("TRUNC") || i.has("RZ") ? x : integral(m, i, x), top = 2 ** (width - 1);
    let result = b.emit(signed ? Op.ftos : Op.ftou, width === 64 ? Type.i64 : Type.i32, whole);
    if (width < 32 && signed) result = b.binary(Op.smax, b.binary(Op.smin, result, top - 1), -top);
    else if (width < 32) result = b.binary(Op.umin, result, 2 * top - 1);
    if ((width === 64 || x.type === Type.f64) && !i.has("NTZ")) {
      result = b.select(b.binary(Op.unordered, x, x), signed ? -top : top, result);
    }
    m.write(i.d, result);
  },
  /** `|x|` and `-` wrap at the source's width. */
  I2F(m, i) {
    const { b } = m, from = i.get("from"), width = widthOf(from), signed = isSigned(from), source = integerSource(m, i);
    let x = m.modified(i.b, source);
    if (width < 32 && x !== source) x = field(b, x, 0, width, signed);
    m.write(i.d, b.emit(signed ? Op.stof : Op.utof, floatType(widthOf(i.get("to"))), x, null, null, roundOf(i)));
  },
  /** Without `SAT` it keeps the low bits. Either way the result is widened as its type says. */
  I2I(m, i) {
    const { b } = m, to = i.get("to"), width = widthOf(to), signed = isSigned(to), source = integerSource(m, i);
    if (width === 64 || source.type === Type.i64) m.refuse("it has no form for 64 bits");
    if (!i.has("SAT")) return m.write(i.d, field(b, m.modified(i.b, source), 0, width, signed));
    const x = m.modified(i.b, b.resize(source, Type.i64, isSigned(i.get("from")))), limit = 2 ** (width - +signed);
    m.write(i.d, b.low(b.binary(Op.smax, b.binary(Op.smin, x, limit - 1), signed ? -limit : 0)));
  },
} satisfies Record<string, Semantics>;
