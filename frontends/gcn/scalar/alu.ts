/** Scalar arithmetic, shifts, bit fields and compares. They run whatever EXEC is. */
import type { Builder } from "../../../ir/builder.ts";
import { quadMask, quads, replicateBits } from "../../../ir/formulas/quads.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import type { Instruction, OperandInfo } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";

/** A scalar operand as an i32 or an i64, by its width. */
export function source(m: Machine, code: number, { type, dwords }: OperandInfo): Inst {
  return dwords === 2 ? m.scalar64(code, type) : m.scalar(code, type);
}

/** The second operand, which in a SOPK instruction is the immediate. */
function second(m: Machine, i: Instruction): Inst {
  return i.src1 === NONE ? m.b.i32(i.simm16) : source(m, i.src1, i.opcode.src1);
}

type Compute = (b: Builder, x: Inst, y: Inst, m: Machine) => Inst;

/** `dst = compute(src0, src1)`. */
const plain = (compute: Compute): Semantics => (m, i) =>
  m.setScalar(i.dst, compute(m.b, source(m, i.src0, i.opcode.src0), second(m, i), m));

/** The same, and SCC says whether the result is not zero. */
const tested = (compute: Compute): Semantics =>
  plain((b, x, y, m) => {
    const result = compute(b, x, y, m);
    m.setScc(result);
    return result;
  });

const by = (op: OpInfo): Compute => (b, x, y) => b.binary(op, x, y);
const abs = (b: Builder, x: Inst): Inst => b.binary(Op.smax, x, b.sub(b.i32(0), x));
const bitAt = (b: Builder, type: Type, index: Inst): Inst => b.shl(b.constant(type, 1), index);
const lowOnes = (b: Builder, type: Type, count: Inst): Inst => b.sub(bitAt(b, type, count), 1);

/** A count of zeros, or -1 where no bit is set. */
const scan = (b: Builder, op: OpInfo, x: Inst): Inst => b.select(b.eq(x, 0), -1, b.unary(op, x));

/** Unsigned `x + y` or `x - y`, with SCC as the carry or borrow out and, if `chained`, in. */
function carrying(subtract: boolean, chained: boolean): Semantics {
  return plain((b, x, y, m) => {
    let result = subtract ? b.sub(x, y) : b.add(x, y), carry = subtract ? b.ult(x, y) : b.ult(result, x);
    if (chained) {
      const partial = result, carryIn = b.resize(m.scc(), Type.i32);
      result = subtract ? b.sub(partial, carryIn) : b.add(partial, carryIn);
      carry = b.or(carry, subtract ? b.ult(partial, carryIn) : b.ult(result, partial));
    }
    m.setScc(carry);
    return result;
  });
}

/** Signed `x + y` or `x - y`, with SCC as the overflow. */
function overflowing(subtract: boolean): Semantics {
  return plain((b, x, y, m) => {
    const result = subtract ? b.sub(x, y) : b.add(x, y);
    m.setScc(b.xor(subtract ? b.slt(x, result) : b.slt(result, x), b.slt(y, 0)));
    return result;
  });
}

/** SCC says whether the first operand was chosen. From gfx11 a maximum chooses it in a tie; older sources disagree. */
function extreme(op: OpInfo, less: OpInfo, maximum: boolean): Semantics {
  return plain((b, x, y, m) => {
    if (!maximum) m.setScc(b.binary(less, x, y));
    else m.setScc(m.generation.major < 11 ? b.binary(less, y, x) : b.not(b.binary(less, x, y)));
    return b.binary(op, x, y);
  });
}

/** gfx12 code restores the top 16 bits of what `s_getpc` gave it by their sign. Here that has them all already. */
const signExtendHalf: Compute = (b, x) =>
  x.op === Op.high && (x.a.op === Op.add ? x.a.a : x.a).op === Op.data ? x : b.ashr(b.shl(x, 16), 16);

function shiftAdd(count: number): Semantics {
  return plain((b, x, y, m) => {
    const sum = b.add(b.shl(x, count), y);
    m.setScc(b.or(b.ne(b.lshr(x, 32 - count), 0), b.ult(sum, y)));
    return sum;
  });
}

/** The field at bits 0 to 5 of `field`, as wide as its bits 16 to 22 say. A width past the operand's takes all of it. */
function extract(signed: boolean): Semantics {
  return tested((b, x, field) => {
    const bits = bitWidth(x.type), right = signed ? Op.ashr : Op.lshr;
    const width = b.binary(Op.umin, b.and(b.lshr(field, 16), 127), bits), spare = b.sub(b.i32(bits), width);
    return b.select(b.eq(width, 0), 0, b.binary(right, b.shl(b.binary(right, x, field), spare), spare));
  });
}

const setBit = (value: boolean): Semantics => (m, i) => {
  const { b } = m, old = source(m, i.dst, i.opcode.dst), bit = bitAt(b, old.type, m.scalar(i.src0));
  m.setScalar(i.dst, value ? b.or(old, bit) : b.and(old, b.not(bit)));
};

const testBit = (op: OpInfo): Semantics => (m, i) =>
  m.setScc(m.b.binary(op, m.b.and(m.b.lshr(source(m, i.src0, i.opcode.src0), m.scalar(i.src1)), 1), 0));

function compares(): Record<string, Semantics> {
  const rows: Record<string, Semantics> = {};
  for (
    const [type, less, atMost] of [["i32", Op.slt, Op.sle], ["u32", Op.ult, Op.ule], ["u64", Op.ult, Op.ule]] as const
  ) {
    for (const [name, op] of Object.entries({ eq: Op.eq, lg: Op.ne, lt: less, le: atMost, gt: less, ge: atMost })) {
      rows[`s_cmp_${name}_${type}`] = rows[`s_cmpk_${name}_${type}`] = (m, i) => {
        const x = source(m, i.src0, i.opcode.src0);
        const y = i.src1 === NONE && type === "u32" ? m.b.i32(i.simm16 & 0xffff) : second(m, i);
        m.setScc(name[0] === "g" ? m.b.binary(op, y, x) : m.b.binary(op, x, y));
      };
    }
  }
  return rows;
}

/** One row for the 32-bit and the 64-bit form: the name's `#` stands for the width. */
export function bothWidths(rows: Record<string, Semantics>): Record<string, Semantics> {
  return Object.fromEntries(
    Object.entries(rows).flatMap(([name, row]) => ["32", "64"].map((bits) => [name.replace("#", bits), row])),
  );
}

/** The semantics, by meaning. */
export const scalarAlu: Readonly<Record<string, Semantics>> = bothWidths({
  s_add_u32: carrying(false, false),
  s_addc_u32: carrying(false, true),
  s_sub_u32: carrying(true, false),
  s_subb_u32: carrying(true, true),
  s_add_i32: overflowing(false),
  s_addk_i32: overflowing(false),
  s_sub_i32: overflowing(true),
  s_lshl1_add_u32: shiftAdd(1),
  s_lshl2_add_u32: shiftAdd(2),
  s_lshl3_add_u32: shiftAdd(3),
  s_lshl4_add_u32: shiftAdd(4),
  s_mul_i32: plain(by(Op.mul)),
  s_mulk_i32: plain(by(Op.mul)),
  s_add_nc_u64: plain(by(Op.add)),
  s_sub_nc_u64: plain(by(Op.sub)),
  s_mul_u64: plain(by(Op.mul)),
  s_mul_hi_u32: plain(by(Op.umulh)),
  s_mul_hi_i32: plain(by(Op.smulh)),
  s_min_i32: extreme(Op.smin, Op.slt, false),
  s_min_u32: extreme(Op.umin, Op.ult, false),
  s_max_i32: extreme(Op.smax, Op.slt, true),
  s_max_u32: extreme(Op.umax, Op.ult, true),
  s_abs_i32: tested(abs),
  s_absdiff_i32: tested((b, x, y) => abs(b, b.sub(x, y))),
  s_movk_i32: (m, i) => m.setScalar(i.dst, m.b.i32(i.simm16)),
  s_cmovk_i32: plain((b, old, value, m) => b.select(m.scc(), value, old)),

  "s_lshl_b#": tested(by(Op.shl)),
  "s_lshr_b#": tested(by(Op.lshr)),
  "s_ashr_i#": tested(by(Op.ashr)),
  "s_bfe_u#": extract(false),
  "s_bfe_i#": extract(true),
  s_bfm_b32: plain((b, width, offset) => b.shl(lowOnes(b, Type.i32, width), offset)),
  s_bfm_b64: plain((b, width, offset) => b.shl(lowOnes(b, Type.i64, width), offset)),
  s_sext_i32_i8: plain((b, x) => b.ashr(b.shl(x, 24), 24)),
  s_sext_i32_i16: plain(signExtendHalf),
  s_pack_ll_b32_b16: plain((b, x, y) => b.or(b.and(x, 0xffff), b.shl(y, 16))),
  s_pack_lh_b32_b16: plain((b, x, y) => b.or(b.and(x, 0xffff), b.and(y, ~0xffff))),
  s_pack_hl_b32_b16: plain((b, x, y) => b.or(b.lshr(x, 16), b.shl(y, 16))),
  s_pack_hh_b32_b16: plain((b, x, y) => b.or(b.lshr(x, 16), b.and(y, ~0xffff))),

  "s_brev_b#": plain((b, x) => b.unary(Op.bitreverse, x)),
  "s_bcnt0_i32_b#": tested((b, x) => b.unary(Op.popcount, b.not(x))),
  "s_bcnt1_i32_b#": tested((b, x) => b.unary(Op.popcount, x)),
  "s_ff0_i32_b#": plain((b, x) => scan(b, Op.ctz, b.not(x))),
  "s_ff1_i32_b#": plain((b, x) => scan(b, Op.ctz, x)),
  "s_flbit_i32_b#": plain((b, x) => scan(b, Op.clz, x)),
  s_flbit_i32: plain((b, x) => scan(b, Op.clz, b.xor(x, b.ashr(x, 31)))),
  s_flbit_i32_i64: plain((b, x) => scan(b, Op.clz, b.xor(x, b.ashr(x, 63)))),
  "s_bitset0_b#": setBit(false),
  "s_bitset1_b#": setBit(true),
  "s_bitcmp0_b#": testBit(Op.eq),
  "s_bitcmp1_b#": testBit(Op.ne),
  "s_wqm_b#": tested((b, x) => b.mul(quads(b, x), 15)),
  "s_quadmask_b#": tested(quadMask),
  s_bitreplicate_b64_b32: plain(replicateBits),
  ...compares(),
});
