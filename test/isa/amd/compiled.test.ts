import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readCodeObject, wordsOf } from "../../../isa/amd/code_object.ts";
import { decode } from "../../../isa/amd/decoder.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { listCodeObject } from "../../../isa/amd/listing.ts";
import { printInstruction } from "../../../isa/amd/printer.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { describeWith } from "../../judges.ts";
import { corpusPath, encodeLines, runOn } from "./llvm_tools.ts";

/** Code that a compiler made of real kernels, with every instruction checked to be sound. */
function compiled(processor: string, group = "apps") {
  const source = readFileSync(corpusPath(`${group}/amdgcn.ll`), "utf8").replace(/"target-(cpu|features)"="[^"]*"/g, "");
  const bytes = runOn(source, "llc-22", `-mcpu=${processor}`, "-O1", "-filetype=obj", "-o", "out");
  const object = readCodeObject(bytes);
  const words = wordsOf(object.sections.find(({ executable }) => executable)!.bytes);
  const { waveSize } = object.kernels[0].descriptor;
  const instructions: Instruction[] = [];
  for (let index = 0; index < words.length; index += instructions.at(-1)!.size / 4) {
    instructions.push(decode(tableFor(processor)!, words, index, 4 * index, waveSize));
  }
  expect(instructions.length).toBeGreaterThan(1000);
  expect(instructions.filter(({ invalid }) => invalid !== "")).toEqual([]);
  return { bytes, object, words, instructions };
}

describeWith(["llc-22", "llvm-objdump-22", "llvm-mc-22"], "compiled code", () => {
  test.each(["gfx803", "gfx906", "gfx90a", "gfx1010", "gfx1151", "gfx1201"])(
    "of %s is listed as by llvm-objdump",
    (name) => {
      const { bytes, object } = compiled(name);
      expect(listCodeObject(object, "in")).toBe(runOn(bytes, "llvm-objdump-22", "-d").toString());
    },
    60_000,
  );

  test("of gfx700 is assembled again from its text", () => {
    const { words, instructions } = compiled("gfx700", "memory");
    const again = encodeLines(instructions.map((instruction) => printInstruction(instruction, 64)), 64, "gfx700");
    expect(again.flatMap((own) => [...own])).toEqual([...words]);
  }, 60_000);
});
