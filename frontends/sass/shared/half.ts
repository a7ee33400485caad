/** Arithmetic on two f16 values in a word. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { half, joinHalves, withHalf } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { absent, type Instruction, type Operand } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { combined, compareFloats } from "./compare.ts";
import { floatExtreme, flushOf, product, saturated, sum } from "./float.ts";

/** The type to work in: f32 if a source or the result is one. */
function typeOf(i: Instruction): Type {
  const isSingle = i.a.part === "F32" || i.b.part === "F32" || i.c.part === "F32" || i.get("output") === "F32";
  return isSingle ? Type.f32 : Type.f16;
}

/** What an operand gives to the low or the high half of the result. */
function source(m: Machine, i: Instruction, operand: Operand, high: boolean): Inst {
  const { b } = m, { part } = operand;
  if (part === "F32") return m.float(operand);
  const x = b.bitcast(half(b, m.word(operand), part === "H1_H1" || (high && part !== "H0_H0")), Type.f16);
  const wide = typeOf(i) === Type.f16 ? x : b.emit(Op.fconvert, Type.f32, x, null, null, flushOf(i) & Flush.operands);
  return m.signed(operand, wide);
}

const packed = (formula: (m: Machine, i: Instruction, x: Inst, y: Inst, z?: Inst) => Inst): Semantics => (m, i) => {
  const { b } = m, output = i.get("output");
  const of = (high: boolean): Inst => {
    const z = i.c === absent ? undefined : source(m, i, i.c, high);
    let result = saturated(b, i, formula(m, i, source(m, i, i.a, high), source(m, i, i.b, high), z));
    if (i.has("RELU")) result = b.select(b.binary(Op.fle, result, 0), 0, result);
    if (output === "F32" || result.type === Type.f16) return result;
    return b.emit(Op.fconvert, Type.f16, result, null, null, flushOf(i));
  };
  if (output === "F32") m.write(i.d, of(false));
  else if (!output.startsWith("MRG")) m.write(i.d, joinHalves(b, of(false), of(true)));
  else m.write(i.d, withHalf(b, m.word(i.d), of(output === "MRG_H1"), output === "MRG_H1"));
};

function holds(m: Machine, i: Instruction, high: boolean): Inst {
  const x = source(m, i, i.a, high), y = source(m, i, i.b, high);
  return combined(m, i, compareFloats(m.b, i.get("compare"), x, y, flushOf(i)));
}

/** The meanings of this family. */
export const halfMeanings = {
  HADD2: packed((m, i, x, y) => sum(m.b, i, x, y)),
  HMUL2: packed((m, i, x, y) => product(m.b, i, x, y)),
  HFMA2: packed((m, i, x, y, z) => product(m.b, i, x, y, z)),
  HMNMX2: packed(floatExtreme),
  HSET2(m, i) {
    const { b } = m, yes = i.has("BF") ? 0x3c00 : 0xffff;
    m.write(i.d, b.or(b.select(holds(m, i, false), yes, 0), b.select(holds(m, i, true), yes << 16, 0)));
  },
  HSETP2(m, i) {
    const { b } = m, low = holds(m, i, false), high = holds(m, i, true), both = i.has("H_AND") && b.and(low, high);
    m.setPredicate(i.q, both ? b.not(both) : high);
    m.setPredicate(i.p, both || low);
  },
} satisfies Record<string, Semantics>;
