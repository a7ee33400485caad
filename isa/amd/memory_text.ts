/** Spells the operands and modifiers of memory and export instructions. Each text is empty or begins with a space. */
import { swizzleText } from "./immediate_text.ts";
import { Flag, type Instruction } from "./instruction.ts";
import { dataDwords, exportTargetName } from "./memory_operands.ts";
import { NONE, NULL } from "./operand.ts";
import { hex, immediateText, operandText } from "./operand_text.ts";

const DIMENSIONS = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
const DEFAULT_BUFFER_FORMAT = 1;
const SAMPLER_DWORDS = 4;

/** Operands, less the empty ones, as they follow a mnemonic. */
export function operandList(...operands: string[]): string {
  let text = "";
  for (const operand of operands) {
    if (operand !== "") text += (text === "" ? " " : ", ") + operand;
  }
  return text;
}

/** An operand that is not written at all when it is absent. */
export function optionalText(code: number, dwords: number): string {
  return code === NONE ? "" : operandText(code, dwords);
}

function flagsText({ flags }: Instruction, ...names: (keyof typeof Flag)[]): string {
  return flags === 0 ? "" : names.map((name) => flags & Flag[name] ? ` ${name.toLowerCase()}` : "").join("");
}

function offsetText(name: string, offset: number): string {
  return offset === 0 ? "" : ` ${name}:${offset}`;
}

function dstText({ dst, dstDwords }: Instruction): string {
  return optionalText(dst, dstDwords);
}

/** Buffer and image instructions have one field for what they send and what they get back. */
function sharedDataText(instruction: Instruction): string {
  return optionalText(instruction.data, dataDwords(instruction)) || dstText(instruction);
}

/** SMEM. */
export function scalarMemoryText(instruction: Instruction): string {
  const { opcode, base, soffset, offset } = instruction;
  if (base === NONE) return operandList(dstText(instruction));
  const immediate = offset < 0 ? `-${hex(-offset)}` : hex(offset);
  const added = offset === 0
    ? operandText(soffset, 1)
    : soffset === NULL
    ? immediate
    : `${operandText(soffset, 1)} offset:${immediate}`;
  const first = sharedDataText(instruction) || immediateText(instruction.simm16);
  return operandList(first, operandText(base, opcode.base.dwords), added) + flagsText(instruction, "GLC", "DLC");
}

/** DS. */
export function ldsText(instruction: Instruction): string {
  const { opcode, addr, data, data1, offset, offset1 } = instruction;
  const operands = operandList(
    dstText(instruction),
    optionalText(addr, 1),
    optionalText(data, opcode.data.dwords),
    optionalText(data1, opcode.data1.dwords),
  );
  let offsets = offsetText("offset", offset);
  if (/(read|write|wrxchg)2/.test(opcode.name)) {
    offsets = offsetText("offset0", offset) + offsetText("offset1", offset1);
  } else if (opcode.name === "ds_swizzle_b32" && offset !== 0) offsets = ` offset:${swizzleText(offset)}`;
  return operands + offsets + flagsText(instruction, "GDS");
}

/** FLAT, GLOBAL and SCRATCH. */
export function flatText(instruction: Instruction): string {
  const { opcode, addr, addrDwords, data, base, offset } = instruction;
  const address = opcode.addr.dwords > 0 ? operandText(addr, addrDwords) : "";
  const scalarBase = opcode.base.dwords > 0 ? operandText(base, opcode.base.dwords) : "";
  return operandList(dstText(instruction), address, optionalText(data, opcode.data.dwords), scalarBase) +
    offsetText("offset", offset) + flagsText(instruction, "GLC", "SLC", "DLC", "LDS");
}

/** MUBUF and MTBUF. */
export function bufferText(instruction: Instruction): string {
  const { opcode, addr, addrDwords, base, soffset, offset, bufferFormat } = instruction;
  if (base === NONE) return "";
  let text = operandList(
    sharedDataText(instruction),
    operandText(addr, addrDwords),
    operandText(base, opcode.base.dwords),
    operandText(soffset, 1, "b32", instruction.literal),
  );
  if (opcode.format === "mtbuf" && bufferFormat !== DEFAULT_BUFFER_FORMAT) {
    const name = opcode.names.bufferFormats[bufferFormat];
    text += name === undefined ? ` format:${bufferFormat}` : ` format:[${name}]`;
  }
  return text + flagsText(instruction, "IDXEN", "OFFEN") + offsetText("offset", offset) +
    flagsText(instruction, "GLC", "SLC", "DLC", "LDS", "TFE");
}

/** MIMG. */
export function imageText(instruction: Instruction): string {
  const { opcode, addr, addrDwords, nsa, base, sampler, dmask, dim } = instruction;
  const address = nsa ? `[${nsa.map((code) => operandText(code, 1)).join(", ")}]` : operandText(addr, addrDwords);
  const operands = operandList(
    sharedDataText(instruction),
    address,
    operandText(base, opcode.base.dwords),
    optionalText(sampler, SAMPLER_DWORDS),
  );
  if (opcode.name.includes("_bvh")) return operands + flagsText(instruction, "A16");
  // LLVM has a second space after the mnemonic of a sample that lists its addresses.
  const gap = nsa && sampler !== NONE ? " " : "";
  return `${gap}${operands}${dmask === 0 ? "" : ` dmask:${hex(dmask)}`} dim:SQ_RSRC_IMG_${DIMENSIONS[dim]}` +
    flagsText(instruction, "UNORM", "GLC", "SLC", "DLC", "R128", "A16", "TFE", "LWE", "D16");
}

/** EXP. */
export function exportText(instruction: Instruction): string {
  const { target, src0, src1, src2, src3 } = instruction;
  const channels = operandList(...[src0, src1, src2, src3].map((code) => operandText(code, 1)));
  return ` ${exportTargetName(target) ?? `invalid_target_${target}`}${channels}${
    flagsText(instruction, "DONE", "COMPR", "VM")
  }`;
}
