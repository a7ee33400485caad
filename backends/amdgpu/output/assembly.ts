/** Prints finished programs as a file for `llvm-mc`. */
import { uint8Table } from "../../../ir/side_tables.ts";
import type { Data } from "../../../ir/module.ts";
import { CODE_OBJECT_VERSION } from "../../../isa/amd/code_object_writer.ts";
import { descriptorDirectives } from "../../../isa/amd/descriptor_writer.ts";
import { hasLiteral } from "../../../isa/amd/encoder.ts";
import { hex } from "../../../isa/amd/operand_text.ts";
import { printInstruction } from "../../../isa/amd/printer.ts";
import type { MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import type { Target } from "../mir/target.ts";
import { dataOf, metadataOf, settingsOf, symbolsOf, targetId, textPadding } from "./interface.ts";
import { yamlText } from "./yaml.ts";

const DATA = ".Ldata";
const BYTES_IN_LINE = 32;

/** @param prefix What the labels of the program begin with. */
function instructionText(inst: MachineInst, { waveSize }: Program, prefix: string): string {
  const { opcode, destination, fixup, literal } = inst;
  if (destination !== null && opcode.format === "sopp") return `${opcode.name} ${prefix}${destination.id}`;
  const text = printInstruction(inst, waveSize);
  if (fixup === null) {
    // The assembler would take the high half of such a double for an inline integer.
    const misread = literal > 0 && literal <= 64 && opcode.src0.type === "f64" && hasLiteral(inst);
    return misread ? text.replaceAll(hex(literal), `lit(${hex(literal)})`) : text;
  }
  const { anchor, high, to } = fixup, operands = text.slice(0, text.lastIndexOf(" "));
  // A relocation counts from the literal, which is this far after the end of the anchor.
  if (typeof to === "number") {
    const addend = to + inst.address - anchor.address;
    return `${operands} ${DATA}@rel32@${high ? "hi" : "lo"}${addend < 0 ? "" : "+"}${addend}`;
  }
  return `${operands} (${prefix}${to.id}-${prefix}pc${anchor.address})${high ? ">>32" : "&4294967295"}`;
}

function hasUnusualWave({ waveSize, target }: Program): boolean {
  return waveSize !== target.generation.waveSizes[0];
}

function hasLaneMask({ opcode: { dst, sdst, src2 } }: MachineInst): boolean {
  return [dst, sdst, src2].some(({ dwords, dwords64 }) => dwords !== dwords64);
}

/** @param advice A comment for the first instruction that needs the wave's size, which the assembler's error quotes. */
function functionText(program: Program, symbol: string, index: number, advice: string): string {
  const { blocks, convention, target } = program, prefix = `.L${index}_`, labelled = uint8Table(blocks.length);
  let unadvised = hasUnusualWave(program);
  for (const { body } of blocks) {
    const destination = body.at(-1)?.destination;
    if (destination) labelled[destination.id] = 1;
  }
  // The tab before each instruction comes from the join, so a label goes at the end of the line before it.
  const lines = [
    `\t.text\n\t.protected ${symbol}\n\t.globl ${symbol}\n\t.p2align 8\n\t.type ${symbol},@function\n${symbol}:`,
  ];
  for (const { id, body } of blocks) {
    if (labelled[id] === 1) lines[lines.length - 1] += `\n${prefix}${id}:`;
    const jumpsFar = body.length > 0 && body[body.length - 1].opcode.meaning === "s_setpc_b64";
    for (let i = 0; i < body.length; i++) {
      const inst = body[i];
      let line = instructionText(inst, program, prefix);
      if (unadvised && hasLaneMask(inst)) {
        line += ` ${advice}`;
        unadvised = false;
      }
      lines.push(jumpsFar && inst.opcode.meaning === "s_getpc_b64" ? `${line}\n${prefix}pc${inst.address}:` : line);
    }
  }
  const text = `${lines.join("\n\t")}\n${prefix}end:\n\t.size ${symbol}, ${prefix}end-${symbol}\n`;
  if (convention !== "kernel") return text;
  const directives = descriptorDirectives(target.generation, settingsOf(program));
  return `${text}\t.rodata\n\t.p2align 6\n\t.amdhsa_kernel ${symbol}${directives}\n\t.end_amdhsa_kernel\n`;
}

function bytesText(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0, end; at < bytes.length; at = end) {
    for (end = at; end < bytes.length && bytes[end] === 0;) end++;
    if (end - at >= BYTES_IN_LINE) text += `\t.zero ${end - at}\n`;
    else text += `\t.byte ${bytes.subarray(at, end = at + BYTES_IN_LINE).join(",")}\n`;
  }
  return text;
}

function dataText(data: Data): string {
  const { bytes, writable, relocations } = dataOf(data);
  let text = `\t${writable ? ".data" : ".rodata"}\n\t.p2align 8\n${DATA}:\n`, at = 0;
  for (const { offset, target } of relocations.toSorted((a, b) => a.offset - b.offset)) {
    text += `${bytesText(bytes.subarray(at, offset))}\t.quad ${DATA}+${target}\n`;
    at = offset + 8;
  }
  return text + bytesText(bytes.subarray(at));
}

/** No directive tells the assembler how wide a lane mask is. */
function waveFeatures(programs: readonly Program[]): string {
  return programs.some(({ waveSize }) => waveSize === 32) ? "+wavefrontsize32,+wavefrontsize64" : "+wavefrontsize64";
}

/**
 * The assembly of a module. One with no kernel has no directive that needs the HSA triple.
 *
 * @param finish Given for programs that are still empty. Each is finished just before it is printed, and its code is then
 * dropped, so that few are in memory at a time.
 */
export function printModule(
  programs: readonly Program[],
  data: Data | null,
  target: Target,
  finish?: (index: number) => void,
): string {
  const symbols = symbolsOf(programs), padding = textPadding(target);
  const hasKernels = programs.some(({ convention }) => convention === "kernel");
  const advice = `; Waves of 64: assemble with -mattr=${waveFeatures(programs)}`;
  return [
    hasKernels ? `\t.amdgcn_target "${targetId(target)}"\n\t.amdhsa_code_object_version ${CODE_OBJECT_VERSION}\n` : "",
    programs.some(hasUnusualWave) ? `${advice}\n` : "",
    ...programs.map((program, index) => {
      finish?.(index);
      const text = functionText(program, symbols[index], index, advice);
      if (finish !== undefined) program.blocks = [];
      return text;
    }),
    padding !== null && hasKernels
      ? `\t.text\n\t.p2alignl ${Math.log2(padding.line)}, ${hex(padding.word)}\n\t.fill ${3 * padding.line / 4}, 4, ${
        hex(padding.word)
      }\n`
      : "",
    data === null ? "" : dataText(data),
    hasKernels
      ? `\t.amdgpu_metadata\n---\n${yamlText(metadataOf(programs, symbols, target))}\n...\n\t.end_amdgpu_metadata\n`
      : "",
  ].filter((part) => part !== "").join("\n");
}
