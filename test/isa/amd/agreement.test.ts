import { expect, test } from "vitest";
import { decode } from "../../../isa/amd/decoder.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { llvmDisassembler } from "../../../scripts/amd_tables/llvm_mc.ts";
import { describeWith, judge } from "../../judges.ts";
import { Random } from "../../random.ts";
import { encodeLines } from "./llvm_tools.ts";
import { compare, randomInstance, randomWords } from "./random_encodings.ts";

const table = tableFor("gfx1030")!;

/** The assembler lets these through, though no hardware could do them. */
const NONSENSE = /multisampled|dmask of an image atomic|destination is not a register|must be a scalar register/;

for (const waveSize of [32, 64] as const) {
  describeWith(["llvm-mc-22"], `wave ${waveSize}`, () => {
    const outcomesOf = (cases: number[][]) =>
      compare(table, waveSize, cases, llvmDisassembler(judge("llvm-mc-22")!, "gfx1030", `+wavefrontsize${waveSize}`));
    const instances = (seed: number, perOpcode: number) => {
      const random = new Random(seed + waveSize);
      return table.forms.flatMap((form) =>
        Array.from({ length: perOpcode / form.opcode.variants.length }, () => randomInstance(form, random))
      );
    };

    test("random instances of every form have llvm-mc's text, length and validity", () => {
      const outcomes = outcomesOf(instances(1, 60));
      expect(outcomes.filter(({ verdict }) => verdict === "disagree").slice(0, 10)).toEqual([]);
      const sound = outcomes.filter(({ verdict }) => verdict === "same text");
      expect(sound.length / outcomes.length).toBeGreaterThan(0.7);
      const seen = new Set(sound.map(({ ours }) => ours.split(" ")[0].replace(/_(e32|e64|sdwa|dpp)$/, "")));
      expect([...table.byName.keys()].filter((name) => !seen.has(name))).toEqual([]);
    }, 60_000);

    test("so do words with no structure", () => {
      const random = new Random(waveSize);
      const outcomes = outcomesOf(Array.from({ length: 20_000 }, () => randomWords(random)));
      expect(outcomes.length).toBeGreaterThan(19_000);
      expect(outcomes.filter(({ verdict }) => verdict === "disagree").slice(0, 10)).toEqual([]);
    }, 60_000);

    test("what the assembler emits is not refused", () => {
      const lines = outcomesOf(instances(2, 15)).map(({ theirs }) => theirs.split(" ; ")[0]);
      const encoded = encodeLines(lines.filter((line) => !line.includes("/*")), waveSize);
      expect(encoded.length).toBeGreaterThan(table.forms.length * 4);
      const refused = encoded.flatMap(({ text, words }) => {
        const { invalid, size } = decode(table, words, 0, 0, waveSize);
        return size === words.byteLength && (invalid === "" || NONSENSE.test(invalid)) ? [] : [`${text}: ${invalid}`];
      });
      expect(refused).toEqual([]);
    }, 60_000);
  });
}
