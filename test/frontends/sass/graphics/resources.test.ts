/** Handles, buffers and tables come out as a plan, which gives the right descriptors in a guest. */
import { expect, test } from "vitest";
import { compile, evaluatePlan, type Guest, withDrawState, withGuest } from "../../../../mod.ts";
import { effectsOf, lift, resultsOf, type Setup, sourceOf, texture } from "./harness.ts";

const ampere = { arch: "sm_86" }, sample = "TEX.B.2D RZ, R0, R8, R4, 0x1";
const uniforms = { bank: 3, offset: 0, bytes: 256, holds: "uniforms" };
const slots = [{ offset: 4, bytes: 4, holds: "texture", set: 2, binding: 7 }, {
  offset: 16,
  bytes: 16,
  holds: "buffer",
  set: 2,
  binding: 8,
}];
const table = { bank: 0, offset: 8, bytes: 16, holds: "table", slots };
/** Each word of a bank says where it is, and each word of memory is its own address. */
const guest: Guest = { bank: (bank, offset) => 0x1000 * bank + offset, load: (address) => address % 2 ** 32 };

function planOf(text: string, setup?: Setup) {
  const plan = lift(sourceOf(text, setup)).fn.kernel!.resources!;
  return { plan, found: evaluatePlan(plan, guest) };
}

test("a bound texture is a word of the texture bank, which needs no slot", () => {
  const { plan, found } = planOf("TEXS RZ, R0, R8, R9, 0x12, 2D, 0", { constants: [], textureBank: 2 });
  expect(found).toMatchObject({ images: [[0x2048]], samplers: [[0x2048]] });
  expect(plan.images[0].slot).toBe(null);
  expect(() => planOf("TEXS RZ, R0, R8, R9, 0x12, 2D, 0", { constants: [] })).toThrow("which bank holds the handles");
});

test("a handle that is joined from two is their image and sampler", () => {
  const constants = [texture, { ...texture, offset: 4, binding: 6 }];
  const text = `MOV R4, c[0x1][0x0]; MOV R5, c[0x1][0x4]; LOP3.LUT R4, R4, 0xfffff, R5, 0xe2, !PT; ${sample}`;
  expect(planOf(text, { ...ampere, constants }).plan).toMatchObject({
    images: [{ slot: [0, 5] }],
    samplers: [{ slot: [0, 6] }],
  });
});

test("a handle may be computed from uniforms", () => {
  const text = `MOV R4, c[0x3][0x10]; LOP3.LUT R4, R4, c[0x3][0x24], RZ, 0xfc, !PT; ${sample}`;
  expect(planOf(text, { ...ampere, constants: [uniforms] }).found).toMatchObject({
    images: [[0x3034]],
    buffers: [{ words: [3, 0] }],
  });
});

test("a handle is followed into a loop that leaves it alone, and no other", () => {
  const loop = (step: string) =>
    `MOV R4, c[0x1][0x0]; top: inner: ${sample}; ${step}; ISETP.EQ.AND P0, PT, R0, RZ, PT; @P0 BRA $inner; ISETP.EQ.AND P0, PT, R0, R9, PT; @P0 BRA $top`;
  expect(planOf(loop("NOP"), ampere).plan.images).toMatchObject([{ slot: [0, 5] }]);
  for (const step of ["IADD3 R4, R4, 1, RZ", "@P0 MOV R4, R0"]) {
    expect(() => planOf(loop(step), ampere)).toThrow("depends on the thread, or on the path");
  }
});

test("a handle is followed through loops that only move it about, whatever it is read as", () => {
  const skip = (label: string, text: string) => `@P1 BRA $${label}; ${text}; ${label}:`;
  const again = (label: string) => `ISETP.EQ.AND P0, PT, R0, R9, PT; @P0 BRA $${label}`;
  for (const use of ["NOP", "FADD R10, R8, R8"]) {
    const text = `MOV R4, c[0x1][0x0]; ISETP.EQ.AND P1, PT, R0, RZ, PT; top: NOP; inner: ${sample}; MOV R8, R4
      MOV R4, R0; ${skip("a", "MOV R11, R8; MOV R8, R0; MOV R8, R11")} NOP; spin: ${use}; ${again("spin")}; MOV R4, R8
      ${again("inner")}; ${again("top")}`;
    expect(planOf(text.replaceAll(/\n */g, "; "), ampere).plan.images).toMatchObject([{ slot: [0, 5] }]);
  }
});

test("a table's slots are loaded, in a loop too, and its address goes nowhere else", () => {
  const setup = { ...ampere, constants: [table] }, start = "LDC.64 R6, c[0x0][0x8]";
  const text = `${start}; top: LDG.E R4, [R6+0x4]; ${sample}; LDG.E.64 R2, [R6+0x10]; STG.E [R2], R0; @P0 BRA $top`;
  const { plan, found } = planOf(text, setup);
  expect(plan).toMatchObject({ images: [{ slot: [2, 7] }], buffers: [{ slot: [2, 8], written: true }] });
  expect(found).toMatchObject({ images: [[12]], buffers: [{ words: [24, 28, 32], bytes: 32 }] });
  expect(() => planOf(`${start}; LDG.E R0, [R6+0x8]`, setup)).toThrow("byte 0x8 of the table at c[0x0][0x8]");
  expect(() => planOf(`${start}; STG.E [R6], R8`, setup)).toThrow("used for more than loading its slots");
});

test("a bank ends where its buffer does, whether it has a number or a handle", () => {
  expect(resultsOf("MOV R0, c[0x3][0x24]", { constants: [uniforms] })).toEqual([
    "load(ult(32, bufferBytes()), bufferAddress(), +36)",
  ]);
  const constants = [{ bank: 1, offset: 0, bytes: 16, holds: "bankHandle" }];
  expect(resultsOf("ULDC.64 UR4, c[0x1][0x0]; MOV R0, cx[UR4][0x24]", { ...ampere, constants })).toEqual([
    "load(ult(32, bufferBytes()), add(bufferAddress(), 36), +0)",
  ]);
  const { plan } = planOf("ULDC.64 UR4, c[0x1][0x0]; MOV R0, cx[UR4][0x24]", { ...ampere, constants });
  const [buffer] = evaluatePlan(plan, { bank: (_, offset) => offset === 0 ? 0x123 : 5 << 13 | 1 }).buffers;
  expect(buffer).toMatchObject({ address: 0x10_0000_1230, bytes: 80 });
});

test("the facts of a draw", () => {
  const names = ["baseVertex", "baseInstance", "drawIndex", "viewIndex"];
  const constants = names.map((holds, n) => ({ bank: 0, offset: 4 * n, bytes: 4, holds }));
  expect(effectsOf("LDC.128 R0, c[0x0][0x0]; AST.128 a[0x80], R0", { ...ampere, stage: "vertex", constants })).toEqual(
    names.map((name, n) => `output(0.${"xyzw"[n]}, ${name})`),
  );
  constants.push({ bank: 0, offset: 16, bytes: 8, holds: "sampleLocations" }, {
    bank: 0,
    offset: 24,
    bytes: 16,
    holds: "sampleMasks",
  });
  const read = (load: string, keys: object) => resultsOf(`${load}; I2F.F32.U32 R0, R0`, { constants, ...keys })[0];
  expect(read("LDC.U8 R0, c[0x0][0x12]", { samples: 4 })).toBe(String(0xa2));
  expect(read("LDC.U16 R0, c[0x0][0x1e]", { samples: 4 })).toBe("8");
  expect(read("LDC.U16 R0, c[0x0][0x1e]", { samples: 4, sampleShading: false })).toBe("15");
  expect(read("MOV R0, c[0x0][0x10]", {})).toBe("utof(planned())");
});

test("an index that counts from no slot is warned of", () => {
  expect(lift(sourceOf("LDC R0, c[0x1][R8+0x40]")).warnings).toEqual([
    expect.stringContaining("c[0x1][0x40], which no slot"),
  ]);
});

test("a guest's texture headers say what the code does not, and are assumed", () => {
  const guestWith = (header: number[]): Guest => ({
    userData: [0x8000, 0],
    bank: () => 0x00700003,
    load: (address) => header[(address - 0x8000 - 3 * 32) / 4],
  });
  const headerOf = (
    types: number,
    source: number,
    shape: number,
    samples = 0,
  ) => [types << 7 | source << 19, 0x1234, 0, 0, shape << 23, 1 << 31, 0, samples << 8];
  const source = sourceOf("TXQ R0, R8, DIMENSION, 0x0, 0x3");
  const planIn = (header: number[]) => lift(withGuest(source, guestWith(header))).fn.kernel!.resources!;
  // Stencil in R and depth in G, of which x takes one.
  expect(planIn(headerOf(0o24, 2, 8)).images).toMatchObject([{ shape: "cubeArray", texel: "uint" }]);
  expect(planIn(headerOf(0o24, 3, 5, 2)).images).toMatchObject([{ shape: "2dMultisampleArray", texel: "float" }]);
  const [result] = compile(withGuest(source, guestWith(headerOf(2, 2, 1))), { to: "spirv" });
  const holds = (header: number[]) => result.ok && evaluatePlan(result.reflection.resources, guestWith(header)).holds;
  expect([headerOf(7, 2, 1), headerOf(3, 2, 1), headerOf(2, 2, 2)].map(holds)).toEqual([true, false, false]);
});

test("a draw's state fills in what an environment lacks", () => {
  const state = {
    types: ["uint"],
    samples: 4,
    imageAt: (set, binding) => ({ shape: `${set}.${binding}`, texel: "sint" }),
  };
  const environment = {
    arch: "sm_53",
    stage: "fragment",
    samples: 2,
    constants: [{ ...texture, texel: "uint" }, table],
  };
  expect(withDrawState(environment, state)).toMatchObject({
    types: ["uint"],
    samples: 2,
    constants: [{ shape: "0.5", texel: "uint" }, { slots: [{ shape: "2.7", texel: "sint" }, slots[1]] }],
  });
  expect(withDrawState({ arch: "gfx803" }, state)).toEqual({ arch: "gfx803" });
});
