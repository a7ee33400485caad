/** Shaders in LLVM IR become stages that hosts accept. `test/scenes.test.ts` checks Mesa's by their pixels. */
import { expect, test } from "vitest";
import { compile, compileModule, type SpirvReflection, withGuest } from "../../mod.ts";
import { imageOfEachLane, lastExport, pixelShader, sample, shaders, someForms } from "../frontends/llvm/shaders.ts";
import { describeWith, filterThrough, judge } from "../judges.ts";

const sourceOf = (text: string, environment?: unknown) => ({
  name: "shader.ll",
  bytes: new TextEncoder().encode(text),
  environment,
});

function only(source: Parameters<typeof compile>[0], to = "spirv") {
  const [result] = compile(source, { to });
  if (!result.ok) throw result.error;
  return { ...result, reflection: result.reflection as SpirvReflection };
}

const irOf = (text: string) => only(sourceOf(text), "ir").code as string;
const sampling = pixelShader(`%t = ${sample}\n ${lastExport("%t")}\n ret void`);

describeWith(["spirv-val"], "with no environment", () => {
  const validate = (code: unknown) =>
    filterThrough(judge("spirv-val")!, ["--target-env", "vulkan1.2", "-"], code as Uint8Array);

  test("each form of image and buffer access is valid SPIR-V", () => {
    const forms = someForms(17, 5).filter(({ isOwn }) => !isOwn);
    const result = compileModule(sourceOf(forms.map(({ text }) => text).join("")), { to: "spirv" });
    if (!result.ok) throw new Error([...result.failures.values()].map(({ message }) => message).join("\n"));
    expect(result.kernels).toHaveLength(forms.length);
    validate(result.code);
  }, 300_000);

  test.each(Object.keys(shaders))("%s is valid SPIR-V, and has MSL", (name) => {
    validate(only(sourceOf(shaders[name])).code);
    expect(only(sourceOf(shaders[name]), "msl").code).toMatch(/^(vertex|fragment|kernel) |\bkernel\b/m);
  });
});

test("attributes become a host's own inputs, in either generation's form", () => {
  const { code } = only(sourceOf(shaders["attributes in registers"]), "msl");
  expect(code).toContain("flat");
  expect(code).not.toMatch(/barycentric|quad_/);
});

test("a kill ends the lane, and a demote leaves a helper", () => {
  expect(irOf(shaders["a kill that ends a loop"])).toMatch(/\bdemote if/);
  expect(irOf(shaders["results after a demote"])).toMatch(/discard if[^]*isHelper[^]*output 0\.x/);
});

test("a kernel's descriptors are planned from its arguments", () => {
  const { images, values } = only(sourceOf(shaders["a kernel with images"])).reflection.resources!;
  const describe = (usage: string) => values[images.find((image) => image.usage === usage)!.words[1]];
  expect(describe("sampled")).toMatchObject({ op: "userData", imm: 1 });
  expect(describe("storage")).toMatchObject({ op: "load", imm: 4 });
});

test("texels are taken for floats unless the guest says otherwise", () => {
  const texelOf = (source: ReturnType<typeof withGuest>) => only(source).reflection.resources!.images[0].texel;
  const signedWords = [0, 21 << 20, 0, 9 << 28, 0, 0, 0, 0, 0, 0, 0, 0];
  const source = sourceOf(sampling, { arch: "gfx1030" }),
    settled = withGuest(source, { userData: Uint32Array.from(signedWords) });
  expect(texelOf(source)).toBe("float");
  expect(JSON.parse(JSON.stringify(settled.guest))).toEqual(settled.guest);
  expect(texelOf(settled)).toBe("sint");
});

test("a guess at a buffer's format is a warning", () => {
  const { warnings, reflection } = only(sourceOf(shaders["a vertex from a buffer"]));
  expect(JSON.stringify(warnings)).toContain("32 bits a channel");
  expect(reflection.resources!.buffers).toHaveLength(2);
});

test.each([
  [imageOfEachLane, undefined, /cannot be traced to user data[^]*4:3/],
  [sampling.replace("amdgpu_ps", "amdgpu_vs"), undefined, /only an `amdgpu_ps` has this/],
  [sampling.replace(", i1 false, i32 0, i32 0)", ", i1 false, i32 0)"), undefined, /too few arguments/],
  [sampling, { colFormats: 4 }, /the environment is wrong at `colFormats`/],
  [sampling, { colFormat: 4 }, /`colFormat` has 4 for this export/],
])("what cannot be bound is an error, %#", (text, environment, message) => {
  expect(() => only(sourceOf(text, environment))).toThrow(message);
});
