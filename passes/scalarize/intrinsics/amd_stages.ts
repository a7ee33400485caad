/** AMDGPU's intrinsics for vertex and pixel shaders: interpolation, exports, cubes, and helper lanes. */
import { uses } from "../../../ir/analyses/uses.ts";
import { General } from "../../../ir/general/ops.ts";
import { constantOf } from "../../../ir/general/references.ts";
import { shapeOf } from "../../../ir/general/types.ts";
import { type AmdCall, AmdFlag, callAmd } from "../../../ir/graphics/amd/calls.ts";
import { ExportFormat } from "../../../ir/graphics/amd/stage_setup.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Pieces } from "../pieces.ts";
import { fromWords, wordOf } from "./amd_words.ts";
import { zeros } from "./hints.ts";
import { type Call, identity, type Row, type Rows, rowsFor } from "./row.ts";
import { wordwise } from "./waves.ts";

const isPixelShader = (c: Call): boolean => c.cx.kernel.registers?.stage === "fragment";

const inPixelShader = (row: Row): Row => (c) => isPixelShader(c) ? row(c) : c.refuse("only an `amdgpu_ps` has this");

const wordsAt = (c: Call, first: number, length: number): Inst[] =>
  Array.from({ length }, (_, k) => wordOf(c, first + k));

/** The arguments from `first` on are the channel, the attribute, for halves which of them, and M0. */
function attributeAt(c: Call, first: number): Partial<AmdCall> {
  const channel = c.immediate(first), attribute = c.immediate(first + 1), isHalf = c.has("f16");
  if (channel >>> 0 > 3 || attribute >>> 0 > 32) c.refuse("there are 33 attributes, of 4 channels");
  const flags = isHalf && c.immediate(first + 2) !== 0 ? AmdFlag.high : 0;
  return { field: 4 * attribute + channel, flags, address: [wordOf(c, first + 2 + +isHalf)] };
}

function oneResult(c: Call, name: string, call: Partial<AmdCall>): Pieces {
  return fromWords(c, callAmd(c.b, { ...call, name, results: 1 }), c.element);
}

/** An instruction whose attribute follows `count` values. */
const interpolate = (name: string, count: number): Row =>
  inPixelShader((c) => oneResult(c, name, { ...attributeAt(c, count), data: wordsAt(c, 0, count) }));

const moveParameter: Row = (c) => {
  const detail = c.immediate(0);
  if (detail >>> 0 > 2) c.refuse("this parameter is reserved");
  return oneResult(c, "v_interp_mov_f32", { ...attributeAt(c, 1), detail });
};

const inRegisters = (name: string): Row =>
  inPixelShader((c) => {
    const flags = name.includes("_f16") && c.immediate(3) !== 0 ? AmdFlag.high : 0;
    return oneResult(c, `v_interp_inreg_${name}`, { flags, data: wordsAt(c, 0, 3) });
  });

const packers: Readonly<Record<string, number | undefined>> = {
  "llvm.amdgcn.cvt.pkrtz": ExportFormat.float16,
  "llvm.amdgcn.cvt.pknorm.u16": ExportFormat.unorm16,
  "llvm.amdgcn.cvt.pknorm.i16": ExportFormat.snorm16,
  "llvm.amdgcn.cvt.pk.u16": ExportFormat.uint16,
  "llvm.amdgcn.cvt.pk.i16": ExportFormat.sint16,
};

/** The format that a value's halves were packed in, where its maker shows it. */
function packingOf(value: Inst): number | undefined {
  while (value.op === General.bitcast) value = value.operand(0);
  const callee = value.op === General.call ? constantOf(value.operand(0)) : null, shape = shapeOf(value.type);
  const packer = callee?.kind === "global" ? packers[String(callee.name)] : undefined;
  return packer ?? (shape.kind === "vector" && shape.element === Type.f16 ? ExportFormat.float16 : undefined);
}

/** Each register of an export of halves is named twice. */
const exportValues = (compressed: boolean): Row => (c) => {
  if (c.cx.kernel.registers?.stage === undefined) c.refuse("only an `amdgpu_vs` or an `amdgpu_ps` exports");
  const count = compressed ? 2 : 4, words = wordsAt(c, 2, count), field = c.immediate(0), dmask = c.immediate(1);
  if (field >>> 0 > 63 || dmask >>> 0 > 15) c.refuse("the target or the channels are out of range");
  const flags = (compressed ? AmdFlag.compressed : 0) | (c.immediate(2 + count) ? AmdFlag.done : 0) |
    (c.immediate(3 + count) ? AmdFlag.validMask : 0) | (c.value(2).type === Type.i32 ? AmdFlag.integers : 0);
  const detail = compressed || dmask < 4 ? packingOf(c.inst.operand(3)) ?? packingOf(c.inst.operand(4)) : undefined;
  const data = compressed ? words.flatMap((word) => [word, word]) : words;
  return callAmd(c.b, { name: "exp", field, dmask, flags, detail, data });
};

const keepLanes = (name: string): Row =>
  inPixelShader((c) => {
    const kept = c.scalar(0);
    if (kept.type !== Type.i1) c.refuse("it takes an i1");
    return kept.isAllOnes ? [] : callAmd(c.b, { name, address: [kept] });
  });

/** Only a pixel shader has helper lanes. */
const lanes = (which: number): Row => (c) => [isPixelShader(c) ? c.b.nullary(Op.amdLanes, which) : c.b.fn.true];

const inWholeQuads: Row = (c) =>
  isPixelShader(c) ? wordwise(c, 0, (word) => callAmd(c.b, { name: "wqm", results: 1, data: [word] })[0]) : identity(c);

/** The rows of this family. */
export const amdStageRows: Rows = {
  "interp.p1": interpolate("v_interp_p1_f32", 1),
  "interp.p2": interpolate("v_interp_p2_f32", 2),
  "interp.p1.f16": interpolate("v_interp_p1ll_f16", 1),
  "interp.p2.f16": interpolate("v_interp_p2_f16", 2),
  "interp.mov": inPixelShader(moveParameter),
  "lds.param.load": interpolate("lds_param_load", 0),
  ...rowsFor({ p10: 0, p2: 0 }, (step) => ({
    [`interp.inreg.${step}`]: inRegisters(`${step}_f32`),
    [`interp.inreg.${step}.f16`]: inRegisters(`${step}_f16_f32`),
    [`interp.${step}.rtz.f16`]: inRegisters(`${step}_rtz_f16_f32`),
  })),
  exp: exportValues(false),
  "exp.compr": exportValues(true),
  "cube{id,ma,sc,tc}": (c) => oneResult(c, `v_${c.name.split(".")[2]}_f32`, { data: wordsAt(c, 0, 3) }),
  kill: keepLanes("kill"),
  "wqm.demote": keepLanes("demote"),
  "ps.live": lanes(0),
  "live.mask": lanes(1),
  wqm: inWholeQuads,
  softwqm: identity,
  // Mesa asks for its driver's rings in every shader, and leaves the result unused.
  "implicit.buffer.ptr": (c) => {
    const { start } = uses(c.cx.source), { id } = c.inst;
    return start[id + 1] === start[id] ? zeros(c) : c.refuse("the driver's own buffers are not supported");
  },
};
