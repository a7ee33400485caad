import { expect, test } from "vitest";
import { generations } from "../../../isa/amd/generation.ts";
import type { WaveSize } from "../../../isa/amd/instruction.ts";
import { type Table, tableFor } from "../../../isa/amd/table.ts";
import { llvmAssembler, llvmDisassembler } from "../../../scripts/amd_tables/llvm_mc.ts";
import { describeWith, judge } from "../../judges.ts";
import { Random } from "../../random.ts";
import { compare, type Outcome, randomInstance, randomWords, refusedOutput, roundTrip } from "./random_encodings.ts";

/** These stand for their kin, of which only the opcodes that they lack are tried. */
const PRINCIPALS = ["gfx803", "gfx900", "gfx90a", "gfx1030", "gfx1100", "gfx1200"];

const assembler = (processor: string, waveSize: WaveSize) =>
  llvmAssembler(judge("llvm-mc-22")!, processor, `+wavefrontsize${waveSize}`);
const disagreements = (outcomes: Outcome[]) => outcomes.filter(({ verdict }) => verdict === "disagree").slice(0, 10);

function instances(table: Table, random: Random, perForm: (name: string) => number) {
  return table.forms.flatMap((form) =>
    Array.from({ length: perForm(form.opcode.name) }, () => randomInstance(form, random))
  );
}

function share(outcomes: Outcome[], wanted: string) {
  return outcomes.filter(({ verdict }) => verdict === wanted).length / outcomes.length;
}

describeWith(["llvm-mc-22"], "random instructions", () => {
  const runs = generations.filter(({ major }) => major > 7).flatMap(({ name, waveSizes }) =>
    waveSizes.slice(0, PRINCIPALS.includes(name) ? 2 : 1).map((waveSize, index) => ({ name, waveSize, index }))
  );

  test.each(runs)(
    "of $name in wave $waveSize have llvm-mc's text, length and validity",
    ({ name, waveSize, index }) => {
      const table = tableFor(name)!;
      const principal = tableFor(
        PRINCIPALS.findLast((other) => tableFor(other)!.generation.major <= table.generation.major)!,
      )!;
      const thorough = PRINCIPALS.includes(name) && index === 0;
      const random = new Random(table.forms.length + waveSize);
      const disassemble = llvmDisassembler(judge("llvm-mc-22")!, name, `+wavefrontsize${waveSize}`);
      const cases = instances(table, random, (opcode) => thorough || !principal.byName.has(opcode) ? 6 : 1);
      const noise = Array.from({ length: thorough ? 3000 : 500 }, () => randomWords(random));
      const outcomes = compare(table, waveSize, [...cases, ...noise], disassemble);
      expect(disagreements(outcomes)).toEqual([]);
      expect(share(outcomes, "same text")).toBeGreaterThan(0.55);

      const texts = outcomes.slice(0, cases.length).filter((_, at) => !thorough || at % 3 === 0)
        .map(({ theirs }) => theirs.split(" ; ")[0]).filter((line) => line !== "" && !line.includes("/*"));
      const { assembled, refused } = refusedOutput(table, waveSize, texts, assembler(name, waveSize));
      expect(assembled).toBeGreaterThan(table.forms.length / 3);
      expect(refused).toEqual([]);
    },
    120_000,
  );

  test("of gfx700 are assembled again from their text", () => {
    const table = tableFor("gfx700")!;
    const outcomes = roundTrip(table, instances(table, new Random(7), () => 12), assembler("gfx700", 64));
    expect(disagreements(outcomes)).toEqual([]);
    expect(share(outcomes, "same words")).toBeGreaterThan(0.8);
    const same = outcomes.filter(({ verdict }) => verdict === "same words");
    const seen = new Set(same.map(({ ours }) => ours.split(" ")[0].replace(/_e(32|64)$/, "")));
    expect(seen.size / table.byName.size).toBeGreaterThan(0.98);
  }, 120_000);
});
