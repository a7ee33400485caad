import { expect, test } from "vitest";
import { decode } from "../../../isa/amd/decoder.ts";
import { encoderFor, MAX_DWORDS } from "../../../isa/amd/encoder.ts";
import { Flag, type Instruction, type WaveSize } from "../../../isa/amd/instruction.ts";
import { legalityFor } from "../../../isa/amd/legality.ts";
import { INLINE_ZERO, LITERAL, NONE, NULL, VCC_LO, VGPR0 } from "../../../isa/amd/operand.ts";
import { printInstruction } from "../../../isa/amd/printer.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { describeWith } from "../../judges.ts";
import { Random } from "../../random.ts";
import { encodeLines } from "./llvm_tools.ts";
import { randomInstance } from "./random_encodings.ts";

/** Operands and opcodes that no compiler uses, or whose rules are in their immediates. */
const EXOTIC =
  /src_|lds_direct|lit\(|xnack_mask|invalid|gpr_idx|s_(get_)?barrier_|^v_s_\w+ exec|image.*null|NT_RETURN|_bvh|[am]k_f16|(swap|mov)_b16|_msaa|gather4.*tfe.*d16|th:\S*0x|CASCADE|BYPASS|_(fp|bf)8|wmma/;

function samples(processor: string, waveSize: WaveSize) {
  const table = tableFor(processor)!, random = new Random(waveSize);
  return table.forms
    .flatMap((form) => [0, 1].map(() => decode(table, Int32Array.from(randomInstance(form, random)), 0, 0, waveSize)))
    .filter(({ invalid, variant }) => invalid === "" && variant !== "dual")
    .map((instruction) => ({ instruction, text: printInstruction(instruction, waveSize) }));
}

function parsed(processor: string, line: string, changes: Partial<Instruction> = {}) {
  const waveSize = tableFor(processor)!.generation.waveSizes[0];
  const instruction = decode(tableFor(processor)!, encodeLines([line], waveSize, processor)[0], 0, 0, waveSize);
  return legalityFor(tableFor(processor)!).fault(Object.assign(instruction, changes), waveSize);
}

describeWith(["llvm-mc-22"], "the encoder and the operand rules", () => {
  const runs = [["gfx900", 64], ["gfx1030", 32], ["gfx1030", 64], ["gfx1100", 32], ["gfx1200", 32]] as const;

  test.each(runs)("agree with llvm-mc on every form of %s in wave %i", (processor, waveSize) => {
    const table = tableFor(processor)!, cases = samples(processor, waveSize), words = new Int32Array(MAX_DWORDS);
    const theirs = encodeLines(cases.map(({ text }) => text), waveSize, processor);
    const wrong: string[] = [], encoded = new Set<string>();
    cases.forEach(({ instruction, text }, index) => {
      const accepted = theirs[index].length > 0, fault = legalityFor(table).fault(instruction, waveSize);
      // LLVM takes a literal double with a modifier in every instruction but these.
      const comparable = !EXOTIC.test(text) && !/^v_cmpx\w+f64.*0x/.test(text) && !fault.includes("inline float");
      if (comparable && accepted !== (fault === "")) wrong.push(`${text}: ${fault || "llvm-mc refuses it"}`);
      if (!accepted || /_bvh|store_lds/.test(text)) return;
      const again = decode(table, theirs[index], 0, 0, waveSize);
      again.flags &= ~(Flag.SVE | (again.soffset === NULL || again.offset !== 0 ? Flag.IMM | Flag.SOE : 0));
      const ours = words.subarray(0, encoderFor(table).encode(again, words, 0));
      if (ours.join() !== theirs[index].join()) wrong.push(`${text}: ${ours} is not ${theirs[index]}`);
      encoded.add(again.opcode.name);
    });
    expect(wrong.slice(0, 20)).toEqual([]);
    expect(encoded.size / table.byName.size).toBeGreaterThan(0.75);
  }, 60_000);

  test("count scalars, literals and VCC against the constant bus", () => {
    const fma = "v_fma_f32 v0, v1, v2, v3";
    expect(parsed("gfx900", fma, { src0: 0, src1: 1 })).toContain("constant bus carries 1");
    expect(parsed("gfx1030", fma, { src0: 0, src1: 1 })).toBe("");
    expect(parsed("gfx1030", fma, { src0: 0, src1: LITERAL, src2: 1 })).toContain("reads 3 scalar values");
    expect(parsed("gfx900", fma, { src0: 0, src1: 0, src2: INLINE_ZERO })).toBe("");
    expect(parsed("gfx900", fma, { src0: LITERAL })).toContain("no literal");
    expect(parsed("gfx1100", "v_lshlrev_b64 v[0:1], v2, v[4:5]", { src0: 0, src1: 2 })).toContain("carries 1");
    expect(parsed("gfx900", "v_cndmask_b32 v0, v1, v2, vcc", { src0: 0 })).toContain("constant bus");
    expect(parsed("gfx900", "v_div_fmas_f32 v0, v1, v2, v3", { src0: 0 })).toContain("constant bus");
  });

  test("refuse what no field can hold", () => {
    expect(parsed("gfx1030", "s_mov_b64 s[0:1], 0", { dst: 1 })).toContain("not aligned");
    expect(parsed("gfx1030", "s_mov_b32 s0, 0", { src0: VGPR0 })).toContain("must be scalar");
    expect(parsed("gfx900", "s_mov_b32 s0, 0", { dst: NULL })).toContain("gfx900 has no operand");
    expect(parsed("gfx1030", "v_add_f32 v0, v1, v2", { src1: 3 })).toContain("must be a vector register");
    expect(parsed("gfx1030", "v_add_f32 v0, v1, v2", { neg: 1 })).toContain("no such modifier");
    expect(parsed("gfx1030", "v_add_f32 v0, v1, v2", { src1: NONE })).toContain("missing");
    expect(parsed("gfx1030", "v_add_f32 v0, v1, v2", { sdst: VCC_LO })).toContain("has no operand sdst");
    expect(parsed("gfx1030", "v_cmp_eq_u32 vcc_lo, v1, v2", { sdst: 4 })).toContain("must be VCC");
    expect(parsed("gfx1030", "global_load_dword v0, v[2:3], off", { offset: 2048 })).toContain("does not fit");
    expect(parsed("gfx1100", "v_mov_b32 v0, v1", { variant: "sdwa" })).toContain("no sdwa encoding");
    expect(parsed("gfx1030", "v_mov_b32 v0, v1 row_shr:1", { dppControl: 0x142 })).toContain("no DPP control");
    const opcode = tableFor("gfx1100")!.byName.get("v_fmac_dx9_zero_f32")!;
    expect(parsed("gfx1200", "v_fmac_f32 v0, v1, v2", { opcode })).toContain("an opcode of gfx1100");
  });
});
