/** Integer arithmetic that also writes a lane mask of carries. */
import type { Builder } from "../../../ir/builder.ts";
import { addSigned } from "../../../ir/formulas/saturation.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { NULL } from "../../../isa/amd/operand.ts";
import { writeMask, writeResult, writtenLanes } from "./results.ts";
import type { Row, Rows } from "./row.ts";
import { source, sourcesOf } from "./sources.ts";

/** Whether one step carried or borrowed, from its operands and its result. */
type Carry = (b: Builder, x: Inst, y: Inst, result: Inst) => Inst;

const carried: Carry = (b, x, _y, sum) => b.ult(sum, x);
const borrowed: Carry = (b, x, y) => b.ult(x, y);

/** `x ± y`, and then `± carry` if the opcode takes one in. Either step may carry out. */
function withCarry(subtracts: boolean, reverses = false): Row {
  const op = subtracts ? Op.sub : Op.add, carry = subtracts ? borrowed : carried;
  return (opcode) => {
    const sources = sourcesOf(opcode), first = sources[+reverses], second = sources[+!reverses], third = sources[2];
    return (m, i) => {
      const { b } = m, x = source(m, i, first), y = source(m, i, second), lanes = writtenLanes(m, i);
      const carryIn = third ? b.resize(source(m, i, third), Type.i32) : null;
      const partial = b.binary(op, x, y), result = carryIn ? b.binary(op, partial, carryIn) : partial;
      if (i.sdst === NULL && !i.clamp) return writeResult(m, i, result, lanes);
      let carryOut = carry(b, x, y, partial);
      if (carryIn) carryOut = b.or(carryOut, carry(b, partial, carryIn, result));
      writeResult(m, i, i.clamp ? b.select(carryOut, subtracts ? 0 : -1, result) : result, lanes);
      writeMask(m, i.sdst, carryOut, lanes);
    };
  };
}

/** Bit 64 of the exact signed sum: its true sign. */
const signOfSum: Carry = (b, x, y, sum) => b.slt(b.select(b.slt(b.xor(x, y), 0), sum, x), 0);

/** A 64-bit product of two words, plus a 64-bit addend. */
function wideMultiplyAdd(signed: boolean): Row {
  return (opcode) => {
    const [first, second, third] = sourcesOf(opcode);
    return (m, i) => {
      const { b } = m, x = source(m, i, first), y = source(m, i, second), z = source(m, i, third), lanes = m.exec();
      const product = b.mul(b.resize(x, Type.i64, signed), b.resize(y, Type.i64, signed)), sum = b.add(product, z);
      if (i.sdst === NULL && !i.clamp) return writeResult(m, i, sum, lanes);
      const carryOut = (signed ? signOfSum : carried)(b, product, z, sum);
      writeResult(m, i, !i.clamp ? sum : signed ? addSigned(b, product, z) : b.select(carryOut, -1, sum), lanes);
      writeMask(m, i.sdst, carryOut, lanes);
    };
  };
}

/** The rows of this family. */
export const carryRows: Rows = {
  v_add_co_u32: withCarry(false),
  v_sub_co_u32: withCarry(true),
  v_subrev_co_u32: withCarry(true, true),
  v_add_co_ci_u32: withCarry(false),
  v_sub_co_ci_u32: withCarry(true),
  v_subrev_co_ci_u32: withCarry(true, true),
  v_mad_u64_u32: wideMultiplyAdd(false),
  v_mad_i64_i32: wideMultiplyAdd(true),
};
