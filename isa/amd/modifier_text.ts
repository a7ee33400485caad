/** Spells the modifiers that follow the operands of a vector ALU instruction. Each text is empty or begins with a space. */
import { isDppControl, isWideDpp } from "./decoder.ts";
import { Dpp, type Instruction, type Opcode, Select, Unused } from "./instruction.ts";
import { NONE } from "./operand.ts";
import { hex } from "./operand_text.ts";

const OUTPUT_MODIFIERS = ["", " mul:2", " mul:4", " div:2"];
const SELECTS = Object.keys(Select);
const UNUSED = Object.keys(Unused);
const ROW_CONTROLS: Readonly<Record<number, string>> = {
  [Dpp.ROW_SHL]: "row_shl",
  [Dpp.ROW_SHR]: "row_shr",
  [Dpp.ROW_ROR]: "row_ror",
  [Dpp.ROW_SHARE]: "row_share",
  [Dpp.ROW_XMASK]: "row_xmask",
};
const SINGLE_CONTROLS: Readonly<Record<number, string>> = {
  [Dpp.WAVE_SHL]: "wave_shl:1",
  [Dpp.WAVE_ROL]: "wave_rol:1",
  [Dpp.WAVE_SHR]: "wave_shr:1",
  [Dpp.WAVE_ROR]: "wave_ror:1",
  [Dpp.ROW_MIRROR]: "row_mirror",
  [Dpp.ROW_HALF_MIRROR]: "row_half_mirror",
  [Dpp.ROW_BCAST15]: "row_bcast:15",
  [Dpp.ROW_BCAST31]: "row_bcast:31",
};

/** Whether the sources of a VOP3P opcode have `abs` and `neg` in place of `neg_lo` and `neg_hi`. */
export function isMixed({ name }: Opcode): boolean {
  return name.includes("_mix");
}

/** `clamp` and `omod`. */
export function outputModifiers({ clamp, omod }: Instruction): string {
  return (clamp ? " clamp" : "") + OUTPUT_MODIFIERS[omod];
}

/** All of them. */
export function vectorModifiers(instruction: Instruction): string {
  const { opcode, dppControl, fetchInactive, long } = instruction;
  const text = long ? halvesText(instruction) + outputModifiers(instruction) : "";
  if (opcode.format === "vinterp") {
    return `${outputModifiers(instruction)}${interpolatedHalves(instruction)} wait_exp:${instruction.wait}`;
  }
  switch (instruction.variant) {
    case "sdwa":
      return outputModifiers(instruction) + selectsText(instruction);
    case "dpp16":
      return `${text} ${dppControlText(instruction)} row_mask:${hex(instruction.rowMask)} bank_mask:${
        hex(instruction.bankMask)
      }` + (instruction.boundCtrl ? " bound_ctrl:1" : "") + (fetchInactive ? " fi:1" : "");
    case "dpp8":
      return `${text} dpp8:${listText(dppControl, 8, 3)}${fetchInactive ? " fi:1" : ""}`;
    default:
      return text;
  }
}

/** The first `count` fields of `width` bits each, as `[a,b,c]`. */
function listText(bits: number, count: number, width = 1): string {
  return `[${Array.from({ length: count }, (_, index) => bits >> index * width & (1 << width) - 1).join(",")}]`;
}

/** The `op_sel` of an interpolation. */
export function interpolatedHalves({ opSel }: Instruction): string {
  return opSel === 0 ? "" : ` op_sel:${listText(opSel, 4)}`;
}

function broadcastText({ opcode, broadcast }: Instruction): string {
  const named = (name: string, value: number): string => value === 0 ? "" : ` ${name}:${value}`;
  const groups = broadcast >> 7;
  const negates = groups !== 0 && opcode.generation.name === "gfx942" && opcode.name.endsWith("f64");
  return named("cbsz", broadcast & 7) + named("abid", broadcast >> 3 & 15) +
    (negates ? ` neg:${listText(groups, 3)}` : named("blgp", groups));
}

function halvesText(instruction: Instruction): string {
  const { opcode, src1, src2, opSel, opSelHi, neg, negHi } = instruction;
  if (opcode.format !== "vop3p") {
    if (opSel === 0 || opcode.name === "v_cndmask_b16" && opcode.generation.major === 11) return "";
    if (opcode.name.startsWith("v_permlane")) return ` op_sel:${listText(opSel, 2)}`;
    const sources = src1 === NONE ? 1 : src2 === NONE || opcode.src2.type === "mask" ? 2 : 3;
    if (opcode.generation.major === 12 && /^v_cvt_(sr|f32)_..8/.test(opcode.name)) {
      return ` byte_sel:${sources === 1 ? opSel >> 1 | (opSel & 1) << 1 : opSel >> 2}`;
    }
    if (opcode.name.startsWith("v_cvt_sr")) return ` op_sel:${listText(opSel, 4)}`;
    if (opcode.name.startsWith("v_cmpx") || opcode.format === "vopc" && instruction.variant !== "e64") {
      return ` op_sel:${listText(opSel, sources)}`;
    }
    return ` op_sel:${listText(opSel & 7 | opSel >> 3 << sources, sources + 1)}`;
  }
  if (opcode.name.includes("mfma")) return broadcastText(instruction);
  const sources = src2 === NONE ? 2 : 3;
  const modifier = (name: string, bits: number, usual = 0): string =>
    bits === usual ? "" : ` ${name}:${listText(bits, sources)}`;
  const signs = isMixed(opcode) ? "" : modifier("neg_lo", neg) + modifier("neg_hi", negHi);
  if (opcode.name.includes("swmmac")) return (opSel === 0 ? "" : ` index_key:${opSel}`) + signs;
  const all = (1 << sources) - 1;
  return modifier("op_sel", opSel) + modifier("op_sel_hi", opSelHi & all, isMixed(opcode) ? 0 : all) + signs;
}

function selectsText({ dst, src1, dstSel, dstUnused, src0Sel, src1Sel }: Instruction): string {
  const select = (name: string, value: number): string => ` ${name}_sel:${SELECTS[value] ?? value}`;
  const result = dst === NONE ? "" : `${select("dst", dstSel)} dst_unused:UNUSED_${UNUSED[dstUnused] ?? UNUSED[0]}`;
  return result + select("src0", src0Sel) + (src1 === NONE ? "" : select("src1", src1Sel));
}

function dppControlText(instruction: Instruction): string {
  const { opcode: { generation }, dppControl: control } = instruction;
  const shares = (control & ~15) === Dpp.ROW_SHARE;
  if (shares && !isDppControl(generation, control)) {
    return " /* row_newbcast/row_share is not supported on ASICs earlier than GFX90A/GFX10 */";
  }
  if (isWideDpp(instruction) && !shares && generation.accumulators === "unified") {
    return " /* DP ALU dpp only supports row_newbcast */";
  }
  if (!isDppControl(generation, control)) return "/* Invalid dpp_ctrl value */";
  if (control < Dpp.ROW_SHL) return `quad_perm:${listText(control, 4, 2)}`;
  const name = shares && generation.major === 9 ? "row_newbcast" : ROW_CONTROLS[control & ~15];
  return SINGLE_CONTROLS[control] ?? `${name}:${control & 15}`;
}
