import { expect, test } from "vitest";
import { vectorSemantics } from "../../../../frontends/gcn/vector/mod.ts";
import { describeWith } from "../../../judges.ts";
import { computeMode, disagreements, flushingMode, vectorOpcodes } from "./batch.ts";
import { models } from "./models.ts";
import { isFloat } from "./reference.ts";

const refused = ["v_illegal"];
/** These involve other lanes or other registers, and `lanes.test.ts` and `move.test.ts` have their values. */
const testedApart = /^v_(nop|pipeflush|clrexcp|read|write|permlane|mbcnt|movrel|swap)/;
const forms = vectorOpcodes.filter(({ name }) => name in models).map((opcode) => ({ opcode }));
const onFloats = forms.filter(({ opcode }) => isFloat(opcode.src0) || isFloat(opcode.dst));

test("every opcode is lifted, or is refused by name", () => {
  expect(vectorOpcodes.filter((opcode) => !vectorSemantics(opcode)).map(({ name }) => name)).toEqual(refused);
});

test("every opcode that is lifted has a model", () => {
  const unmodelled = vectorOpcodes.map(({ name }) => name).filter((name) =>
    !(name in models) && !testedApart.test(name)
  );
  expect(unmodelled).toEqual(refused);
  expect(Object.keys(models).length).toBe(forms.length);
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
    expect(disagreements(arithmetic, { mode, lanes: 128, seed: 8 })).toEqual([]);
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
