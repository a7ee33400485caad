/** The vocabulary of the vector ALU's tables: a formula on one lane's values, and how it becomes an instruction. */
import { asWord, joinHalves } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { isFloat, Type } from "../../../ir/types.ts";
import type { Instruction, Opcode } from "../../../isa/amd/instruction.ts";
import type { Machine, Semantics } from "../machine.ts";
import { modifyFloat, writeResult } from "./results.ts";
import { packedSource, source, sourcesOf, valueType } from "./sources.ts";

/** Makes the semantics of one of the opcodes that it stands for. */
export interface Row {
  (opcode: Opcode): Semantics;
  /** Its result, where that depends on the sources alone. Scalar floats share it. */
  readonly formula?: Formula;
}

/**
 * Rows by an opcode's `meaning`. A `*` stands for a width of 16, 32 or 64, and an exact name wins over it. `_nc`, the
 * `pk_` of packed math and the `s_` of scalar forms are left out, so `v_add_u*` serves `v_add_nc_u32` and `v_pk_add_u16`.
 */
export type Rows = Readonly<Record<string, Row | undefined>>;

/** One lane's result. The sources have their operands' own types, with every input modifier applied. */
export type Formula = (m: Machine, x: Inst, y: Inst, z: Inst, i: Instruction) => Inst;

/** The formula that is one IR op on the first two sources. */
export function binary(op: OpInfo): Formula {
  return (m, x, y) => m.b.binary(op, x, y);
}

/** The same formula with the first two sources exchanged. */
export function reversed(formula: Formula): Formula {
  return (m, x, y, z, i) => formula(m, y, x, z, i);
}

/** `second(first(x, y), z)`. */
export function chained(first: Formula, second: Formula = first): Formula {
  return (m, x, y, z, i) => second(m, first(m, x, y, z, i), z, z, i);
}

/** The `clamped` formula of an opcode for which that modifier has no known meaning. */
export function noClamp(m: Machine): never {
  return m.refuse("the clamp modifier has no known meaning for this instruction");
}

/**
 * An instruction in which each lane computes its own result, or one for each half if the opcode is packed.
 * `clamped` replaces the formula under the clamp modifier; a float result needs none.
 */
export function alu(formula: Formula, clamped?: Formula): Row {
  const row: Row = (opcode) => {
    const [first, second, third] = sourcesOf(opcode);
    if (opcode.meaning.startsWith("v_pk_")) {
      const half = (m: Machine, i: Instruction, x: Inst, y: Inst, z: Inst): Inst =>
        isFloat(x.type)
          ? modifyFloat(m, i, formula(m, x, y, z, i))
          : (i.clamp ? clamped ?? noClamp : formula)(m, x, y, z, i);
      return (m, i) => {
        const x = packedSource(m, i, first), y = packedSource(m, i, second), z = third ? packedSource(m, i, third) : y;
        const { b } = m, low = half(m, i, x.low, y.low, z.low), high = half(m, i, x.high, y.high, z.high);
        writeResult(m, i, low.type === Type.f32 ? b.pack(asWord(b, low), asWord(b, high)) : joinHalves(b, low, high));
      };
    }
    const whenClamped = clamped ?? (isFloat(valueType(opcode.dst.type)) ? formula : noClamp);
    return (m, i) => {
      const x = source(m, i, first), y = second ? source(m, i, second) : x, z = third ? source(m, i, third) : y;
      writeResult(m, i, (i.clamp ? whenClamped : formula)(m, x, y, z, i));
    };
  };
  return Object.assign(row, { formula });
}

/** An instruction whose integer result is always in range, so that the clamp modifier changes nothing. */
export function inRange(formula: Formula): Row {
  return alu(formula, formula);
}
