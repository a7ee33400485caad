/** Scalar floats, from gfx1150. Each has the formula of its vector namesake, and a 16-bit result clears the high half. */
import { asWord, half } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Type } from "../../../ir/types.ts";
import type { Opcode, OperandInfo } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { vectorFormula } from "../vector/mod.ts";

const namesakes: Readonly<Record<string, string | undefined>> = {
  s_cvt_hi_f32_f16: "v_cvt_f32_f16",
  s_cvt_pk_rtz_f16_f32: "v_cvt_pkrtz_f16_f32",
};

function source(m: Machine, code: number, { type }: OperandInfo, high = false): Inst {
  const { b } = m, word = m.scalar(code, type);
  return type === "f16" ? b.bitcast(half(b, word, high), Type.f16) : type === "f32" ? b.bitcast(word, Type.f32) : word;
}

/** The semantics of a scalar opcode, if it works on floats. */
export function scalarFloatSemantics({ meaning, src0, src1, src2 }: Opcode): Semantics | undefined {
  if (!/^s_.*_f(16|32)(_|$)/.test(meaning)) return undefined;
  const formula = vectorFormula(namesakes[meaning] ?? `v${meaning.slice(1)}`), high = meaning.includes("_hi_");
  return formula && ((m, i) => {
    const x = source(m, i.src0, src0, high), y = i.src1 === NONE ? x : source(m, i.src1, src1);
    const result = formula(m, x, y, i.src2 === NONE ? y : source(m, i.src2, src2), i);
    if (result.type === Type.i1) m.setScc(result);
    else m.setScalar(i.dst, asWord(m.b, result));
  });
}
