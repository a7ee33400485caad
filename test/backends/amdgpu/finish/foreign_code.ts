/** Turns machine code that something else made into laid-out programs, for the stages and checkers that come last. */
import { link } from "../../../../backends/amdgpu/finish/layout.ts";
import { MachineBlock, MachineInst } from "../../../../backends/amdgpu/mir/instruction.ts";
import { Program } from "../../../../backends/amdgpu/mir/program.ts";
import { targetFor } from "../../../../backends/amdgpu/mir/target.ts";
import { readCodeObject, wordsOf } from "../../../../isa/amd/code_object.ts";
import { decode } from "../../../../isa/amd/decoder.ts";
import { hasBranchTarget } from "../../../../isa/amd/immediate_text.ts";
import type { WaveSize } from "../../../../isa/amd/instruction.ts";
import { printInstruction } from "../../../../isa/amd/printer.ts";
import { assembleObject } from "../../../isa/amd/llvm_tools.ts";

function programOf(name: string, processor: string, waveSize: WaveSize, words: Int32Array): Program {
  const target = targetFor(processor),
    program = new Program(name, target, waveSize, "kernel"),
    insts: MachineInst[] = [];
  for (let index = 0; index < words.length; index += insts.at(-1)!.size / 4) {
    const decoded = decode(target.table, words, index, 4 * index, waveSize);
    insts.push(Object.assign(new MachineInst(decoded.opcode, -1), decoded));
  }
  const starts = new Map([[0, new MachineBlock(0)]]), blocks: MachineBlock[] = [];
  const blockAt = (address: number) => starts.get(address) ?? starts.set(address, new MachineBlock(0)).get(address)!;
  for (const inst of insts) {
    if (hasBranchTarget(inst)) inst.destination = blockAt(inst.branchTarget);
    if (hasBranchTarget(inst) || inst.opcode.name === "s_endpgm") blockAt(inst.address + 4);
  }
  for (const inst of insts) {
    if (starts.has(inst.address)) blocks.push(blockAt(inst.address));
    blocks.at(-1)!.body.push(inst);
  }
  link(program, blocks);
  program.allocation = { sgprs: 102, vgprs: 256, spare: 100, scalarSpills: 0, vectorSpills: 0, scratchBytes: 0 };
  return program;
}

/** A program for each function of an object file. */
export function programsIn(bytes: Uint8Array, waveSize: WaveSize): Program[] {
  const { processor, sections, symbols } = readCodeObject(bytes), text = sections.find(({ executable }) => executable)!;
  return symbols.filter(({ kind }) => kind === "function").map(({ name, address, size }) =>
    programOf(name, processor, waveSize, wordsOf(text.bytes.subarray(address - text.address).subarray(0, size)))
  );
}

/** A program for each piece of assembly, whose lines may also end in `;`. A label may be a number, as in `1:` and `1b`. */
export function assemblePrograms(pieces: readonly string[], processor: string, waveSize: WaveSize): Program[] {
  const source = pieces.map((piece, i) =>
    `.type f${i},@function\nf${i}:\n${piece.replaceAll(";", "\n")}\ns_endpgm\n.size f${i}, .-f${i}`
  );
  return programsIn(assembleObject(source.join("\n") + "\n", processor, `-mattr=+wavefrontsize${waveSize}`), waveSize);
}

/** The text of every instruction. */
export function linesOf({ blocks, waveSize }: Program): string[] {
  return blocks.flatMap(({ body }) => body.map((inst) => printInstruction(inst, waveSize)));
}
