import { describe, expect, test } from "vitest";
import { decode } from "../../../isa/amd/decoder.ts";
import { generationOf, generations } from "../../../isa/amd/generation.ts";
import { CacheScope, Dpp, Flag } from "../../../isa/amd/instruction.ts";
import {
  AGPR0,
  FLAT_SCRATCH_HI,
  FLAT_SCRATCH_LO,
  LITERAL,
  M0,
  NONE,
  NULL,
  TTMP0,
  VCC_LO,
  VGPR0,
  XNACK_MASK_LO,
} from "../../../isa/amd/operand.ts";
import { operandCode } from "../../../isa/amd/operand_codes.ts";
import { printInstruction } from "../../../isa/amd/printer.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { llvmDisassembler } from "../../../scripts/amd_tables/llvm_mc.ts";
import { describeWith, judge } from "../../judges.ts";
import { Random } from "../../random.ts";
import { encodeLines } from "./llvm_tools.ts";
import { randomInstance, randomWords } from "./random_encodings.ts";

const v = (number: number) => VGPR0 + number;
const a = (number: number) => AGPR0 + number;
const means = (meaning: string, more = {}) => ({ opcode: { meaning, ...more } });

const NORMALISED: Record<string, [string, object][]> = {
  gfx700: [
    ["v_add_i32_e64 v0, s[2:3], v1, v2", { ...means("v_add_co_u32"), sdst: 2, sdstDwords: 2, abs: 0, clamp: false }],
    ["v_subbrev_u32_e32 v0, vcc, v1, v2, vcc", { ...means("v_subrev_co_ci_u32"), sdst: VCC_LO, src2: VCC_LO }],
    ["v_cmpx_lt_f32_e32 vcc, v1, v2", { sdst: VCC_LO, sdstDwords: 2 }],
    ["v_mul_f32_e64 v0, v1, -|v2| clamp", { clamp: true, neg: 2, abs: 2 }],
    ["v_readlane_b32 s1, v2, m0", { dst: 1, src0: v(2), src1: M0 }],
    ["v_lshl_b64 v[0:1], v[2:3], v4", { opcode: { src0: { dwords: 2 }, src1: { dwords: 1 } } }],
    ["s_load_dword s1, s[2:3], 0xff", { size: 4, offset: 0x3fc, soffset: NULL }],
    ["s_load_dword s1, s[2:3], 0x100", { size: 8, offset: 0x400, soffset: NULL }],
    ["s_load_dword s1, s[2:3], ttmp1", { offset: 0, soffset: TTMP0 + 1 }],
    ["s_mov_b32 flat_scratch_hi, s103", { dst: FLAT_SCRATCH_HI, src0: 103 }],
    ["buffer_load_dword v1, v[2:3], s[4:7], 0 addr64", { addr: v(2), addrDwords: 2, flags: Flag.ADDR64 }],
  ],
  gfx803: [
    ["v_add_u32_e32 v0, vcc, v1, v2", means("v_add_co_u32")],
    ["v_fma_f16 v0, v1, v2, v3", means("v_fma_f16", { keepsHighHalf: false })],
    ["s_mov_b64 flat_scratch, ttmp[2:3]", { dst: FLAT_SCRATCH_LO, src0: TTMP0 + 2 }],
    ["s_load_dword s1, s[2:3], 0x14", { offset: 0x14, soffset: NULL }],
    ["s_load_dword s1, s[2:3], m0", { offset: 0, soffset: M0 }],
    ["v_mov_b32_dpp v0, v1 row_bcast:31 row_mask:0xc bank_mask:0xf", { dppControl: Dpp.ROW_BCAST31, rowMask: 12 }],
    ["v_cmp_lt_f32 vcc, v1, v2 src0_sel:WORD_1 src1_sel:DWORD", { variant: "sdwa", sdst: VCC_LO, src0: v(1) }],
    ["s_set_gpr_idx_on s3, gpr_idx(SRC1,DST)", { src0: 3, simm16: 0b1010 }],
  ],
  gfx902: [
    ["v_add_u32_e32 v0, v1, v2", { ...means("v_add_nc_u32"), sdst: NONE }],
    ["v_add_f16_e32 v0, v1, v2", means("v_add_f16", { keepsHighHalf: false })],
    ["v_fma_f16 v0, v1, v2, v3", means("v_fma_f16", { keepsHighHalf: true })],
    ["v_fma_legacy_f16 v0, v1, v2, v3", means("v_fma_f16", { keepsHighHalf: false })],
    ["s_mov_b64 xnack_mask, ttmp[2:3]", { dst: XNACK_MASK_LO, src0: TTMP0 + 2 }],
    ["s_load_dword s1, s[2:3], s7 offset:-0x4", { offset: -4, soffset: 7 }],
    ["s_atomic_add s1, s[2:3], 0x0", { dst: NONE, data: 1 }],
    ["global_load_dword v1, v[2:3], off offset:-4096", { base: NONE, addrDwords: 2, offset: -4096 }],
    ["scratch_load_dword v1, off, s2", { addr: NONE, base: 2 }],
  ],
  gfx908: [
    ["v_accvgpr_read_b32 v1, a255", { ...means("v_mov_b32"), dst: v(1), src0: a(255) }],
    ["v_accvgpr_write_b32 a3, 5", { ...means("v_mov_b32"), dst: a(3) }],
    ["v_mfma_f32_4x4x1f32 a[0:3], v1, a2, a[4:7] cbsz:1 blgp:2", {
      dst: a(0),
      src0: v(1),
      src1: a(2),
      src2: a(4),
      broadcast: 0x101,
    }],
  ],
  gfx90a: [
    ["global_atomic_add a1, v[2:3], a4, off glc", { dst: a(1), data: a(4), addr: v(2) }],
    ["ds_write2_b32 v1, a2, a3 offset1:1", { addr: v(1), data: a(2), data1: a(3) }],
    ["v_pk_add_f32 v[0:1], v[2:3], v[4:5]", { opcode: { src0: { type: "pk_f32", dwords: 2 } }, opSelHi: 3 }],
    ["v_cvt_u32_f64_dpp v2, v[4:5] row_newbcast:5 row_mask:0xf bank_mask:0xf", { dppControl: Dpp.ROW_SHARE + 5 }],
    ["v_mov_b32_dpp v0, v1 row_newbcast:3 row_mask:0xf bank_mask:0xf", { dppControl: Dpp.ROW_SHARE + 3 }],
  ],
  gfx1100: [
    ["s_and_not1_b32 m0, null, s1", { ...means("s_andn2_b32"), dst: M0, src0: NULL }],
    ["v_add_f16_e32 v1.h, v2.l, v3.h", { dst: v(1), src0: v(2), src1: v(3), opSel: 0b1010, long: false }],
    ["v_add_f16_e64 v200.l, v201.h, v3.l op_sel:[1,0,0]", { dst: v(200), src0: v(201), opSel: 1, long: true }],
    ["v_fmac_f16_e32 v1.h, v2.l, v3.l", { src2: v(1), opSel: 0b1100 }],
    ["v_fma_f32_e64_dpp v0, v1, -v2, v3 dpp8:[1,0,0,0,0,0,0,7] fi:1", {
      size: 12,
      variant: "dpp8",
      long: true,
      src0: v(1),
      neg: 2,
      dppControl: 0o70000001,
      fetchInactive: true,
    }],
    ["v_dual_cndmask_b32 v2, v4, v5 :: v_dual_fmac_f32 v7, 0x1234, v6", {
      ...means("v_cndmask_b32"),
      size: 12,
      dst: v(2),
      src2: VCC_LO,
      second: { ...means("v_fmac_f32"), dst: v(7), src0: LITERAL, src2: v(7), literal: 0x1234 },
    }],
    ["scratch_load_b32 v1, v2, s3", { ...means("scratch_load_dword"), addr: v(2), base: 3 }],
    ["scratch_load_b32 v1, off, off", { addr: NONE, base: NONE }],
    ["image_sample_d  v0, [v1, v3, v5, v7, v[9:10]], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D", {
      nsa: [1, 3, 5, 7, 9, 10].map(v),
    }],
  ],
  gfx1200: [
    ["s_add_co_ci_u32 s0, s1, s2", means("s_addc_u32")],
    ["s_fmamk_f32 s0, s1, 0x1234, s2", { src0: 1, src1: LITERAL, src2: 2, opcode: { src0: { type: "f32" } } }],
    ["s_load_b96 s[4:6], s[2:3], -0x8", { dstDwords: 3, offset: -8, soffset: NULL }],
    ["global_atomic_max_i64 v[2:3], v[4:5], off", { ...means("global_atomic_smax_x2"), dst: NONE }],
    ["global_atomic_add_u32 v1, v2, v4, s[2:3] th:TH_ATOMIC_RETURN scope:SCOPE_DEV", {
      size: 12,
      dst: v(1),
      addrDwords: 1,
      scope: CacheScope.DEV,
    }],
    ["buffer_load_b32 v1, v2, s[4:7], null offen offset:70000", { base: 4, soffset: NULL, offset: 70000 }],
  ],
};

describeWith(["llvm-mc-22"], "one vocabulary", () => {
  test.each(Object.entries(NORMALISED))("%s", (processor, cases) => {
    const table = tableFor(processor)!;
    const [waveSize] = table.generation.waveSizes;
    encodeLines(cases.map(([text]) => text), waveSize, processor).forEach((words, index) => {
      const [text, expected] = cases[index];
      const instruction = decode(table, words, 0, 0, waveSize);
      expect(instruction, text).toMatchObject({ invalid: "", ...expected });
      expect(printInstruction(instruction, waveSize)).toBe(text);
    });
  });

  test.each(["gfx1100", "gfx1200"])("the old name that %s still accepts for an opcode is its meaning", (processor) => {
    const table = tableFor(processor)!;
    const random = new Random(1);
    const forms = table.forms.filter(({ opcode }) => opcode.meaning !== opcode.name && opcode.format !== "vopd")
      .flatMap((form) => Array.from({ length: 4 }, () => form));
    const disassemble = llvmDisassembler(judge("llvm-mc-22")!, processor, "+wavefrontsize32");
    const lines = forms.flatMap((form) => {
      const instruction = decode(table, Int32Array.from(randomInstance(form, random)), 0, 0, 32);
      const { name, meaning } = instruction.opcode;
      return instruction.invalid ? [] : [{ name, text: printInstruction(instruction, 32).replace(name, meaning) }];
    });
    const accepted = encodeLines(lines.map(({ text }) => text), 32, processor)
      .flatMap((words, index) => words.length > 0 ? [{ words: [...words], ...lines[index] }] : []);
    const names = disassemble(accepted.map(({ words }) => words))
      .map(([text]) => text.split(" ")[0].replace(/(_e32|_e64)?(_dpp)?$/, ""));
    expect(new Set(names).size).toBeGreaterThan(200);
    expect(accepted.filter(({ name }, index) => name !== names[index]).map(({ text }) => text)).toEqual([]);
  });
});

test("opcodes with one meaning have operands of the same widths in every generation", () => {
  const shapes = new Map<string, Set<string>>();
  for (const { name } of generations) {
    for (const { meaning, format, src0, src1, src2, data, data1 } of tableFor(name)!.opcodes) {
      if (/format_d16|wmma|mfma/.test(meaning) || format === "mimg") continue;
      const shape = [src0, src1, src2, data, data1].map(({ dwords }) => dwords).join();
      shapes.set(meaning, (shapes.get(meaning) ?? new Set()).add(shape));
    }
  }
  expect([...shapes].filter(([, own]) => own.size > 1)).toEqual([]);
});

describe("what a generation lacks is refused", () => {
  test.each<[string, string, number[], RegExp]>([
    ["gfx700", "1/(2*pi)", [0x7e0002f8], /no operand with the code 248/],
    ["gfx700", "addr64 with an offset register", [0xe0309000, 0x80010102], /addr64/],
    ["gfx803", "an aperture", [0xbe8001eb], /no operand with the code 235/],
    ["gfx803", "a flat offset", [0xdc500004, 0x00000000], /no offset before gfx9/],
    ["gfx900", "null", [0xbe80007d], /no operand with the code 125/],
    ["gfx900", "a literal in VOP3", [0xd1010000, 0x000200ff, 0], /takes no literal/],
    ["gfx900", "row_share", [0x7e0002fa, 0xff015101], /DPP control 0x151/],
    ["gfx900", "s[100:103]", [0xc00a1900, 0], /past the last scalar register/],
    ["gfx90a", "an odd pair", [0x7e020804], /does not begin at an even one/],
    ["gfx1100", "SDWA", [0x7e0002f9, 0x00060601], /operand code 249/],
    ["gfx1100", "half of a dual instruction", [0xca100101], /ends in the middle/],
    ["gfx1200", "a negative buffer offset", [0xc405007c, 0x00800001, 0xfffffc00], /negative/],
  ])("%s: %s", (processor, _, words, reason) => {
    const table = tableFor(processor)!;
    expect(decode(table, Int32Array.from(words), 0, 0, table.generation.waveSizes[0]).invalid).toMatch(reason);
  });

  test("dual issue in a wave of 64", () => {
    const words = Int32Array.of(0xca100101, 0x00000102);
    expect(decode(tableFor("gfx1100")!, words, 0, 0, 32).invalid).toBe("");
    expect(decode(tableFor("gfx1100")!, words, 0, 0, 64).invalid).toMatch(/wave of 32/);
  });
});

test.each(generations)("any words of $name are decoded and printed, whole or cut off", ({ name, waveSizes }) => {
  const table = tableFor(name)!;
  const random = new Random(5);
  const faults = Array.from({ length: 1500 }, () => {
    const words = random.chance(0.5) ? randomWords(random) : randomInstance(random.pick(table.forms), random);
    return Int32Array.from(words.slice(0, 1 + random.below(5)));
  }).filter((words) => {
    const instruction = decode(table, words, 0, 0, waveSizes[0]);
    const text = printInstruction(instruction, waveSizes[0]);
    return instruction.size < 4 || instruction.size > words.byteLength || /undefined|NaN/.test(text);
  });
  expect(faults).toEqual([]);
});

test.each(generations)("the operand codes of $name can be inverted", (generation) => {
  expect(new Set(Array.from({ length: AGPR0 }, (_, encoded) => operandCode(generation, encoded))).size).toBe(AGPR0);
});

test("a processor may be named with its features", () => {
  expect(generationOf("gfx90a:sramecc+:xnack-")?.name).toBe("gfx90a");
  expect(generationOf("gfx1103")?.name).toBe("gfx1100");
  expect(generationOf("gfx90a:fast")).toBeUndefined();
});
