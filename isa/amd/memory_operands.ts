/** Settles the operands of memory instructions whose presence or width depends on other fields. */
import { Flag, type Instruction } from "./instruction.ts";
import { EXEC_HI, EXEC_LO, INLINE_ZERO, LITERAL, M0, NONE, NULL, VGPR0 } from "./operand.ts";
import { checkVgprs, refuse, reject } from "./validity.ts";

/** The coordinates and the gradients that each value of `dim` takes. */
const COORDINATES = [1, 2, 3, 3, 2, 3, 3, 4];
const GRADIENTS = [2, 4, 6, 4, 2, 4, 4, 4];
const FIRST_MULTISAMPLED_DIM = 6;
/** With 16-bit addresses, a ray's direction and its inverse take three dwords instead of six. */
const RAY_DWORDS_SAVED_BY_A16 = 3;
/** Adjacent image addresses come in groups of up to 12 registers, or of 16. */
const LARGEST_EXACT_GROUP = 12;

/** Completes a 64-bit instruction that is not a vector ALU one, once its fields are read. */
export function completeMemoryOperands(instruction: Instruction): void {
  instruction.addrDwords = instruction.opcode.addr.dwords;
  switch (instruction.opcode.format) {
    case "smem":
      if (instruction.dst === M0 || instruction.dst >= EXEC_LO) {
        refuse(instruction, "a scalar load cannot write M0 or EXEC");
      }
      break;
    case "flat":
    case "global":
    case "scratch":
      completeFlat(instruction);
      break;
    case "mubuf":
    case "mtbuf":
      completeBuffer(instruction);
      break;
    case "mimg":
      return completeImage(instruction);
    case "exp":
      return completeExport(instruction);
  }
  checkVgprs(instruction, instruction.addr, instruction.addrDwords);
}

/** The dwords that an instruction sends to memory from `data`. */
export function dataDwords(instruction: Instruction): number {
  const { opcode, flags } = instruction;
  if (instruction.data === NONE) return 0;
  return opcode.format === "mimg" ? imageDataDwords(instruction) : opcode.data.dwords + (flags & Flag.TFE ? 1 : 0);
}

/** A field that this instruction has no use for may hold 0 or the assemblers' filler. */
function checkUnused(instruction: Instruction, code: number): void {
  if (code !== NONE && code !== VGPR0 && code !== VGPR0 + INLINE_ZERO) {
    refuse(instruction, `v${code - VGPR0} is named in a field that is not in use`);
  }
}

function dropAddress(instruction: Instruction): void {
  checkUnused(instruction, instruction.addr);
  instruction.addr = NONE;
  instruction.addrDwords = 0;
}

/** An atomic returns the old value only under GLC, and a load to LDS returns nothing. */
function dropUnusedResult(instruction: Instruction): void {
  const { dst, data, flags } = instruction;
  if (data === NONE ? (flags & Flag.LDS) === 0 : (flags & Flag.GLC) !== 0) return;
  if (dst !== data) checkUnused(instruction, dst);
  instruction.dst = NONE;
  instruction.dstDwords = 0;
}

function completeFlat(instruction: Instruction): void {
  const { base, opcode } = instruction;
  dropUnusedResult(instruction);
  if (base === NULL || base === NONE) instruction.base = NONE;
  else if (opcode.format === "global") instruction.addrDwords = Math.min(instruction.addrDwords, 1);
  else {
    // A scratch address has a scalar or a vector part, never both; EXEC_HI stands for neither.
    dropAddress(instruction);
    if (base === EXEC_HI) instruction.base = NONE;
  }
}

function completeBuffer(instruction: Instruction): void {
  const { flags } = instruction;
  dropUnusedResult(instruction);
  instruction.addrDwords = (flags & Flag.OFFEN ? 1 : 0) + (flags & Flag.IDXEN ? 1 : 0);
  if (instruction.addrDwords === 0) dropAddress(instruction);
  if (instruction.soffset === LITERAL) refuse(instruction, "a buffer's scalar offset cannot be a literal");
  if ((flags & Flag.TFE) === 0) return;
  if (flags & Flag.LDS) reject(instruction, "a load to LDS cannot have tfe");
  if (instruction.dst !== NONE) instruction.dstDwords++;
  checkVgprs(instruction, instruction.dst, instruction.dstDwords);
  checkVgprs(instruction, instruction.data, dataDwords(instruction));
}

function isRayQuery({ opcode }: Instruction): boolean {
  return opcode.name.includes("_bvh");
}

function imageDataDwords(instruction: Instruction): number {
  const { opcode, dmask, flags } = instruction;
  if (isRayQuery(instruction)) return opcode.dst.dwords;
  const enabled = (dmask & 1) + (dmask >> 1 & 1) + (dmask >> 2 & 1) + (dmask >> 3);
  const channels = opcode.name.includes("_gather4") ? 4 : Math.max(enabled, 1);
  return (flags & Flag.D16 ? channels + 1 >> 1 : channels) + (flags & Flag.TFE ? 1 : 0);
}

/** An image's mnemonic lists its arguments: offset, bias, compare, derivatives, and level or clamp. */
function imageAddressDwords(instruction: Instruction): number {
  const { opcode, dim } = instruction;
  const a16 = (instruction.flags & Flag.A16) !== 0;
  if (isRayQuery(instruction)) return opcode.addr.dwords - (a16 ? RAY_DWORDS_SAVED_BY_A16 : 0);
  const parts = opcode.name.split("_");
  const count = (...names: string[]): number => names.filter((name) => parts.includes(name)).length;
  const components = count("resinfo") ? 1 : COORDINATES[dim] + count("mip", "l", "cl");
  const gradients = count("g16") ? GRADIENTS[dim] / 2 + 1 & ~1 : GRADIENTS[dim];
  return count("o", "b", "c") + (a16 ? components + 1 >> 1 : components) + count("d", "cd") * gradients;
}

function completeImage(instruction: Instruction): void {
  const { opcode } = instruction;
  const width = imageDataDwords(instruction);
  const address = imageAddressDwords(instruction);
  const adjacent = instruction.size === 8;
  instruction.addrDwords = adjacent && address > LARGEST_EXACT_GROUP ? 16 : address;
  if (instruction.dst !== NONE) instruction.dstDwords = width;
  checkVgprs(instruction, Math.max(instruction.dst, instruction.data), width);
  if (adjacent) checkVgprs(instruction, instruction.addr, instruction.addrDwords);
  if (instruction.dim >= FIRST_MULTISAMPLED_DIM && (instruction.sampler !== NONE || opcode.name.includes("_mip"))) {
    refuse(instruction, "a multisampled image has no sampler and no mip levels");
  }
  if (instruction.dst !== NONE && instruction.data !== NONE) {
    const values = width - (instruction.flags & Flag.TFE ? 1 : 0);
    if (values !== opcode.data.dwords && values !== 2 * opcode.data.dwords) {
      refuse(instruction, "the dmask of an image atomic does not match its data");
    }
  }
  dropUnusedResult(instruction);
}

/** Reads the addresses that an image instruction lists, a byte each, in the words after its first two. */
export function readImageAddresses(instruction: Instruction, words: Int32Array): void {
  const addresses = [instruction.addr];
  for (const word of words) {
    for (let shift = 0; shift < 32; shift += 8) addresses.push(VGPR0 + (word >>> shift & 0xff));
  }
  const spare = addresses.splice(instruction.addrDwords);
  if (addresses.length < instruction.addrDwords || spare.length >= 4) {
    refuse(instruction, `the instruction takes ${instruction.addrDwords} addresses, and lists another number`);
  }
  for (const code of spare) checkUnused(instruction, code);
  instruction.nsa = addresses;
}

/** A compressed export packs two channels in each of its first two registers. */
function completeExport(instruction: Instruction): void {
  const { dmask, src0, src1, src2, src3 } = instruction;
  const compressed = (instruction.flags & Flag.COMPR) !== 0;
  instruction.src0 = dmask & 1 ? src0 : NONE;
  instruction.src1 = dmask & 2 ? (compressed ? src0 : src1) : NONE;
  instruction.src2 = dmask & 4 ? (compressed ? src1 : src2) : NONE;
  instruction.src3 = dmask & 8 ? (compressed ? src1 : src3) : NONE;
  if (exportTargetName(instruction.target) === undefined) refuse(instruction, "the export target is reserved");
}

/** The assembler's name for the target of an export. */
export function exportTargetName(target: number): string | undefined {
  if (target < 8) return `mrt${target}`;
  if (target >= 12 && target <= 16) return `pos${target - 12}`;
  if (target >= 32) return `param${target - 32}`;
  return { 8: "mrtz", 9: "null", 20: "prim" }[target];
}
