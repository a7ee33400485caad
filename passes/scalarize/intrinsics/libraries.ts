/** The functions of the vendors' device libraries that stand in where a module declares one and does not define it. */
import type { Builder } from "../../../ir/builder.ts";
import { Round } from "../../../ir/evaluate/float.ts";
import { permuteByNibbles } from "../../../ir/formulas/byte_modes.ts";
import { findBit } from "../../../ir/formulas/fields.ts";
import { isInClass, isNegative } from "../../../ir/formulas/float_class.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { remainder } from "../floats.ts";
import { elementaryRows, libraryFunctions, quickFunctions } from "./elementary.ts";
import { floatRows } from "./float.ts";
import { zeros } from "./hints.ts";
import { integerRows } from "./integer.ts";
import { launchFact } from "./launch.ts";
import { nvvmFloatRows, quickQuotient, reciprocal, roundedInteger } from "./nvvm_floats.ts";
import { addDistance, counting, multiply24, multiplyHigh } from "./nvvm_integers.ts";
import { directed, fromInteger } from "./rounding.ts";
import { binary, floats, fused, type Row, type Rows, rowsFor, scalar, unary, unitInterval } from "./row.ts";

const inClass = (mask: number): Row => floats(({ b }, x) => b.resize(isInClass(b, x, b.i32(mask)), Type.i32));

/** By their names in C. */
const mathFunctions: Rows = {
  ...Object.fromEntries(Object.entries(elementaryRows).filter(([name]) => !name.startsWith("sincos"))),
  ...libraryFunctions,
  ...Object.fromEntries(
    "fabs copysign sqrt fma floor ceil trunc rint nearbyint round ldexp".split(" ").map((
      name,
    ) => [name, floatRows[name]]),
  ),
  fmin: floatRows.minnum,
  fmax: floatRows.maxnum,
  scalbn: floatRows.ldexp,
  fmod: floats(({ cx }, x, y) => remainder(cx, x, y)),
  fdim: floats((c, x, y) => c.b.select(binary(Op.fle)(c, x, y), 0, binary(Op.fsub)(c, x, y))),
};

const classes: Rows = {
  isnan: inClass(0x003),
  isinf: inClass(0x204),
  isfinite: inClass(0x1f8),
  signbit: floats(({ b }, x) => b.resize(isNegative(b, x), Type.i32)),
};

/** Rows under a name for each direction, which stands for the `*` in theirs. */
function inDirections(names: readonly [nearest: string, up: string, down: string, zero: string], rows: Rows): Rows {
  const entries = Object.entries(rows).flatMap(([name, row]) =>
    names.map((direction, i): [string, Row] => [name.replace("*", direction), (c) => (c.round = i * Round.up, row(c))])
  );
  return Object.fromEntries(entries);
}

const sameBits = scalar(({ b, element }, x) => b.bitcast(x, element));

/** NVIDIA's libdevice, without `__nv_`. */
export const libdeviceRows: Rows = {
  ...rowsFor(mathFunctions, (name, row) => ({ [`${name}{,f}`]: row })),
  ...rowsFor(quickFunctions, (name, row) => ({ [`fast_${name}f`]: row })),
  ...rowsFor(classes, (name, row) => ({ [`${name}{f,d}`]: row })),
  finitef: classes.isfinite,
  "powi{,f}": floatRows.powi,
  "llrint{,f}": floatRows.llrint,
  "llround{,f}": floatRows.llround,
  fast_fdividef: quickQuotient,
  saturatef: floats(unitInterval),
  ...inDirections(["rn", "ru", "rd", "rz"], {
    "{f,d}add_*": floats(binary(Op.fadd)),
    "{f,d}sub_*": floats(binary(Op.fsub)),
    "{f,d}mul_*": floats(binary(Op.fmul)),
    "{f,d}div_*": floats(binary(Op.fdiv)),
    "{f,d}rcp_*": floats(reciprocal),
    "{f,d}sqrt_*": floats(unary(Op.fsqrt)),
    "fma{,f}_*": floats(fused),
    "double2float_*": directed((_c, x) => x),
    "{float,double}2{int,ll}_*": roundedInteger(true),
    "{float,double}2{uint,ull}_*": roundedInteger(false),
    "{int,ll}2{float,double}_*": fromInteger(true),
    "{uint,ull}2{float,double}_*": fromInteger(false),
  }),
  "{float_as_{int,uint},{int,uint}_as_float,double_as_longlong,longlong_as_double}": sameBits,
  double2loint: nvvmFloatRows["d2i.lo"],
  double2hiint: nvvmFloatRows["d2i.hi"],
  hiloint2double: scalar(({ b }, high, low) => b.bitcast(b.pack(low, high), Type.f64)),

  "{,ll}abs": integerRows.abs,
  "{,ll}min": integerRows.smin,
  "{,ll}max": integerRows.smax,
  "{u,ull}min": integerRows.umin,
  "{u,ull}max": integerRows.umax,
  "clz{,ll}": counting("clz"),
  "popc{,ll}": counting("popcount"),
  "ffs{,ll}": scalar(({ b }, x) => b.add(findBit(b, Op.ctz, x), 1)),
  "brev{,ll}": integerRows.bitreverse,
  "{mulhi,mul64hi}": multiplyHigh(true),
  "{umulhi,umul64hi}": multiplyHigh(false),
  mul24: multiply24(true),
  umul24: multiply24(false),
  sad: addDistance("slt"),
  usad: addDistance("ult"),
  byte_perm: scalar(({ b }, low, high, selectors) => permuteByNibbles(b, low, high, b.and(selectors, 0x7777))),
};

/** AMD's math library, without `__ocml_`. */
export const ocmlRows: Rows = {
  ...rowsFor({ ...mathFunctions, ...classes, pown: floatRows.powi }, (name, row) => ({ [`${name}_f{16,32,64}`]: row })),
  ...rowsFor(quickFunctions, (name, row) => ({ [`native_${name}_f32`]: row })),
  native_exp2_f32: floats(unary(Op.exp2)),
  native_sqrt_f32: floats(unary(Op.sqrt)),
  native_rsqrt_f32: floats(unary(Op.rsqrt)),
  native_recip_f32: floats(unary(Op.rcp)),
  ...inDirections(["rte", "rtp", "rtn", "rtz"], {
    "add_*_f{16,32,64}": floats(binary(Op.fadd)),
    "sub_*_f{16,32,64}": floats(binary(Op.fsub)),
    "mul_*_f{16,32,64}": floats(binary(Op.fmul)),
    "div_*_f{16,32,64}": floats(binary(Op.fdiv)),
    "sqrt_*_f{16,32,64}": floats(unary(Op.fsqrt)),
    "fma_*_f{16,32,64}": floats(fused),
  }),
};

/** One of OpenCL's work-item functions, which gives `beyond` for an axis past the third. */
const onAxis = (beyond: number, value: (fact: (op: OpInfo) => Inst, b: Builder) => Inst): Row =>
  scalar(({ b }, axis) =>
    [0, 1, 2].reduce(
      (other, i) => b.select(b.eq(axis, i), value((op) => b.resize(b.nullary(op, i), Type.i64), b), other),
      b.constant(Type.i64, beyond),
    )
  );

/** AMD's kernel library, without `__ockl_`. */
export const ocklRows: Rows = {
  get_local_id: onAxis(0, (fact) => fact(Op.threadId)),
  get_group_id: onAxis(0, (fact) => fact(Op.groupId)),
  "get_{,enqueued_}local_size": onAxis(1, (fact) => fact(Op.groupSize)),
  get_num_groups: onAxis(1, (fact) => fact(Op.groupCount)),
  get_global_size: onAxis(1, (fact, b) => b.mul(fact(Op.groupCount), fact(Op.groupSize))),
  get_global_id: onAxis(0, (fact, b) => b.add(b.mul(fact(Op.groupId), fact(Op.groupSize)), fact(Op.threadId))),
  get_global_offset: zeros,
  get_work_dim: (c) => [launchFact(c, "dimensions")],
  lane_u32: (c) => [c.laneId()],
  wfany_i32: scalar(({ b }, x) => b.resize(b.unary(Op.any, b.ne(x, 0)), Type.i32)),
  wfall_i32: scalar(({ b }, x) => b.resize(b.not(b.unary(Op.any, b.eq(x, 0))), Type.i32)),
  "clz_u{8,16,32,64}": counting("clz"),
  "ctz_u{8,16,32,64}": counting("ctz"),
  "popcount_u{32,64}": counting("popcount"),
  "mul_hi_i{32,64}": multiplyHigh(true),
  "mul_hi_u{32,64}": multiplyHigh(false),
  mul24_i32: multiply24(true),
  mul24_u32: multiply24(false),
};
