/** Encodes finished programs as a linked code object, with no outside tool. */
import type { Data } from "../../../ir/module.ts";
import { writeCodeObject } from "../../../isa/amd/code_object_writer.ts";
import { descriptorBytes } from "../../../isa/amd/descriptor_writer.ts";
import { encoderFor } from "../../../isa/amd/encoder.ts";
import { alignUp } from "../../../isa/elf.ts";
import { codeBytes } from "../finish/branches.ts";
import type { Program } from "../mir/program.ts";
import type { Target } from "../mir/target.ts";
import { dataOf, metadataOf, settingsOf, symbolsOf, textPadding } from "./interface.ts";

const FUNCTION_ALIGNMENT = 256;
const S_NOP = 0xbf800000;

/** @param dataDistance How far after the start of the program the data lies. */
function encodeProgram({ blocks, target }: Program, words: Int32Array, dataDistance: number): void {
  const encoder = encoderFor(target.table);
  for (const { body } of blocks) {
    for (const inst of body) {
      const end = encoder.encode(inst, words, inst.address / 4), { fixup } = inst;
      if (typeof fixup?.to !== "number") continue;
      const distance = dataDistance + fixup.to - fixup.anchor.address - 4;
      words[end - 1] = fixup.high ? Math.floor(distance / 2 ** 32) : distance;
    }
  }
}

/** The code object that assembling and linking the text of `printModule` would give, up to the places of sections. */
export function linkModule(programs: readonly Program[], data: Data | null, target: Target): Uint8Array {
  const symbols = symbolsOf(programs), padding = textPadding(target);
  let end = 0;
  const functions = programs.map((program, index) => {
    const offset = alignUp(end, FUNCTION_ALIGNMENT), size = codeBytes(program);
    const descriptor = program.convention === "kernel" ? descriptorBytes(target.generation, settingsOf(program)) : null;
    end = offset + size;
    return { symbol: symbols[index], offset, size, descriptor };
  });
  const textBytes = padding === null ? end : alignUp(end, padding.line) + 3 * padding.line;
  return writeCodeObject({
    processor: target.name,
    functions,
    textBytes,
    text(dataDistance) {
      const words = new Int32Array(textBytes / 4).fill(S_NOP).fill(padding?.word ?? S_NOP, end / 4);
      functions.forEach(({ offset }, index) =>
        encodeProgram(programs[index], words.subarray(offset / 4), dataDistance - offset)
      );
      return new Uint8Array(words.buffer);
    },
    data: data && dataOf(data),
    metadata: metadataOf(programs, symbols, target),
  });
}
