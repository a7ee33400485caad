/**
 * One vector instruction in one lane: its text, and what the models and AMD's account of the modifiers say it gives.
 *
 * A form is `{ opcode, suffix }` and any of `abs`, `neg`, `negHi`, `opSel`, `opSelHi`, `sext` (a bit for each source),
 * `clamp`, `omod`, `selects` (the destination's, then each source's), `unused` and `literal`. A lane is `{ sources,
 * old, vcc }`: the bits of three sources and of the destination, and its bit of VCC.
 */
import * as F from "./floats.ts";
import { models, saturate } from "./models.ts";

const uint = BigInt.asUintN;
const bit = (set, k) => (set ?? 0) >> k & 1;
const selectNames = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
const selectParts = [[0n, 8], [8n, 8], [16n, 8], [24n, 8], [0n, 16], [16n, 16], [0n, 32]];

/** The first register of each source and of the destination. */
export const registers = { sources: [4, 6, 8], dst: 12 };
/** The sources that an opcode has. */
export const operandsOf = (opcode) => [opcode.src0, opcode.src1, opcode.src2].filter(({ type }) => type !== "none");
/** The width of an operand's value, or of each half if it is packed. */
export const widthOf = ({ type, dwords }) =>
  type === "mask" ? 1 : type.endsWith("16") ? 16 : type === "pk_f32" ? 32 : 32 * dwords;
/** Whether an operand holds floats. */
export const isFloat = ({ type }) => /(?<!b)f\d/.test(type);
const isMix = (opcode) => opcode.meaning.includes("_mix");

/** The instruction in the assembler's syntax. */
export function textOf(form, waveSize) {
  const { opcode } = form, operands = operandsOf(opcode), vcc = waveSize === 32 ? "vcc_lo" : "vcc";
  // These two exist only with halves for operands.
  const half = /^v_(mov|swap)_b16/.test(opcode.name) ? ".l" : "";
  const register = (first, { dwords }) => dwords === 1 ? `v${first}${half}` : `v[${first}:${first + dwords - 1}]`;
  const packed = opcode.format === "vop3p" && !isMix(opcode);
  const sources = operands.filter(({ file }) => file !== "dst").map((operand, k) => {
    if (operand.type === "mask") return vcc;
    let text = operand.file === "literal" ? `0x${form.literal.toString(16)}` : register(registers.sources[k], operand);
    if (bit(form.sext, k)) text = `sext(${text})`;
    if (bit(form.abs, k)) text = `|${text}|`;
    return bit(form.neg, k) && !packed ? `-${text}` : text;
  });
  const results = [opcode.dst.dwords ? register(registers.dst, opcode.dst) : [], opcode.sdst.dwords ? vcc : []].flat();
  const list = (name, set, extra = []) =>
    set === undefined ? [] : `${name}:[${[...operands.keys(), ...extra].map((k) => bit(set, k))}]`;
  const modifiers = [
    list("op_sel", form.opSel, opcode.format === "vop3p" ? [] : [3]),
    list("op_sel_hi", form.opSelHi),
    packed ? [list("neg_lo", form.neg), list("neg_hi", form.negHi)] : [],
    form.clamp ? "clamp" : [],
    form.omod ? ["mul:2", "mul:4", "div:2"][form.omod - 1] : [],
    form.selects && opcode.dst.dwords ? `dst_sel:${selectNames[form.selects[0]]} dst_unused:UNUSED_${form.unused}` : [],
    form.selects?.slice(1).map((select, k) => `src${k}_sel:${selectNames[select]}`) ?? [],
    form.suffix?.endsWith("_dpp") ? "quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf" : [],
  ];
  const text = `${opcode.name}${form.suffix ?? ""} ${[...results, ...sources].join(", ")} ${
    modifiers.flat(2).join(" ")
  }`;
  return opcode.format === "vopd" ? `v_dual_mov_b32 v3, v1 :: ${text.replace(", vcc_lo", "")}` : text;
}

/** Bits 0 and 1 of a denormal mode keep operands and results. */
function flush(mode, x, width, keep) {
  return (width === 32 ? mode.denormals32 : mode.denormals16And64) & keep || !F.isDenormal(x, width) ? x : x * 0;
}

/** A source's bits and value. `half` is 0 or 1 for the low or high operation of a packed instruction. */
function read(form, mode, lane, k, half) {
  const { opcode } = form, operand = operandsOf(opcode)[k], short = opcode.format !== "vop3p";
  if (operand.type === "mask") return { value: BigInt(lane.vcc) };
  const width = isMix(opcode) && !bit(form.opSelHi, k) ? 32 : widthOf(operand), sign = 1n << BigInt(width - 1);
  let raw = operand.file === "dst" ? lane.old : operand.file === "literal" ? form.literal : lane.sources[k];
  if (form.selects && k < 2) {
    const [offset, size] = selectParts[form.selects[k + 1]];
    raw = (bit(form.sext, k) ? BigInt.asIntN : uint)(size, raw >> offset);
  }
  if (half ? bit(form.opSelHi ?? 7, k) : bit(form.opSel, k)) raw >>= BigInt(operand.type === "pk_f32" ? 32 : 16);
  raw = uint(width, raw);
  if (bit(form.abs, k)) raw &= ~sign;
  if (bit(half && !short ? form.negHi : form.neg, k) && !/_iu\d/.test(opcode.meaning)) raw ^= sign;
  return { raw, value: isFloat(operand) ? flush(mode, F.decode(raw, width), width, 1) : raw };
}

function floatResult(form, mode, x, width, overflows) {
  const settle = (y) => {
    const rounded = flush(mode, F.round(y, width), width, 2);
    return width === 16 && mode.fp16Overflow && overflows(y) && Math.abs(rounded) === Infinity
      ? Math.sign(y) * 65504
      : rounded;
  };
  x = settle(x);
  const keepsResults = (width === 32 ? mode.denormals32 : mode.denormals16And64) & 2;
  if (form.omod && !mode.ieee && !keepsResults) x = settle(x * [2, 4, 0.5][form.omod - 1]) + 0;
  return !form.clamp ? x : Number.isNaN(x) ? (mode.dx10Clamp ? 0 : x) : Math.min(Math.max(x, 0), 1);
}

/** One run of the model: `{ bits, width, nans, flag }`, where `nans` lists the `[offset, width]` that hold any NaN. */
function evaluate(form, mode, lane, half) {
  const { opcode } = form, operands = operandsOf(opcode), width = widthOf(opcode.dst) || widthOf(opcode.src0);
  const sources = operands.map((_, k) => read(form, mode, lane, k, half));
  const [x, y, z] = sources.map(({ value }, k) =>
    opcode.meaning.startsWith("v_dot2") && k < 2 ? [value, read(form, mode, lane, k, 1).value] : value
  );
  const context = {
    raw: sources.map(({ raw }) => raw),
    width,
    clamp: form.clamp,
    vcc: lane.vcc,
    mode,
    old: lane.old,
    neg: form.neg,
  };
  const given = models[opcode.meaning](x, y, z, { ...context, flush: (v, bits) => flush(mode, v, bits, 2) });
  if (given === undefined) return undefined;
  if (typeof given === "boolean") return { flag: given, nans: [] };
  if (given.word !== undefined) return { bits: given.word, width: given.width ?? 32, nans: given.nans ?? [] };
  if (Array.isArray(given)) {
    const [low, high] = given.map((v) => F.encode(opcode.meaning.includes("rtz") ? flush(mode, v, 16, 2) : v, 16));
    return { bits: low | high << 16n, width: 32, nans: [[0n, 16], [16n, 16]].filter((_, k) => Number.isNaN(given[k])) };
  }
  const { value = given, flag } = given;
  if (typeof value === "bigint") {
    const full = opcode.dst.type.startsWith("pk_") && !opcode.meaning.startsWith("v_pk_") ? 32 : width;
    const signed = /_i\d/.test(opcode.meaning), clamps = form.clamp && !/qsad|_cvt_/.test(opcode.meaning);
    return { bits: uint(full, clamps ? saturate(value, full, signed) : value), width: full, flag, nans: [] };
  }
  // An infinity is an overflow unless it is exact. On the way to an f16, an f32 or a double may overflow too.
  const numbers = opcode.meaning.includes("exp") ? [x] : opcode.meaning.includes("fixup") ? [1 / y, z] : [x, y, z];
  const overflows = (v) =>
    Number.isFinite(v) || (/fma|exp|fixup/.test(opcode.meaning) && numbers.every(Number.isFinite));
  const result = floatResult(form, mode, value, width, overflows);
  return { bits: F.encode(result, width), width, flag, nans: Number.isNaN(result) ? [[0n, width]] : [] };
}

/**
 * Every 16-bit result does on gfx8. On gfx9, those that gfx8 had do, but for the multiply-adds. There AMD's pseudocode
 * clears it for `v_mac`, `v_madak` and `v_madmk`, while LLVM and Mesa both have them keep it.
 */
function clearsHighHalf({ opcode: { format, name } }, { major = 10 }) {
  return major < 9 ||
    (major === 9 && (name.includes("legacy") || !(format.startsWith("vop3") || /^v_ma[cd]/.test(name))));
}

/** The destination's bits afterwards, the places in them that hold any NaN, and the lane's bit of the mask written. */
export function expected(form, mode, lane) {
  // Before gfx9, minima and maxima keep denormals in every mode.
  if (mode.major < 9 && /^v_(min|max|med)/.test(form.opcode.meaning)) {
    mode = { ...mode, denormals32: 3, denormals16And64: 3 };
  }
  const { opcode } = form, result = evaluate(form, mode, lane, 0);
  if (result?.bits === undefined) return result && { ...result, bits: lane.old };
  const into = (old, offset, size, value) => old & ~((1n << BigInt(size)) - 1n << offset) | uint(size, value) << offset;
  if (opcode.meaning.startsWith("v_pk_")) {
    const high = evaluate(form, mode, lane, 1), { width } = result, shift = BigInt(width);
    const nans = [...result.nans, ...high.nans.map(() => [shift, width])];
    return { bits: into(lane.old, 0n, 2 * width, result.bits | high.bits << shift), nans };
  }
  let offset = bit(form.opSel, 3) || opcode.meaning.includes("mixhi") ? 16n : 0n, size = result.width, old = lane.old;
  if (form.selects) {
    [offset, size] = selectParts[form.selects[0]];
    // Part of a NaN, or its sign, could be anything.
    if (result.nans.length > 0 && (size < result.width || form.unused === "SEXT")) return undefined;
    const negative = form.unused === "SEXT" && result.bits >> BigInt(size - 1) & 1n;
    if (form.unused !== "PRESERVE") old = into(old, 0n, 32, negative ? -1n << offset : 0n);
  } else if (size === 16 && offset === 0n && clearsHighHalf(form, mode)) old = into(old, 0n, 32, 0n);
  const nans = result.nans.map(([at, width]) => [at + offset, width]);
  return { bits: into(old, offset, size, result.bits), flag: result.flag, nans };
}
