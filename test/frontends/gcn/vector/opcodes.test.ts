import { describe, expect, test } from "vitest";
import { vectorSemantics } from "../../../../frontends/gcn/vector/mod.ts";
import { generations } from "../../../../isa/amd/generation.ts";
import { describeWith } from "../../../judges.ts";
import { runLanes } from "../assemble.ts";
import { processors } from "../dialect.ts";
import { computeMode, directivesOf, disagreements, flushingMode, vectorOpcodesOf } from "./batch.ts";
import { isTested, models } from "./models.ts";
import { isFloat } from "./reference.ts";

const formsOf = (processor) =>
  vectorOpcodesOf(processor).filter((opcode) => opcode.meaning in models && vectorSemantics(opcode))
    .filter(({ name }) => !name.includes("accvgpr") && (name !== "v_mov_b16" || processor !== "gfx1200")).map((
      opcode,
    ) => ({ opcode }));
const hasFloats = ({ opcode }) => isFloat(opcode.src0) || isFloat(opcode.dst);
const forms = formsOf("gfx1030"), onFloats = forms.filter(hasFloats);

describe.each(generations)("$name", ({ name: processor }) => {
  const opcodes = vectorOpcodesOf(processor);

  test("every opcode is lifted, or is refused by name", () => {
    const refused = /^v_(illegal|interp|mfma|smfmac|s?wm+ac?_|screen_partition|mov_fed|cvt_sr_)/;
    const names = opcodes.filter((opcode) => !vectorSemantics(opcode)).map(({ meaning }) => meaning);
    expect(names.filter((name) => !refused.test(name) && !(processor === "gfx942" && /8/.test(name)))).toEqual([]);
  });

  test("every opcode that is lifted has a test of its value", () => {
    expect(opcodes.filter(vectorSemantics).map(({ meaning }) => meaning).filter((name) => !isTested(name))).toEqual([]);
  });
});

describeWith(["llvm-mc-22"], "the other generations against the models", () => {
  const seen = new Set(forms.map(({ opcode }) => opcode.meaning));
  const others = processors.filter((processor) => processor !== "gfx1030").map((processor) => {
    const all = formsOf(processor), fresh = all.filter(({ opcode }) => !seen.has(opcode.meaning));
    for (const { opcode } of fresh) seen.add(opcode.meaning);
    return { processor, all, fresh };
  });

  test.each(others)("$processor", ({ processor, all, fresh }) => {
    expect(disagreements(all, { processor, lanes: 8, seed: 9 })).toEqual([]);
    expect(disagreements(fresh, { processor, lanes: 192, seed: 10 })).toEqual([]);
    expect(disagreements(fresh, { processor, constant: true, lanes: 3, seed: 11 })).toEqual([]);
    const sensitive = all.filter((form) =>
      fresh.includes(form) || /^v_(min|max|med|sin|cos)/.test(form.opcode.meaning)
    );
    const flushing = sensitive.filter(hasFloats).filter(({ opcode }) => !opcode.meaning.includes("legacy"));
    expect(disagreements(flushing, { processor, mode: flushingMode, lanes: 32, seed: 12 })).toEqual([]);
  });
});

describeWith(["llvm-mc-22"], "each opcode against its model", () => {
  test("with operands loaded at run time", () => {
    expect(disagreements(forms, { lanes: 160 })).toEqual([]);
  });

  test("in the long encoding, in a wave of 64", () => {
    const long = forms.filter(({ opcode }) => opcode.variants.includes("e32") && opcode.variants.includes("e64"));
    expect(disagreements(long.map((form) => ({ ...form, suffix: "_e64" })), { waveSize: 64, seed: 2 })).toEqual([]);
  });

  test("with constant operands", () => {
    expect(disagreements(forms, { constant: true, lanes: 4, seed: 3 })).toEqual([]);
  });

  test("with the constants that choose a shorter lifting", () => {
    const choosy = forms.filter(({ opcode }) => /^v_(perm_|bfe|align|cmp_class)/.test(opcode.name));
    expect(disagreements(choosy, { constant: true, lanes: 100, seed: 4 })).toEqual([]);
  });

  test("with denormals flushed and IEEE mode off", () => {
    // Whether these two flush the coordinate that they pass on is not documented.
    const known = onFloats.filter(({ opcode }) => !/cube[st]c/.test(opcode.name));
    expect(disagreements(known, { mode: flushingMode, seed: 5 })).toEqual([]);
  });

  test.each([["results", 1], ["operands", 2]])("with only denormal %s flushed", (_, denormals) => {
    const arithmetic = onFloats.filter(({ opcode }) => !/cube[st]c|cmpx/.test(opcode.name));
    const mode = { ...computeMode, denormals32: denormals, denormals16And64: denormals };
    expect(disagreements(arithmetic, { mode, lanes: 32, seed: 8 })).toEqual([]);
  });

  test.each([
    ["v_med3_f32", 1, [0xbe000001, 0x80400000, 0xb9400000], 0xb9400000],
    ["v_div_fixup_f32", 1, [0x80000001, 0x3effffff, 0x7f000006], 0],
    ["v_div_fmas_f32", 2, [0x00800000, 0x3f23ee63, 0x80c00000], 0x806e08ce],
  ])("%s flushes only what denormal mode %i asks for", (name, denormals32, operands, result) => {
    const inputs = operands.map((word) => [word]), directives = directivesOf({ ...computeMode, denormals32 });
    const text = `v_cmp_ne_u32 vcc_lo, 0, v0\n${name} v4, v1, v2, v3`;
    expect(runLanes(text, { inputs, outputs: [4], directives })).toEqual([[result]]);
  });

  test("with only the denormals of f32 flushed", () => {
    const mixed = onFloats.filter(({ opcode }) => /cvt|mix|dot/.test(opcode.name));
    expect(disagreements(mixed, { mode: { ...computeMode, denormals32: 0 }, seed: 6 })).toEqual([]);
  });

  test("with FP16_OVFL", () => {
    const halves = onFloats.filter(({ opcode }) => opcode.dst.type.endsWith("f16"));
    expect(disagreements(halves, { mode: { ...computeMode, fp16Overflow: 1 }, lanes: 128, seed: 7 })).toEqual([]);
  });
});
