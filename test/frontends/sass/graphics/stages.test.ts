/** Headers, attributes, interpolation and a fragment's results. */
import { describe, expect, test } from "vitest";
import { Form } from "../../../../isa/sass/decoder.ts";
import { sm50 } from "../../../../isa/sass/sm50/mod.ts";
import { sm70 } from "../../../../isa/sass/sm70/mod.ts";
import { compile, disassemble } from "../../../../mod.ts";
import { Refusal } from "../../../../pipeline/refusal.ts";
import { describeWith } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { expectValid } from "../../../vulkan.ts";
import { decoderOf } from "../assemble.ts";
import { Build, buildsFor } from "../corpus.ts";
import { effectsOf, headerOf, lift, resultsOf, sourceOf } from "./harness.ts";

const vertex = { stage: "vertex" }, ampere = { arch: "sm_86" };

describeWith(["spirv-val"], "NAK's shaders", () => {
  test.each(buildsFor("sm_53", "sm_75", "sm_86").filter(({ folder }) => folder.startsWith("gfx_")))(
    "$name",
    ({ source }) => {
      const [result] = compile(source, { to: "spirv" });
      if (!result.ok) throw result.error;
      expectValid(result.code as Uint8Array);
      // A derivative and a perspective varying have come back as what they were.
      expect(result.reflection).toMatchObject({ stage: { kind: source.environment.stage } });
      expect(JSON.stringify(result.reflection)).not.toMatch(/QUAD|fragCoord\.w|perVertex/);
    },
  );
});

test("a shader is listed with its attributes and textures", () => {
  const text = disassemble(new Build("gfx_fragment", "sm_86").source);
  expect(text).toContain("IPA.PASS R0, a[0x7c] ;");
  expect(text).toContain("TEX.SCR.NODEP.2D R4, R6, R1, R0, c[0x1][0x0], 0xf ;");
});

describe("a vertex shader", () => {
  test.each([
    ["ALD.64 R0, a[0x2f8]; AST.64 a[0x64], R0", [
      "setBuiltIn(layer, sub(instanceIndex, baseInstance))",
      "setBuiltIn(viewport, vertexIndex)",
    ]],
    ["ALD.64 R0, a[0x98]; AST a[0x6c], R1", ["setBuiltIn(pointSize, input(1.w, flat))"]],
    ["AST a[0x284], RZ; AST a[0x310], RZ; AST a[0x2e8], RZ", ["output(27.y, 0)", "output(18.x, 0)", "output(31.x, 0)"]],
    ["AST.64 a[0x2c4], RZ", ["setBuiltIn(clipDistance.1, 0)", "setBuiltIn(cullDistance.0, 0)"]],
    ["ALD R0, a[0x80]; AST a[0x70], R0; ALD.O R1, a[0x70]; AST a[0x84], R1", [
      "setBuiltIn(position.x, input(0.x, flat))",
      "output(0.y, input(0.x, flat))",
    ]],
    ["MOV R1, 0x10; AL2P R1, R1, 0x84; ALD R0, a[R1]; AST a[0x80], R0", ["output(0.x, input(1.y, flat))"]],
    ["VOTE.VTG.R 0x1111; EXIT CC.FCSM_TR; S2R R0, SR_Y_DIRECTION; AST a[0x74], R0", ["setBuiltIn(position.y, -1)"]],
  ])("%s", (text, wanted) => expect(effectsOf(text, { ...vertex, clipDistances: 2, yDirection: -1 })).toEqual(wanted));

  test("computes an address among those of its header", () => {
    const header = headerOf("vertex", [160 + 0x84 / 4, 1], [400 + 0x70 / 4, 1], [400 + 0x90 / 4, 1]);
    const is = (address: number) => `eq(vertexIndex, ${address})`, value = `select(${is(0x84)}, input(0.y, flat), 0)`;
    expect(effectsOf("ALD R1, a[0x2fc]; ALD R0, a[R1]; AST a[R1], R0", { ...vertex, header })).toEqual([
      `setBuiltIn(position.x, ${is(0x70)}, ${value})`,
      `output(1.x, ${is(0x90)}, ${value})`,
    ]);
  });
});

describe("a fragment shader", () => {
  const offset = "MOV32I R4, 0xfc000200";
  test.each([
    ["IPA R0, a[0xa0], R8", "fmul(fmul(input(2.x, perspective), fragCoord.w), R8)"],
    ["IPA.SC R0, a[0xa4], R8", "input(2.y, perspective)"],
    ["IPA.SC R0, a[0x280], R8", "input(27.x, perspective)"],
    ["IPA.PASS.CENTROID.SAT R0, a[0xb0], RZ", "fmin(fmax(input(3.x, linear.centroid), 0), 1)"],
    ["PIXLD.MY_INDEX R4, [RZ]; IPA.PASS.CENTROID R0, a[0xb0], RZ", "input(3.x, linear.sample)"],
    [`${offset}; IPA.PASS.OFFSET R0, a[0xb0], RZ, R4`, "inputAt(3.x, linear, 0.125, -0.25)"],
    [
      `${offset}; IPA.PASS.OFFSET R0, a[0x78], RZ, R4`,
      "fma(derivative(y, fine, fragCoord.z), -0.25, fma(derivative(x, fine, fragCoord.z), 0.125, fragCoord.z))",
    ],
    ["MOV R4, 0xb4; IPA.IDX.PASS R0, a[R4], RZ", "input(3.y, linear)"],
    ["IPA.CONSTANT R0, a[0x3fc], RZ", "select(frontFacing, -1, 0)"],
    ["IPA.CONSTANT R0, a[0x60], RZ", "primitiveId"],
    ["PIXLD.COVMASK R0, [RZ]", "sampleMask"],
    ["S2R R0, SR_THREAD_KILL", "select(isHelper(), -1, 0)"],
    ["SHFL.BFLY PT, R1, R8, 0x2, 0x1c03; FSWZADD R0, R1, R8, 0xa5; MOV R1, RZ", "derivative(y, fine, R8)"],
    ["SHFL.BFLY PT, R0, R8, 0x3, 0x1f", "quadSwap(diagonal, R8)"],
    ["IPA.PASS R0, a[0x3b8]", "fmul(barycentric(i, perspective), fragCoord.w)", ampere],
    ["LDTRAM.C R0, a[0x84]", "fadd(parameter(0.y, p0), parameter(0.y, p20))", ampere],
  ])("%s", (text, wanted, setup?) => expect(resultsOf(text, setup)[0]).toBe(wanted));

  test("a difference with the wrong neighbour is no derivative", () => {
    expect(resultsOf("SHFL.BFLY PT, R4, R8, 0x1, 0x1c03; FSWZADD R0, R4, R8, 0xa5")[0]).toMatch(/^fadd\(select/);
  });

  test("is dropped under a guard and a second condition", () => {
    const guard = "ISETP.EQ.AND P0, PT, R8, RZ, PT";
    expect(effectsOf(`${guard}; IADD RZ.CC, R9, RZ; @P0 KIL CC.SFT`)).toEqual(["discard(and(eq(R8, 0), slt(R9, 0)))"]);
    expect(effectsOf(`${guard}; KILL !P0`, ampere)).toEqual(["discard(not(eq(R8, 0)))"]);
  });

  test("leaves four registers for each target that it writes, then the mask and the depth", () => {
    const header = headerOf("fragment", [14, 1], [576, 0x8000_0a01], [608, 3]);
    const text = "MOV R0, R15; MOV R5, R14; MOV R7, R8; @!PT EXIT";
    expect(effectsOf(text, { header })).toEqual([
      "output(0.x, R15)",
      "output(2.y, R14)",
      "output(2.w, R8)",
      "output(7.w, R11)",
      "setBuiltIn(sampleMask, R12)",
      "setBuiltIn(depth, R13)",
    ]);
  });

  test("gives every target its one colour, if its header says so", () => {
    const setup = { header: headerOf("fragment", [576, 1]), types: ["float", "float"], earlyTests: true };
    expect(effectsOf("MOV R0, R8", setup)).toEqual(["output(0.x, R8)", "output(1.x, R8)"]);
    expect(lift(sourceOf("", setup)).fn.kernel!.stage).toMatchObject({ types: setup.types, earlyTests: true });
  });

  test("has the local memory of its header", () => {
    expect(lift(sourceOf("", { header: headerOf("fragment", [32, 48]) })).fn.kernel!.privateBytes).toBe(48);
  });
});

test.each([
  ["", { header: undefined }, "`header`"],
  ["", { header: "00" }, "160 or 256 digits"],
  ["", { header: headerOf("vertex") }, "that of a vertex shader, not a fragment one"],
  ["IPA.PASS R0, a[0xc0], RZ", {}, "does not say how a[0xc0] is interpolated"],
  ["IPA.PASS R0, a[0x2c0], RZ", {}, "cannot read a[0x2c0]"],
  ["IPA.SC R0, a[0x300], RZ", { header: headerOf("fragment", [192 + 8 * 17, 2]) }, "would take location 17"],
  ["PIXLD R0, [RZ]", {}, "how many `samples`"],
  ["ALD R0, a[0x80]", {}, "only a vertex shader has `ALD`"],
  ["LDS R0, [RZ]", {}, "only a compute shader has `LDS`"],
  ["S2R R0, SR_TID.X", {}, "has no workgroup"],
  ["KIL", vertex, "only a fragment shader has `KIL`"],
  ["ALD.P R0, a[0x80]", vertex, "patch"],
  ["ALD R0, a[0x82]", vertex, "multiple of 4"],
  ["AST a[0x3a0], R0", vertex, "cannot write a[0x3a0]"],
  ["ALD R0, a[0x80]; ALD R0, a[R0]", vertex, "needs a `header`"],
])("refuses %s with %j", (text, setup, message) => expect(() => lift(sourceOf(text, setup))).toThrow(message));

test.each([[53, sm50], [86, sm70]])(
  "any graphics instruction of sm_%i, with any fields, is lifted or refused",
  (sm, encoding) => {
    const random = new Random(sm), size = encoding.bytes, arch = `sm_${sm}`;
    const rows = decoderOf(encoding, sm).rows.filter(({ name }) =>
      /^(T[ELXM]|SU|A[LS]|IPA|KIL|PIX|LDTRAM|FSWZ)/.test(name)
    );
    // Every register that the instruction can name holds a handle, so that it gets past that.
    const before = Array.from({ length: 12 }, (_, n) => `MOV R${n}, c[0x0][${4 * n}]`).join(";");
    const common = { arch, constants: [{ bank: 0, offset: 0, bytes: 65536, holds: "uniforms" }], textureBank: 0 };
    const header = headerOf("vertex", [184, 0xffff], [424, 0xffff]);
    const bases = [sourceOf(`${before}; NOP`, common), sourceOf(`${before}; NOP`, { ...common, ...vertex, header })];
    const tame = sm < 70 ? [~0x0f80f8f8, ~0x7c00] : [~0xf8f80000, ~0x07c000f8, ~0xf8, -1];
    let lifted = 0;
    for (const row of rows) {
      const { mask, match, known } = new Form(row, encoding);
      for (let round = 0; round < 12; round++) {
        const base = bases[+(round % 3 === 0)], bytes = base.bytes.slice();
        const last = bytes.length - size, at = last - (size === 8 && last % 32 === 8 ? 2 : 1) * size;
        const words = known.map((bits, n) => random.word() & bits & tame[n] & ~mask[n] | match[n]);
        new Int32Array(bytes.buffer).set(words.slice(0, size / 4), at / 4);
        try {
          lift({ ...base, bytes }), lifted++;
        } catch (error) {
          if (!(error instanceof Refusal)) throw new Error(`${row.name} ${words}`, { cause: error });
        }
      }
    }
    expect(lifted).toBeGreaterThan(2 * rows.length);
  },
);
