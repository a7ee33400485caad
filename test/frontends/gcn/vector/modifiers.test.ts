import { expect, test } from "vitest";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { assemble, lift, runLanes } from "../assemble.ts";
import { computeMode, disagreements, flushingMode, vectorOpcodes, vectorOpcodesOf } from "./batch.ts";
import { models } from "./models.ts";
import { isFloat, operandsOf, widthOf } from "./reference.ts";

const random = new Random(11);
const modelled = vectorOpcodes.filter(({ name }) => name in models);
const having = (variant, processor = "gfx1030") =>
  vectorOpcodesOf(processor).filter(({ name, meaning, variants }) =>
    meaning in models && variants.includes(variant) && !/accvgpr|v_mov_b16/.test(name)
  );
const long = having("e64").filter(({ format }) => format !== "vop3p");
const suffixOf = (opcode) => opcode.variants.includes("e32") ? "_e64" : "";
const named = (pattern) => modelled.filter(({ name }) => pattern.test(name));
const times = (count, opcodes, formOf) =>
  opcodes.flatMap((opcode) => Array.from({ length: count }, () => formOf(opcode)));

/** A bit for each source that passes the test. */
const sourcesWhere = (opcode, passes) =>
  operandsOf(opcode).reduce((set, operand, k) => set | +(operand.file !== "dst" && passes(operand, k)) << k, 0);
const signable = (opcode) =>
  opcode.name === "v_cndmask_b32"
    ? 3
    : sourcesWhere(opcode, (operand, k) => isFloat(operand) && !(k === 1 && opcode.name.includes("ldexp")));
const someOf = (set) => random.word() & set;
const signs = (opcode) => ({
  neg: someOf(signable(opcode)),
  abs: opcode.name.includes("div_scale") ? 0 : someOf(signable(opcode)),
});
const givesFloat = ({ dst, name }) => /^f/.test(dst.type) && !name.includes("pk_u8");
const saturating = /^v_(pk_)?((add|sub|subrev)_(nc_|co_|co_ci_)?[ui]|m(ul|ad)_[ui]\d|m?q?sad|dot\d_[ui])/;

describeWith(["llvm-mc-22"], "modifiers against the reference", () => {
  test("abs and neg", () => {
    const forms = times(2, long.filter(signable), (opcode) => ({ opcode, suffix: suffixOf(opcode), ...signs(opcode) }));
    expect(disagreements(forms, { lanes: 32 })).toEqual([]);
  });

  test.each([
    ["where omod applies", flushingMode],
    ["without DX10_CLAMP", { ...flushingMode, dx10Clamp: 0 }],
    ["in IEEE mode, which ignores omod", { ...flushingMode, ieee: 1 }],
    ["with denormals kept, which ignores omod", { ...computeMode, ieee: 0 }],
  ])("omod and the float clamp %s", (_, mode) => {
    const opcodes = long.filter((opcode) => givesFloat(opcode) && !/cube[st]c/.test(opcode.name));
    const forms = times(2, opcodes, (opcode) => {
      return { opcode, suffix: suffixOf(opcode), omod: random.below(4), clamp: random.chance(0.5) };
    });
    expect(disagreements(forms, { mode, lanes: 32 })).toEqual([]);
  });

  test("the integer clamp", () => {
    const forms = named(saturating).map((opcode) => ({ opcode, suffix: suffixOf(opcode), clamp: true }));
    expect(disagreements(forms, { lanes: 256 })).toEqual([]);
    expect(disagreements(forms, { lanes: 4, constant: true })).toEqual([]);
  });

  test("op_sel", () => {
    const halves = (opcode) =>
      sourcesWhere(opcode, (operand) => widthOf(operand) === 16) | (/^[bf]16/.test(opcode.dst.type) ? 8 : 0);
    const opcodes = long.filter((opcode) => opcode.format === "vop3" && halves(opcode) & 7);
    expect(disagreements(times(4, opcodes, (opcode) => ({ opcode, opSel: someOf(halves(opcode)) })), { lanes: 32 }))
      .toEqual([]);
  });

  test("op_sel, op_sel_hi, neg_lo, neg_hi and clamp in packed math", () => {
    const forms = times(8, named(/^v_(pk_(?!fmac)|dot2_)/), (opcode) => {
      const packed = sourcesWhere(opcode, ({ type }) => type.startsWith("pk_")), floats = signable(opcode);
      const clamp = (floats !== 0 || saturating.test(opcode.name)) && random.chance(0.3);
      const negations = floats === 0 ? {} : { neg: someOf(floats), negHi: someOf(floats & packed) };
      return { opcode, opSel: someOf(packed), opSelHi: someOf(packed) | ~packed, clamp, ...negations };
    });
    expect(disagreements(forms, { lanes: 32 })).toEqual([]);
  });

  test("the sources of mixed precision", () => {
    const forms = times(24, named(/_mix/), (opcode) => {
      const opSelHi = someOf(7);
      return { opcode, opSelHi, opSel: someOf(opSelHi), clamp: random.chance(0.3), ...signs(opcode) };
    });
    expect(disagreements(forms, { lanes: 32 })).toEqual([]);
  });

  const sdwa = (opcode) => ({
    opcode,
    suffix: "_sdwa",
    selects: [opcode.dst, ...operandsOf(opcode).slice(0, 2)].map(() => random.below(7)),
    unused: random.pick(["PAD", "SEXT", "PRESERVE"]),
    sext: someOf(sourcesWhere(opcode, (_, k) => k < 2) & ~signable(opcode)),
    clamp: (givesFloat(opcode) || saturating.test(opcode.name)) && random.chance(0.3),
    omod: givesFloat(opcode) ? random.below(4) : 0,
    ...signs(opcode),
  });

  test("SDWA", () => {
    expect(disagreements(times(3, having("sdwa"), sdwa), { lanes: 32 })).toEqual([]);
    expect(disagreements(having("sdwa").map(sdwa), { lanes: 64, waveSize: 64, mode: flushingMode })).toEqual([]);
    expect(disagreements(having("sdwa").map(sdwa), { lanes: 1, constant: true })).toEqual([]);
  });

  test.each(["gfx803", "gfx900"])("SDWA and DPP on %s", (processor) => {
    // gfx8's SDWA has no omod.
    const some = (variant) =>
      having(variant, processor).filter(({ name }) => !/mac|64/.test(name) && random.chance(0.4));
    const forms = some("sdwa").map((opcode) => ({ ...sdwa(opcode), ...processor === "gfx803" && { omod: 0 } }));
    const moved = some("dpp16").map((opcode) => ({ opcode, suffix: "_dpp", ...signs(opcode) }));
    expect(disagreements([...forms, ...moved], { processor, lanes: 16 })).toEqual([]);
  });

  test.each(["gfx1100", "gfx1200"])("DPP in the long encoding on %s", (processor) => {
    const forms = having("dpp16", processor).filter((opcode) => opcode.variants.includes("e64") && random.chance(0.4))
      .map((opcode) => ({ opcode, suffix: "_e64_dpp" }));
    expect(disagreements(forms, { processor, lanes: 16 })).toEqual([]);
  });

  test("op_sel, op_sel_hi, neg_lo and neg_hi on pairs of f32", () => {
    const opcodes = having("e64", "gfx90a").filter(({ dst }) => dst.type === "pk_f32");
    const forms = times(12, opcodes, (opcode) => {
      const all = signable(opcode);
      return { opcode, opSel: someOf(all), opSelHi: someOf(all), neg: someOf(all), negHi: someOf(all) };
    });
    expect(forms).toHaveLength(36);
    expect(disagreements(forms, { processor: "gfx90a", lanes: 16 })).toEqual([]);
  });

  test("the signs of a dot product's factors", () => {
    const opcodes = having("e64", "gfx1100").filter(({ name }) => name.includes("_iu"));
    const forms = opcodes.flatMap((opcode) => [0, 1, 2, 3].map((neg) => ({ opcode, neg, clamp: neg === 1 })));
    expect(forms).toHaveLength(8);
    expect(disagreements(forms, { processor: "gfx1100" })).toEqual([]);
  });

  test("DPP on every opcode that has it", () => {
    const forms = having("dpp16").map((opcode) => ({ opcode, suffix: "_dpp", ...signs(opcode) }));
    expect(disagreements(forms, { lanes: 32 })).toEqual([]);
  });
});

describeWith(["llvm-mc-22"], "constants and halves", () => {
  // v1 holds the halves 2.0 (high) and 1.0, and v2 starts as 0xaaaabbbb.
  test.each([
    ["v_pk_add_f16 v2, v1, 1.0", 0x40004000],
    ["v_pk_add_f16 v2, v1, 1.0 op_sel_hi:[1,0]", 0x42004000],
    ["v_pk_add_f16 v2, v1, 0x44003800", 0x46003e00],
    ["v_pk_add_u16 v2, v1, 5", 0x40003c05],
    ["v_pk_add_u16 v2, v1, -1", 0x3fff3bff],
    ["v_pk_add_u16 v2, v1, 5 op_sel_hi:[1,0]", 0x40053c05],
    ["v_fma_mix_f32 v2, v1, 2.0, 0.5 op_sel:[1,0,0] op_sel_hi:[1,0,1]", 0x40900000],
    ["v_pk_add_u16 v2, v1, 0 neg_lo:[1,0]", 0x4000bc00],
    ["v_add_f16 v2, 0.5, v1", 0xaaaa3e00],
    ["v_add_nc_u16 v2, v1, -1 op_sel:[1,0,1]", 0x3fffbbbb],
    ["v_add_f16 v2, v1, v1\nv_mad_u16 v2, v2, 1, 1 op_sel:[0,0,0,1]\nv_pk_add_u16 v2, v2, v2 op_sel:[0,1]", 0x80028001],
    ["v_pack_b32_f16 v2, 0.5, v1\nv_add_f16 v2, v2, v2\nv_lshrrev_b16 v2, 8, v2", 0x3c00003c],
  ])("%s", (text, result) => {
    expect(runLanes(text, { inputs: [[0x40003c00], [0xaaaabbbb]], outputs: [2] })).toEqual([[result]]);
  });
});

describeWith(["llvm-mc-22"], "what has no known meaning is refused", () => {
  test.each([
    ["v_and_b32_sdwa v1, v2, v3 clamp", /clamp/],
    ["v_pk_mul_lo_u16 v1, v2, v3 clamp", /clamp/],
    ["v_cvt_pkrtz_f16_f32_e64 v1, v2, v3 clamp", /clamp/],
    ["v_movrels_b32_sdwa v1, v2 clamp", /clamp/],
    ["v_alignbit_b32 v1, v2, v3, v4 op_sel:[1,0,0,0]", /op_sel/],
    ["v_mad_u32_u16 v1, v2, v3, v4 op_sel:[0,0,0,1]", /op_sel/],
    ["v_fma_mix_f32 v1, v2, v3, v4 op_sel:[1,0,0]", /op_sel/],
    ["v_dot4_u32_u8 v1, v2, v3, v4 neg_lo:[1,0,0]", /neg_lo/],
    ["v_dot2_f32_f16 v1, v2, v3, v4 neg_hi:[0,0,1]", /neg_hi/],
    ["v_illegal", /v_illegal/],
  ])("%s", (text, reason) => {
    expect(() => lift(assemble(text))).toThrow(reason);
  });
});
