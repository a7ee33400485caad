/** Each form of the texture and surface instructions finds its operands, and puts its results, where the references say. */
import { describe, expect, test } from "vitest";
import { effectsOf, lift, resultsOf, sourceOf, texture } from "./harness.ts";

const layer = (register: string) => `layer=utof(and(${register}, 65535))`;
const ampere = { arch: "sm_86" }, having = (keys: object) => ({ constants: [{ ...texture, ...keys }] });

describe("on Maxwell", () => {
  test.each([
    ["1D.LZ", "sampleAt(1d at=R8 level=0)"],
    ["2D", "sample(2d at=R8,R12)"],
    ["2D.LZ", "sampleAt(2d at=R8,R12 level=0)"],
    ["2D.LL", "sampleAt(2d at=R8,R9 level=R12)"],
    ["2D.DC", "sample(2d at=R8,R9 compare=R12)"],
    ["2D.LL.DC", "sampleAt(2d at=R8,R9 level=R12 compare=R13)"],
    ["2D.LZ.DC", "sampleAt(2d at=R8,R9 level=0 compare=R12)"],
    ["ARRAY_2D", `sample(2dArray at=R9,R12 ${layer("R8")})`],
    ["ARRAY_2D.LZ", `sampleAt(2dArray at=R9,R12 ${layer("R8")} level=0)`],
    ["ARRAY_2D.LZ.DC", `sampleAt(2dArray at=R9,R12 ${layer("R8")} level=0 compare=R13)`],
    ["3D", "sample(3d at=R8,R9,R12)"],
    ["3D.LZ", "sampleAt(3d at=R8,R9,R12 level=0)"],
    ["CUBE", "sample(cube at=R8,R9,R12)"],
    ["CUBE.LL", "sampleAt(cube at=R8,R9,R12 level=R13)"],
  ])("TEXS %s", (target, wanted) => {
    expect(resultsOf(`TEXS RZ, R0, R8, R12, 0x0, ${target}, 0`)).toEqual([`${wanted}.x`]);
  });

  test.each([
    ["1D.LZ", "fetch(1d at=R8 level=0)"],
    ["1D.LL", "fetch(1d at=R8 level=R12)"],
    ["2D.LZ", "fetch(2d at=R8,R12 level=0)"],
    ["2D.LZ.AOFFI", "fetch(2d at=add(R8, -1),add(R9, 2) level=0)", "MOV R12, 0x2f"],
    ["2D.LL", "fetch(2d at=R8,R9 level=R12)"],
    ["2D.LZ.MS", "fetch(2dMultisample at=R8,R9 sample=R12)"],
    ["3D.LZ", "fetch(3d at=R8,R9,R12 level=0)"],
    ["ARRAY_2D.LZ", "fetch(2dArray at=R12,R13 layer=and(R8, 65535) level=0)"],
    ["2D.LL.AOFFI", "fetch(2d at=add(R8, 7),add(R9, -8) level=R12)", "MOV R13, 0x87"],
  ])("TLDS %s", (target, wanted, before = "") => {
    const text = `${before}; TLDS RZ, R0, R8, R12, 0x0, ${target}, 0`;
    expect(resultsOf(text, having({ shape: "1d" }))).toEqual([`${wanted}.x`]);
  });

  test("a scalar form's components go two to each result", () => {
    const components = (second: string, choice: number) =>
      resultsOf(`TEXS ${second}, R0, R8, R12, 0x0, 2D, ${choice}`).map((formula) => formula.at(-1)).join("");
    expect([0, 1, 2, 3, 4, 5, 6, 7].map((n) => components("RZ", n)).join(" ")).toBe("x y z w xy xw yw zw");
    expect([0, 1, 2, 3, 4].map((n) => components("R2", n)).join(" ")).toBe("xyz xyw xzw yzw xyzw");
    expect(resultsOf("TEXS R0, R2, R8, R12, 0x0, 2D, 4").map((formula) => formula.at(-1)).join("")).toBe("zwxy");
  });

  test("F16 packs two components in each register", () => {
    const half = (component: string) => `zext(fconvert(sample(2d at=R8,R12).${component}))`;
    expect(resultsOf("TEXS.F16 R1, R0, R8, R12, 0x0, 2D, 1")).toEqual([
      `or(${half("x")}, shl(${half("y")}, 16))`,
      half("w"),
    ]);
  });

  test.each([
    ["TLD4S.B R2, R0, R8, R12, 0x0", "gather2(2d at=R8,R12).x"],
    ["TLD4S.R.DC R2, R0, R8, R12, 0x0", "gather0(2d at=R8,R9 compare=R12).x"],
    ["MOV R12, 0x1f20; TLD4S.A.AOFFI R2, R0, R8, R12, 0x0", "gather3(2d at=R8,R9 offset=-32,31).x"],
    ["MOV R12, 0x102; TLD4S.R.AOFFI.DC R2, R0, R8, R12, 0x0", "gather0(2d at=R8,R9 compare=R13 offset=2,1).x"],
    ["TLD4.B R0, R8, RZ, 0x0, CUBE, 0x2", "gather2(cube at=R8,R9,R10).y"],
    ["MOV R12, 0; MOV R13, 0x304; TLD4.R.PTP R0, R8, R12, 0x0, 2D, 0x4", "gather0(2d at=R8,R9 offset=4,3).w"],
    [
      "MOV R13, 0x21; TEX.LB.AOFFI.DC R0, R8, R12, 0x0, ARRAY_2D, 0x1",
      `sample(2dArray at=R9,R10 ${layer("R8")} bias=R12 compare=R14 offset=1,2).x`,
    ],
    ["TEX.DC R0, R8, R12, 0x0, 2D, 0x8", "1"],
    [
      "MOV R12, c[0x1][0x0]; TEX.B.LLA R0, R8, R12, ARRAY_CUBE, 0x4",
      `sampleAt(cubeArray at=R9,R10,R11 ${layer("R8")} level=R13).z`,
    ],
    ["TXD R0, R8, R10, 0x0, 3D, 0x1", "sampleAt(3d at=R8,R9,R10 dx=R10,R12,R14 dy=R11,R13,R15).x"],
    [
      "MOV32I R4, 0x1010; MOV R5, 0x3f; BFI R10, R5, R4, R10; TXD.AOFFI R0, R8, R12, 0x0, 2D, 0x1",
      "sampleAt(2d at=R8,R9 dx=R12,R14 dy=R13,R15 offset=-1,3).x",
    ],
    [
      "TLD.LZ.MS R0, R8, R12, 0x0, ARRAY_2D, 0x1",
      "fetch(2dMultisampleArray at=R9,R10 layer=and(R8, 65535) sample=R12).x",
    ],
    ["TXQ R0, R8, TEXTURE_TYPE, 0x0, 0x4", "imageSize(2dMultisample).w"],
    ["SULD.P.2D_ARRAY.BA.IGN R0, [R8], 0x0", "fetch(2dArray at=R8,R9 layer=R10).z"],
    ["SULD.D.BA.1D_BUFFER.S16.IGN R0, [R8], 0x0", "ashr(shl(fetch(buffer uint at=ashr(R8, 1)).x, 16), 16)"],
    ["SULD.P.1D.R R0, [R8], 0x0", "fetch(1d at=smin(smax(R8, 0), add(imageSize(1d).x, -1))).x"],
  ])("%s", (text, wanted) => expect(resultsOf(text)[0]).toBe(wanted));

  test.each([
    ["SUST.P.3D.RG.IGN [R8], R12, 0x0", "imageStore(3d at=R8,R9,R10 texel=R12,R13,0,0)"],
    ["SUST.D.BA.1D_ARRAY.64.IGN [R8], R12, 0x0", "imageStore(1dArray uint at=ashr(R8, 3) layer=R9 texel=R12,R13,0,0)"],
    ["SUST.P.1D.TRAP [R8], R12, 0x0", "trap(not(ult(R8, imageSize(1d).x)))"],
    ["SURED.D.2D.MIN.S32.IGN [R8], R12, 0x0", "smin(2d sint at=R8,R9 texel=R12)"],
    ["SUATOM.D.BA.2D.INC.IGN R0, [R8], R12, 0x0", "inc(2d uint at=ashr(R8, 2),R9 texel=R12)"],
    ["SUATOM.D.1D.CAS.IGN R0, [R8], R12, 0x0", "compareExchange(1d uint at=R8 texel=R13 expected=R12)"],
    ["SUATOM.D.1D.ADD.F32.FTZ.RN.IGN R0, [R8], R12, 0x0", "fadd(1d uint at=R8 texel=R12)"],
  ])("%s", (text, wanted) => expect(effectsOf(text)[0]).toBe(wanted));
});

describe("from Volta on", () => {
  test.each([
    ["TEX.SCR.LL.DC.2D RZ, R0, R8, R12, c[0x1][0x0], 0x1", "sampleAt(2d at=R8,R9 level=R12 compare=R13).x"],
    [
      "TEX.LB.LC.1D RZ, R0, R8, R12, c[0x1][0x0], 0x1",
      "sample(1d at=R9 bias=R12 minLevel=fmul(utof(lshr(R8, 16)), 0.00390625)).x",
    ],
    ["MOV R12, c[0x1][0x0]; TEX.B.SCR.LZ.2D RZ, R0, R8, R12, 0x2", "sampleAt(2d at=R8,R9 level=0).y"],
    ["TLD.SCR.LZ.MS.2D RZ, R0, R8, R12, c[0x1][0x0], 0x1", "fetch(2dMultisample at=R8,R9 sample=R12).x"],
    ["TEX.2D R0, R4, R8, RZ, c[0x1][0x0], 0xd", "sample(2d at=R8,R9).w"],
    ["TEX.2D P0, RZ, R4, R8, RZ, c[0x1][0x0], 0x1; MOV R0, 3; @P0 MOV R0, 4", String(Math.fround(3 * 2 ** -149))],
  ])("%s", (text, wanted) => expect(resultsOf(text, ampere)[0]).toBe(wanted));

  test("a guard keeps the register, and every thread of the quad still samples", () => {
    const text = "MOV R0, R10; ISETP.EQ.AND P0, PT, R11, RZ, PT; @P0 TEX.2D RZ, R0, R8, RZ, c[0x1][0x0], 0x1";
    expect(resultsOf(text, ampere)).toEqual(["select(eq(R11, 0), sample(2d at=R8,R9).x, R10)"]);
  });

  test("outside a fragment stage the level is zero", () => {
    const text = "ALD R8, a[0x80]; TEX.1D RZ, R0, R8, RZ, c[0x1][0x0], 0x1; AST a[0x80], R0";
    expect(effectsOf(text, { ...ampere, stage: "vertex" })).toEqual([
      "output(0.x, sampleAt(1d at=input(0.x, flat) level=0).x)",
    ]);
  });
});

describe("what the instruction leaves open", () => {
  const size = "TXQ R0, R8, DIMENSION, 0x0, 0xf";

  test("comes from the environment", () => {
    const sizes = ["x", "z"].map((axis) => `imageSize(1dArray sint level=R8).${axis}`);
    expect(resultsOf(size, having({ shape: "1dArray", texel: "sint" })).slice(0, 2)).toEqual(sizes);
    expect(resultsOf("TEXS RZ, R0, R8, R12, 0x0, 2D, 0", having({ normalized: false }))[0]).toMatch(
      /^sample\(2d at=fdiv\(R8, utof\(imageSize\(2d level=0\).x\)\),fdiv\(R12/,
    );
  });

  test("or from a later use", () => {
    const { fn, warnings } = lift(
      sourceOf(`${size}; SULD.P.3D.IGN R4, [R8], 0x0; SURED.D.3D.MAX.S32.IGN [R8], R4, 0x0`),
    );
    expect(fn.kernel!.resources!.images).toMatchObject([{
      shape: "3d",
      usage: "storage",
      texel: "sint",
      slot: [0, 5],
    }]);
    expect(warnings).toEqual([]);
  });

  test("or is guessed, with a warning", () => {
    expect(lift(sourceOf("TLDS RZ, R0, R8, RZ, 0x0, 1D.LZ, 0")).warnings).toEqual([
      expect.stringMatching(/`shape`.* buffer$/),
    ]);
    expect(lift(sourceOf(size)).warnings).toEqual([expect.stringMatching(/`shape`.* 3d$/)]);
  });
});

test.each([
  ["TEX.B R0, R8, R12, 2D, 0x1", "depends on the thread"],
  ["TEX R0, R8, RZ, 0x1, 2D, 0x1", "does not say what c[0x1][0x4] holds"],
  ["TEX.AOFFI R0, R8, R12, 0x0, CUBE, 0x1", "a cube has no offsets"],
  ["TEX.DC R0, R8, R12, 0x0, 3D, 0x1", "no depth to compare"],
  ["TLD.LZ R0, R8, RZ, 0x0, CUBE, 0x1", "no such texture"],
  ["TLD4.R R0, R8, RZ, 0x0, 3D, 0x1", "cannot be gathered"],
  ["TEXS R2, R0, R8, R12, 0x0, 2D, 5", "choice of components 5"],
  ["TMML.LOD R0, R8, RZ, 0x0, 2D, 0x4", "gives in B is not known"],
  ["TXQ R0, R8, SAMPLER_POS, 0x0, 0x1", "`SAMPLER_POS`"],
  ["SUST.P.2D.GB.IGN [R8], R12, 0x0", "cannot skip a component"],
  ["SUATOM.D.2D.ADD.U64.IGN R0, [R8], R12, 0x0", "32 bits"],
  ["SUATOM.D.2D.MIN.SD32.IGN R0, [R8], R12, 0x0", "`texel` is signed"],
])("refuses %s", (text, message) => expect(() => lift(sourceOf(text))).toThrow(message));
