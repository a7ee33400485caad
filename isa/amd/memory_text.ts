/** Spells the operands and modifiers of memory and export instructions. Each text is empty or begins with a space. */
import { DATA_FORMATS } from "./formats.ts";
import { addressGroups, imageDataDwords, isRayQuery } from "./image_operands.ts";
import { CacheScope, Flag, type Instruction } from "./instruction.ts";
import { dataDwords, exportTargetName } from "./memory_operands.ts";
import { NONE, NULL } from "./operand.ts";
import { hex, immediateText, operandText, withOperand, withText } from "./operand_text.ts";
import { swizzleText } from "./swizzle_text.ts";

const DIMENSIONS = ["1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"];
const DEFAULT_BUFFER_FORMAT = 1;
const NUMBER_FORMATS = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "RESERVED_6", "FLOAT"];
const SAMPLER_DWORDS = 4;
const SCOPES = Object.keys(CacheScope);
const HINTS: Readonly<Record<string, readonly (string | undefined)[]>> = {
  LOAD: ["", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT"],
  STORE: ["", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"],
  ATOMIC: ["", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "CASCADE_RT", "CASCADE_NT", "CASCADE_NT"],
};
const BYPASS_HINT = 3;
const CASCADE_HINT = 4;

/** Operands, less the empty ones, as they follow a mnemonic. */
export function operandList(...operands: string[]): string {
  return operands.reduce(withText, "");
}

/** An operand that is not written at all when it is absent. */
export function optionalText(instruction: Instruction, code: number, dwords: number): string {
  return code === NONE ? "" : operandText(instruction, code, dwords);
}

function flagsText({ flags }: Instruction, ...names: (keyof typeof Flag)[]): string {
  let text = "";
  for (let i = 0; flags !== 0 && i < names.length; i++) {
    if (flags & Flag[names[i]]) text += ` ${names[i].toLowerCase()}`;
  }
  return text;
}

function hintText({ opcode, hint, scope }: Instruction): string {
  if (hint === 0) return "";
  const kind = opcode.name.includes("_atomic") ? "ATOMIC" : /_store|_resinfo/.test(opcode.name) ? "STORE" : "LOAD";
  let name = HINTS[kind][hint];
  if (kind !== "ATOMIC" && hint === BYPASS_HINT && scope === CacheScope.SYS) name = "BYPASS";
  const unnamed = name === undefined || kind === "ATOMIC" && hint >= CASCADE_HINT && scope < CacheScope.DEV;
  return unnamed ? ` th:${kind === "ATOMIC" ? "TH_ATOMIC_" : ""}${hex(hint)}` : ` th:TH_${kind}_${name}`;
}

function cacheText(instruction: Instruction): string {
  const { opcode: { generation, format }, flags, scope } = instruction;
  if (generation.major === 12) return hintText(instruction) + (scope === 0 ? "" : ` scope:SCOPE_${SCOPES[scope]}`);
  if (generation.name !== "gfx942" || format === "smem") return flagsText(instruction, "GLC", "SLC", "DLC", "SCC");
  return (flags & Flag.GLC ? " sc0" : "") + (flags & Flag.SLC ? " nt" : "") + (flags & Flag.SCC ? " sc1" : "");
}

function offsetText(name: string, offset: number): string {
  return offset === 0 ? "" : ` ${name}:${offset}`;
}

function dstText(instruction: Instruction): string {
  return optionalText(instruction, instruction.dst, instruction.dstDwords);
}

/** Scalar, buffer and image instructions have one field for what they send and what they get back. */
function sharedDataText(instruction: Instruction, dwords = dataDwords(instruction)): string {
  return optionalText(instruction, instruction.data, dwords) || dstText(instruction);
}

function scalarOffsetText(instruction: Instruction): string {
  const { opcode: { generation: { major }, name }, soffset, flags, size } = instruction;
  const offset = major === 7 ? instruction.offset / 4 : instruction.offset;
  const immediate = offset < 0 ? `-${hex(-offset)}` : hex(offset);
  if (name.includes("prefetch")) return `${immediate}, ${operandText(instruction, soffset)}`;
  const hasImmediate = major < 10 ? flags & Flag.IMM || major === 7 && size > 4 : offset !== 0 || major === 12;
  if (!hasImmediate) return operandText(instruction, soffset);
  return soffset === NULL && !(flags & Flag.SOE)
    ? immediate
    : `${operandText(instruction, soffset)} offset:${immediate}`;
}

/** SMRD and SMEM. */
export function scalarMemoryText(instruction: Instruction): string {
  const { opcode, base, simm16 } = instruction;
  const address = optionalText(instruction, base, opcode.base.dwords);
  if (opcode.name.includes("prefetch")) {
    return operandList(address, scalarOffsetText(instruction), immediateText(simm16));
  }
  if (base === NONE) return operandList(dstText(instruction));
  const first = opcode.name.includes("_probe") ? immediateText(simm16) : sharedDataText(instruction);
  return operandList(first, address, scalarOffsetText(instruction)) + cacheText(instruction);
}

/** DS. */
export function ldsText(instruction: Instruction): string {
  const { opcode, addr, data, data1, offset, offset1 } = instruction;
  let operands = withOperand("", instruction, instruction.dst, instruction.dstDwords);
  operands = withOperand(operands, instruction, addr, 1);
  operands = withOperand(operands, instruction, data, opcode.data.dwords);
  operands = withOperand(operands, instruction, data1, opcode.data1.dwords);
  let offsets = offsetText("offset", offset);
  if ((offset | offset1) !== 0 && /(read|write|wrxchg)2/.test(opcode.meaning)) {
    offsets = offsetText("offset0", offset) + offsetText("offset1", offset1);
  } else if (opcode.name === "ds_swizzle_b32" && offset !== 0) {
    offsets = ` offset:${swizzleText(offset, opcode.generation)}`;
  }
  return operands + offsets + flagsText(instruction, "GDS");
}

function withAddress(list: string, instruction: Instruction, code: number, dwords: number): string {
  return code === NONE ? withText(list, "off") : withOperand(list, instruction, code, dwords);
}

/** FLAT, GLOBAL and SCRATCH. */
export function flatText(instruction: Instruction): string {
  const { opcode, addr, addrDwords, data, base, offset } = instruction;
  let operands = withOperand("", instruction, instruction.dst, instruction.dstDwords);
  if (opcode.addr.dwords > 0) operands = withAddress(operands, instruction, addr, addrDwords);
  operands = withOperand(operands, instruction, data, opcode.data.dwords);
  if (opcode.base.dwords > 0) operands = withAddress(operands, instruction, base, opcode.base.dwords);
  return operands + offsetText("offset", offset) + cacheText(instruction) + flagsText(instruction, "LDS");
}

/** Before gfx10, a format is four bits for the data and three for the kind of number. */
function formatText({ opcode: { format, names, generation: { major } }, bufferFormat }: Instruction): string {
  if (format !== "mtbuf" || bufferFormat === DEFAULT_BUFFER_FORMAT) return "";
  if (major >= 10) {
    const name = names.bufferFormats[bufferFormat];
    return name === undefined ? ` format:${bufferFormat}` : ` format:[${name}]`;
  }
  const [data, number] = [bufferFormat & 15, bufferFormat >> 4];
  const numberName = major === 7 && number === 6 ? "SNORM_OGL" : NUMBER_FORMATS[number];
  const parts = [
    ...data === DEFAULT_BUFFER_FORMAT ? [] : [`BUF_DATA_FORMAT_${DATA_FORMATS[data]}`],
    ...number === 0 ? [] : [`BUF_NUM_FORMAT_${numberName}`],
  ];
  return ` format:[${parts.join(",")}]`;
}

/** MUBUF and MTBUF. */
export function bufferText(instruction: Instruction): string {
  const { opcode, addr, addrDwords, base, soffset, offset } = instruction;
  if (base === NONE) return cacheText(instruction);
  const resource = [operandText(instruction, base, opcode.base.dwords), operandText(instruction, soffset)];
  if (opcode.addr.dwords === 0) {
    return operandList(...resource) + offsetText("offset", offset) + flagsText(instruction, "LDS") +
      cacheText(instruction);
  }
  return operandList(sharedDataText(instruction), operandText(instruction, addr, addrDwords), ...resource) +
    formatText(instruction) + flagsText(instruction, "IDXEN", "OFFEN", "ADDR64") + offsetText("offset", offset) +
    cacheText(instruction) + flagsText(instruction, "LDS", "TFE");
}

function imageAddressText(instruction: Instruction): string {
  const { addr, addrDwords, nsa } = instruction;
  if (nsa === undefined || addrDwords === 1) return operandText(instruction, addr, addrDwords);
  let next = 0;
  const groups = addressGroups(instruction).map((dwords) =>
    operandText(instruction, nsa[(next += dwords) - dwords] ?? NONE, dwords)
  );
  return `[${groups.join(", ")}]`;
}

/** MIMG, VIMAGE and VSAMPLE. */
export function imageText(instruction: Instruction): string {
  const { opcode, nsa, base, sampler, dmask, dim } = instruction;
  const { major } = opcode.generation;
  const operands = operandList(
    sharedDataText(instruction, imageDataDwords(instruction)),
    imageAddressText(instruction),
    operandText(instruction, base, opcode.base.dwords),
    optionalText(instruction, sampler, SAMPLER_DWORDS),
  );
  if (isRayQuery(instruction)) return operands + cacheText(instruction) + flagsText(instruction, "A16");
  // LLVM has a second space after the mnemonic of a sample that lists its addresses.
  const gap = nsa && sampler !== NONE && major < 12 ? " " : "";
  const shape = (dmask === 0 ? "" : ` dmask:${hex(dmask)}`) + (major < 10 ? "" : ` dim:SQ_RSRC_IMG_${DIMENSIONS[dim]}`);
  return gap + operands + shape + flagsText(instruction, "UNORM") + cacheText(instruction) +
    flagsText(instruction, "R128", "A16", "TFE", "LWE", "DA", "D16");
}

/** EXP. */
export function exportText(instruction: Instruction): string {
  const { target, src0, src1, src2, src3 } = instruction;
  const channels = operandList(...[src0, src1, src2, src3].map((code) => operandText(instruction, code)));
  return ` ${exportTargetName(instruction) ?? `invalid_target_${target}`}${channels}${
    flagsText(instruction, "DONE", "COMPR", "VM", "ROW_EN")
  }`;
}
