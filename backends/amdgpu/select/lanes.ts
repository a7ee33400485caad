/** The ops that cross lanes. A shuffle whose pattern is known when compiling becomes DPP or a swizzle. */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Dpp } from "../../../isa/amd/instruction.ts";
import { EXEC_LO, NONE } from "../../../isa/amd/operand.ts";
import { File } from "../mir/operand.ts";
import { activeLanes, Mask } from "./booleans.ts";
import { isConstant, ZERO } from "./builder.ts";
import type { Rules, Selector } from "./selector.ts";
import { apply, Word } from "./words.ts";
import { laneTable } from "../prepare/lane_tables.ts";

/** The DPP control that has each lane read `sources[lane]`, or `NONE`. */
function dppControl(major: number, sources: Int32Array): number {
  const fits = (place: (lane: number) => number): boolean =>
    sources.every((source, lane) => source === (lane & ~15 | place(lane) & 15));
  const first = sources[0] & 15;
  if (fits((lane) => lane & 12 | sources[lane & 3] & 3)) {
    return Dpp.QUAD_PERM | sources[0] | sources[1] << 2 | sources[2] << 4 | sources[3] << 6;
  }
  if (fits((lane) => lane + first)) return Dpp.ROW_ROR | 16 - first;
  if (fits((lane) => lane ^ first)) {
    if (first === 15 || first === 7) return first === 15 ? Dpp.ROW_MIRROR : Dpp.ROW_HALF_MIRROR;
    return major >= 10 ? Dpp.ROW_XMASK | first : NONE;
  }
  return major >= 10 && fits(() => first) ? Dpp.ROW_SHARE | first : NONE;
}

/** The pattern of `ds_swizzle_b32` that keeps, sets or flips each bit of the lane's number to give its source, or `NONE`. */
function swizzlePattern(sources: Int32Array): number {
  const flipped = sources[0] & 31, kept = (sources[31] ^ flipped) & 31;
  return sources.every((source, lane) => source === (lane & (32 | kept) ^ flipped)) ? kept | flipped << 10 : NONE;
}

function permuted(s: Selector, value: number, sources: Int32Array): number {
  const control = dppControl(s.major, sources), pattern = control === NONE ? swizzlePattern(sources) : NONE;
  if (control === NONE && pattern === NONE) return NONE;
  const source = s.toVector(value), inst = s.append(control === NONE ? "ds_swizzle_b32" : "v_mov_b32");
  if (control === NONE) Object.assign(inst, { addr: source, addrDwords: 1, offset: pattern });
  else Object.assign(inst, { src0: source, variant: "dpp16", dppControl: control, boundCtrl: true });
  return s.defineResult(inst, File.vector);
}

/** A value in a lane that the wave agrees on; 0 if that lane is not here. */
function readLane(s: Selector, value: number, lane: number): number {
  if (isConstant(lane)) lane = s.constant(s.bitsOf(lane) & s.program.waveSize - 1);
  const read = s.isVector(value) ? s.vector("v_readlane_b32", value, lane) : value;
  s.onMasks(Mask.hasBit, EXEC_LO, lane);
  return s.scalar("s_cselect_b32", read, ZERO);
}

/** Four times a lane's number, with anything in the bits that `ds_bpermute_b32` ignores. */
function laneAddress(s: Selector, lane: Inst): number {
  const mask = s.program.waveSize - 1;
  if (s.is(lane, Op.and) && lane.b.isConstant && (lane.b.imm & mask) === mask) lane = lane.a;
  if (s.is(lane, Op.lshr) && lane.b.isConstant && lane.b.imm === 2) return s.low(lane.a);
  return apply(s, Word.shl, s.low(lane), s.constant(2));
}

function shuffle(s: Selector, inst: Inst): number {
  const value = s.low(inst.a), lane = inst.b, { waveSize } = s.program;
  if (s.uniformity.isUniformAt(lane, inst.block!) || !s.inVector(lane)) {
    return readLane(s, value, s.toScalar(s.low(lane)));
  }
  const table = laneTable(lane, waveSize);
  const fixed = table === null ? NONE : permuted(s, value, table.map((source) => source & waveSize - 1));
  if (fixed !== NONE) return fixed;
  const addr = s.toVector(laneAddress(s, lane)), data = s.toVector(value);
  return s.defineResult(Object.assign(s.append("ds_bpermute_b32"), { addr, addrDwords: 1, data }), File.vector);
}

/** The rules for these ops. */
export const laneRules: Rules = {
  ballot(s, inst) {
    const mask = activeLanes(s, inst.a);
    if (s.program.waveSize === 32) s.define(inst, mask);
    else if (mask === ZERO) s.defineWide(inst, ZERO, ZERO);
    else s.defineIn(inst, mask);
  },
  first: (s, inst) => s.define(inst, s.toScalar(s.low(inst.a))),
  shuffle: (s, inst) => s.define(inst, shuffle(s, inst)),
  laneId(s, inst) {
    const all = s.constant(-1), low = s.vector("v_mbcnt_lo_u32_b32", all, ZERO);
    s.define(inst, s.program.waveSize === 32 ? low : s.vector("v_mbcnt_hi_u32_b32", all, low));
  },
};
