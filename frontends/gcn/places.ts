/** Names places in machine code for messages. An IR instruction's origin is the address of its guest instruction. */
import type { Place } from "../../ir/module.ts";
import { decode } from "../../isa/amd/decoder.ts";
import { sectionAt } from "../../isa/amd/image.ts";
import type { Instruction } from "../../isa/amd/instruction.ts";
import { printInstruction } from "../../isa/amd/printer.ts";
import type { EntryPoint, Executable } from "./entry_point.ts";

/** An instruction of a kernel: by its offset, or by its address if it is in a function that the kernel calls. */
export function placeOf(executable: Executable, entry: EntryPoint, address: number): Place {
  const section = sectionAt(executable.sections, address)!, offset = address - entry.address + entry.skipped;
  const index = (address - section.address) >>> 2;
  const instruction = decode(executable.table, executable.words(section), index, address, entry.waveSize);
  return {
    where: offset >= 0 && offset < entry.size ? `+0x${offset.toString(16)}` : `0x${address.toString(16)}`,
    text: printInstruction(instruction, entry.waveSize).trim(),
  };
}

/** An instruction's address and words, as a listing shows them. */
export function wordsAt(executable: Executable, { address, size }: Instruction): string {
  const section = sectionAt(executable.sections, address)!, index = (address - section.address) >>> 2;
  const words = Array.from(executable.words(section).subarray(index, index + size / 4));
  const hex = words.map((word) => (word >>> 0).toString(16).toUpperCase().padStart(8, "0"));
  return `at 0x${address.toString(16)}: ${hex.join(" ")}`;
}
