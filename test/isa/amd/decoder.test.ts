import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readCodeObject, wordsOf } from "../../../isa/amd/code_object.ts";
import { decode } from "../../../isa/amd/decoder.ts";
import { Dpp, Flag, Select, Unused, type WaveSize } from "../../../isa/amd/instruction.ts";
import { constantHigh, constantLow, LITERAL, NONE, NULL, VCC_LO, VGPR0 } from "../../../isa/amd/operand.ts";
import { supportedProcessors, tableFor } from "../../../isa/amd/table.ts";
import { describeWith } from "../../judges.ts";
import { corpusObjects, corpusPath, encodeLines } from "./llvm_tools.ts";

const table = tableFor("gfx1030")!;
const v = (number: number) => VGPR0 + number;
const decodeWords = (...words: number[]) => decode(table, Int32Array.from(words), 0, 0, 32);

function assembled(text: string, waveSize: WaveSize = 32) {
  const instruction = decode(table, encodeLines([text], waveSize)[0], 0, 0, waveSize);
  expect(instruction.invalid).toBe("");
  return instruction;
}

describeWith(["llvm-mc-22"], "operands are normalised", () => {
  test.each<[string, object]>([
    ["v_cndmask_b32_e32 v1, s2, v3, vcc_lo", {
      variant: "e32",
      dst: v(1),
      src0: 2,
      src1: v(3),
      src2: VCC_LO,
      sdst: NONE,
    }],
    ["v_add_co_ci_u32_e32 v1, vcc_lo, v2, v3, vcc_lo", { sdst: VCC_LO, sdstDwords: 1, src2: VCC_LO }],
    ["v_cmp_lt_f32_e32 vcc_lo, v2, v3", { dst: NONE, dstDwords: 0, sdst: VCC_LO }],
    ["v_cmp_lt_f32_e64 s5, -v2, |v3|", { variant: "e64", dst: NONE, sdst: 5, neg: 1, abs: 2 }],
    ["v_cmp_lt_f32_sdwa s5, v2, v3 src0_sel:WORD_1 src1_sel:BYTE_2", {
      sdst: 5,
      src0Sel: Select.WORD_1,
      src1Sel: Select.BYTE_2,
    }],
    ["v_cmpx_lt_f32_e64 v2, v3", { dst: NONE, sdst: NONE, sdstDwords: 0 }],
    ["v_fmamk_f32 v1, v2, 0x1234, v3", { size: 8, src0: v(2), src1: LITERAL, src2: v(3), literal: 0x1234 }],
    ["v_fmaak_f32 v1, v2, v3, 0x1234", { src1: v(3), src2: LITERAL, literal: 0x1234 }],
    ["v_fmac_f32_e64 v1, v2, v3", { src2: v(1) }],
    ["v_pk_fmac_f16 v1, v2, v3", { src2: v(1), opSelHi: 7 }],
    ["v_readlane_b32 s4, v2, 7", { dst: 4, dstDwords: 1 }],
    ["v_add_nc_u16 v1, v2, v3 op_sel:[0,1,1]", { opSel: 0b1010 }],
    ["v_pk_fma_f16 v1, v2, v3, v4 op_sel_hi:[0,1,1] neg_lo:[1,0,0] neg_hi:[0,0,1]", {
      opSelHi: 6,
      neg: 1,
      negHi: 4,
      abs: 0,
    }],
    ["v_fma_mix_f32 v1, |v2|, -v3, v4 op_sel_hi:[1,0,0]", { opSelHi: 1, abs: 1, neg: 2, negHi: 0 }],
    ["v_or_b32_sdwa v1, s2, sext(v3) dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE", {
      src0: 2,
      sext: 2,
      dstSel: Select.BYTE_2,
      dstUnused: Unused.PRESERVE,
    }],
    ["v_mov_b32_dpp v1, v2 dpp8:[1,0,0,0,0,0,0,7] fi:1", {
      variant: "dpp8",
      dppControl: 0o70000001,
      fetchInactive: true,
    }],
    ["s_addk_i32 s3, 0xfffe", { dst: 3, src0: 3, simm16: -2 }],
    ["s_cmpk_eq_u32 s3, 1", { dst: NONE, dstDwords: 0, src0: 3 }],
    ["s_load_dwordx8 s[8:15], s[2:3], -0x4", { dst: 8, dstDwords: 8, base: 2, soffset: NULL, offset: -4 }],
    ["global_load_dword v1, v[2:3], off offset:-8", { addr: v(2), addrDwords: 2, base: NONE, offset: -8 }],
    ["global_store_dword v2, v1, s[4:5]", { dst: NONE, data: v(1), addrDwords: 1, base: 4 }],
    ["global_atomic_add v[2:3], v1, off", { dst: NONE, dstDwords: 0, data: v(1) }],
    ["global_atomic_cmpswap_x2 v[8:9], v[2:3], v[4:7], off glc", { dst: v(8), dstDwords: 2, flags: Flag.GLC }],
    ["scratch_load_dword v1, off, s2", { addr: NONE, addrDwords: 0, base: 2 }],
    ["scratch_load_dword v1, off, off", { addr: NONE, base: NONE }],
    ["buffer_atomic_cmpswap v[4:5], v[2:3], s[8:11], s1 idxen offen glc", {
      dst: v(4),
      dstDwords: 1,
      data: v(4),
      addrDwords: 2,
      base: 8,
      soffset: 1,
    }],
    ["buffer_load_dword v[4:5], off, s[8:11], 0 tfe", { dstDwords: 2, addr: NONE, data: NONE }],
    ["buffer_load_dword off, s[8:11], 0 lds", { dst: NONE, dstDwords: 0, flags: Flag.LDS }],
    ["image_sample v[0:2], [v9, v4], s[8:15], s[4:7] dmask:0xb dim:SQ_RSRC_IMG_2D", {
      dstDwords: 3,
      nsa: [v(9), v(4)],
      base: 8,
      sampler: 4,
    }],
  ])("%s", (text, expected) => expect(assembled(text)).toMatchObject(expected));

  test("a lane mask is two registers in wave 64", () => {
    expect(assembled("v_cmp_lt_f32_e64 s[4:5], v2, v3", 64)).toMatchObject({ sdst: 4, sdstDwords: 2 });
    const odd = encodeLines(["v_cmp_lt_f32_e64 s5, v2, v3"], 32)[0];
    expect(decode(table, odd, 0, 0, 64).invalid).toMatch(/not aligned/);
  });
});

describeWith(["llvm-mc-22"], "known faults of other translators", () => {
  test("a carry's destination is not read as abs and op_sel", () => {
    expect(assembled("v_add_co_u32 v0, s103, v1, v2")).toMatchObject({ sdst: 103, abs: 0, opSel: 0, clamp: false });
  });

  test("a branch's distance is not scaled in 16 bits", () => {
    expect(assembled("s_branch 0x2000").branchTarget).toBe(0x8004);
    expect(assembled("s_branch -1").branchTarget).toBe(0);
  });

  test("both spellings of bound_ctrl set the bit", () => {
    const shift = "v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf";
    expect(assembled(shift)).toMatchObject({ dppControl: Dpp.ROW_SHR + 1, boundCtrl: false });
    expect(assembled(`${shift} bound_ctrl:0`).boundCtrl).toBe(true);
    expect(assembled(`${shift} bound_ctrl:1`).boundCtrl).toBe(true);
  });

  test("an LDS offset keeps its upper byte, unless it is a pair", () => {
    expect(assembled("ds_read_b32 v0, v1 offset:0x104")).toMatchObject({ offset: 0x104, offset1: 0 });
    expect(assembled("ds_read2_b64 v[0:3], v4 offset0:1 offset1:2")).toMatchObject({
      offset: 1,
      offset1: 2,
      dstDwords: 4,
    });
  });

  test.each([
    ["v_trunc_f64 v[0:1], 0x3ff80000", 0x3ff80000, 0],
    ["s_mov_b64 s[0:1], 0x80000000", 0, 0x80000000],
    ["s_ashr_i64 s[0:1], 0x80000000, 4", 0xffffffff, 0x80000000],
    ["s_mov_b64 s[0:1], -2", 0xffffffff, 0xfffffffe],
    ["v_trunc_f64 v[0:1], 0.15915494309189532", 0x3fc45f30, 0x6dc9c882],
  ])("the constant of %s widens by its type", (text, high, low) => {
    const { src0, literal, opcode } = assembled(text);
    expect(constantHigh(src0, literal, opcode.src0.type) >>> 0).toBe(high);
    expect(constantLow(src0, literal, opcode.src0.type) >>> 0).toBe(low);
  });

  test("an inline 1.0 is an f16 for an f16 operand", () => {
    const { src0, literal, opcode } = assembled("v_cvt_f32_f16 v0, 1.0");
    expect(constantLow(src0, literal, opcode.src0.type)).toBe(0x3c00);
  });
});

describe("what is not understood is refused", () => {
  test.each<[string, number[], RegExp]>([
    ["an unknown opcode", [0xffffffff], /unknown opcode/],
    ["op_sel on v_add_f32", [0xd5030808, 0x00023110], /bit 11 is set, and means nothing for v_add_f32/],
    ["neg on an integer", [0xd5250008, 0x20023110], /bit 61 has a value that v_add_nc_u32 does not allow/],
    ["a third source of v_add_f32", [0xd5030008, 0x00063110], /bit 50/],
    ["a reserved bit of SMEM", [0xf4002404, 0xfa000000], /bit 13/],
    ["a reserved operand code", [0x7e0002e6], /operand code 230/],
    ["a misaligned pair", [0xbe880401], /not aligned/],
    ["registers past v255", [0x7ffe0804], /past the last vector register/],
    ["row_bcast, which gfx10 dropped", [0x7e1002fa, 0xff014210], /DPP control 0x142/],
    ["an SDWA select of 7", [0x7e1002f9, 0x00070610], /SDWA select/],
    ["a missing literal", [0x7e1002ff], /ends in the middle of v_mov_b32/],
    ["a missing second word", [0xd5030008], /ends in the middle of v_add_f32/],
    ["no words", [], /no code/],
  ])("%s", (_, words, reason) => expect(decodeWords(...words).invalid).toMatch(reason));

  test.each<[string, number[]]>([
    ["inline 0 as an unused source", [0xd5030008, 0x02023110]],
    ["the accumulator spelt out", [0xd52b0008, 0x04223110]],
    ["v128 as an unused address", [0xe0300000, 0x80000080]],
  ])("but not what compilers leave in idle fields: %s", (_, words) => expect(decodeWords(...words).invalid).toBe(""));
});

test.each(corpusObjects)("no instruction of %s is refused", (name) => {
  const { kernels, sections } = readCodeObject(readFileSync(corpusPath(name)));
  const words = wordsOf(sections.find(({ executable }) => executable)!.bytes);
  const reasons = new Set<string>();
  for (let index = 0; index < words.length;) {
    const { invalid, size } = decode(table, words, index, 4 * index, kernels[0].descriptor.waveSize);
    reasons.add(invalid);
    index += size / 4;
  }
  expect([...reasons]).toEqual([""]);
});

test("the processors of a generation share one table with dense ids", () => {
  expect(supportedProcessors.filter((processor) => tableFor(processor) === table)).toHaveLength(8);
  expect(tableFor("gfx1036")).toBe(table);
  expect(tableFor("gfx906:sramecc+:xnack-")).toBe(tableFor("gfx906"));
  expect(tableFor("gfx950")).toBeUndefined();
  expect(table.opcodes.filter(({ id }, index) => id !== index)).toEqual([]);
});
