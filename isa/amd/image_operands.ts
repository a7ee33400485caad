/** Settles the widths of an image instruction's data and address, which follow from its mnemonic and its modifiers. */
import { Flag, type Instruction } from "./instruction.ts";
import { checkUnused, dropUnusedResult } from "./memory_operands.ts";
import { NONE, VGPR0 } from "./operand.ts";
import { checkVgprs, refuse } from "./validity.ts";

/** The coordinates and the gradients that each value of `dim` takes. */
const COORDINATES = [1, 2, 3, 3, 2, 3, 3, 4];
const GRADIENTS = [2, 4, 6, 4, 2, 4, 4, 4];
const FIRST_MULTISAMPLED_DIM = 6;
/** Adjacent image addresses come in groups of up to 12 registers, or of 16. */
const LARGEST_EXACT_GROUP = 12;

/** Whether this is a ray-tracing instruction. */
export function isRayQuery({ opcode }: Instruction): boolean {
  return opcode.name.includes("_bvh");
}

/** The registers of `data`, or of `dst` where there is no `data`. */
export function imageDataDwords(instruction: Instruction): number {
  const { opcode, dmask, flags } = instruction;
  if (isRayQuery(instruction)) return opcode.dst.dwords;
  const enabled = (dmask & 1) + (dmask >> 1 & 1) + (dmask >> 2 & 1) + (dmask >> 3);
  const gathers = opcode.name.includes("_gather4") || opcode.name.includes("_msaa") && opcode.generation.major > 10;
  const channels = gathers ? 4 : Math.max(enabled, 1);
  return (flags & Flag.D16 && opcode.generation.packedD16 ? channels + 1 >> 1 : channels) + (flags & Flag.TFE ? 1 : 0);
}

/** The widths of a ray's arguments: node, extent, origin, direction and its inverse, which 16 bits pack together. */
function rayArguments({ opcode: { name }, flags }: Instruction): number[] {
  if (/bvh8|dual/.test(name)) return [2, 2, 3, 3, name.includes("dual") ? 2 : 1];
  return [name.includes("bvh64") ? 2 : 1, 1, 3, 3, ...flags & Flag.A16 ? [] : [3]];
}

/** An image's mnemonic lists its arguments: offset, bias, compare, derivatives, and level or clamp. */
function imageAddressDwords(instruction: Instruction): number {
  const { opcode, dim } = instruction;
  if (isRayQuery(instruction)) return rayArguments(instruction).reduce((sum, dwords) => sum + dwords);
  const a16 = (instruction.flags & Flag.A16) !== 0;
  const parts = opcode.name.split("_");
  const count = (...names: string[]): number => names.filter((name) => parts.includes(name)).length;
  const components = count("resinfo") ? 1 : COORDINATES[dim] + count("mip", "l", "cl");
  const gradients = count("g16") ? GRADIENTS[dim] / 2 + 1 & ~1 : GRADIENTS[dim];
  return count("o", "b", "c") + (a16 ? components + 1 >> 1 : components) + count("d", "cd") * gradients;
}

/** How many adjacent registers each listed address stands for. From gfx11 on, the last holds all that remain. */
export function addressGroups(instruction: Instruction): number[] {
  const { opcode: { generation: { major }, name }, addrDwords, sampler } = instruction;
  if (major > 10 && isRayQuery(instruction)) return rayArguments(instruction);
  const places = major === 10 ? addrDwords : major === 12 && (sampler !== NONE || name.includes("_msaa")) ? 4 : 5;
  const count = Math.min(places, addrDwords);
  return Array.from({ length: count }, (_, index) => index < count - 1 ? 1 : addrDwords - index);
}

/** Reads the addresses that are listed a byte each, in the words after the first two. */
function readAddresses(instruction: Instruction, words: Int32Array): void {
  const bytesOf = (word: number): number[] => [0, 8, 16, 24].map((shift) => VGPR0 + (word >>> shift & 0xff));
  const groups = addressGroups(instruction);
  const { major } = instruction.opcode.generation;
  const listed = major < 12 ? [instruction.addr, ...Array.from(words.subarray(2)).flatMap(bytesOf)] : bytesOf(words[2]);
  if (major === 12 && instruction.sampler === NONE && !instruction.opcode.name.includes("_msaa")) {
    listed.push(bytesOf(words[1])[3]);
  }
  const spare = listed.splice(groups.length);
  if (listed.length < groups.length || spare.length >= 4 && major < 12) {
    refuse(instruction, `the instruction takes ${instruction.addrDwords} addresses, and lists another number`);
  }
  for (const code of spare) checkUnused(instruction, code);
  if (major === 12 && spare.some((code) => code !== VGPR0)) {
    refuse(instruction, "an address that is not in use is not 0");
  }
  listed.forEach((code, index) => checkVgprs(instruction, code, groups[index]));
  instruction.nsa = listed.flatMap((code, index) => Array.from({ length: groups[index] }, (_, i) => code + i));
}

/** Completes an image instruction, given its words. Before gfx10 `addrDwords` is the least: the T# decides the rest. */
export function completeImage(instruction: Instruction, words: Int32Array): void {
  const { opcode } = instruction;
  const width = imageDataDwords(instruction);
  const address = opcode.generation.major < 10 ? opcode.addr.dwords : imageAddressDwords(instruction);
  const adjacent = words.length === 2;
  instruction.addrDwords = adjacent && address > LARGEST_EXACT_GROUP ? 16 : address;
  if (instruction.dst !== NONE) instruction.dstDwords = width;
  checkVgprs(instruction, Math.max(instruction.dst, instruction.data), width);
  if (adjacent) checkVgprs(instruction, instruction.addr, instruction.addrDwords);
  else readAddresses(instruction, words);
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
