/** Stages and images: every form that the verifier accepts gives SPIR-V that `spirv-val` accepts. */
import { expect, test } from "vitest";
import { updates } from "../../../ir/atomics.ts";
import { hasLevels, imageShapes, imageUsages, isCube } from "../../../ir/graphics/plan.ts";
import { builtInInputs, builtInOutputs, interpolations, numberTypes } from "../../../ir/graphics/stage.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { typeNames } from "../../../ir/types.ts";
import { verify } from "../../../ir/verify.ts";
import { defaultHost, hostFaults } from "../../../pipeline/host.ts";
import { describeWith } from "../../judges.ts";
import { disassemble, emit, emitValid } from "../../vulkan.ts";

const lines = (text: string) => text.replaceAll("; ", "\n");
const kernel = (fields: string, body: string, plan?: string, name = "k") =>
  lines(`kernel @${name} ${fields} {; ${plan === undefined ? "" : `resources {; ${plan}; }`}; ${body}; return; }\n`);

function isWellFormed(text: string): boolean {
  const module = parseModule(text);
  return verify(module.functions[0], module).length === 0;
}

/** Everything that one might ask of an image. `%f` and `%n` are a float and an integer. */
function attemptsOn(shape: string, texel: string, usage: string): string[] {
  const { axes, layers, samples } = imageShapes[shape], type = texel === "float" ? "f32" : "i32";
  const each = (prefix: string, value: string) =>
    [..."xyz"].slice(0, axes).map((axis) => `${prefix}${axis}=${value}`).join(" ");
  const sampled = `${each("", "%f")} ${layers ? "layer=%f" : ""} ${usage === "compared" ? "compare=%f" : ""}`;
  const place = `${each("", "%n")} ${layers ? "layer=%n" : ""} ${samples ? "sample=%n" : ""}`;
  const level = hasLevels({ shape, usage }) ? "level=%n" : "", value = type === "f32" ? "%f" : "%n";
  const offset = isCube({ shape }) ? "" : each("offset.", "-2"),
    gradients = `${each("dx.", "%f")} ${each("dy.", "%f")}`;
  return [
    ...["", `bias=%f minLevel=%f ${offset}`].map((rest) => `%r: ${type} = sample ${sampled} ${rest}`),
    ...[`level=%f ${offset}`, `${gradients} minLevel=%f`].map((rest) => `%r: ${type} = sampleAt ${sampled} ${rest}`),
    ...[offset, each("offset.", "%n")].map((rest) => `%r: ${type} = gather channel=2 component=3 ${sampled} ${rest}`),
    `%r: ${type} = fetch component=1 ${place} ${level}`,
    ...[0, 1, 2, 3].map((component) => `%r: i32 = imageSize component=${component} ${level}`),
    `%r: f32 = imageLevel component=1 ${each("", "%f")}`,
    `imageStore ${place} r=${value} g=${value} b=${value} a=${value} if %c`,
    ...updates.map(({ name, op }) =>
      `%r = imageAtomic ${name} ${place} r=%n ${op.name === "atomic2" ? "expected=7" : ""} if %c`
    ),
  ];
}

const operands = "%f = input 0.x perspective; %n: i32 = bitcast %f; %c = ult %n, 9";

describeWith(["spirv-val", "spirv-dis"], "graphics in SPIR-V", () => {
  test.each(Object.keys(imageShapes))("every use of a %s image", (shape) => {
    const kernels: string[] = [];
    for (const texel of numberTypes) {
      for (const usage of imageUsages) {
        const plan = `image 0 ${shape} ${texel} ${usage}; sampler 0`;
        const usable = attemptsOn(shape, texel, usage)
          .filter((line) => isWellFormed(kernel("stage=fragment", `${operands}; ${line}`, plan)))
          .map((line, i) => line.replace("%r", `%r${i}`));
        // An image that has atomics is declared with its format.
        for (
          const body of new Set(
            [usable, usable.filter((line) => !line.includes("Atomic"))].map((all) => all.join("; ")),
          )
        ) {
          if (body !== "") kernels.push(kernel("stage=fragment", `${operands}; ${body}`, plan, `k${kernels.length}`));
        }
      }
    }
    expect(kernels.length).toBeGreaterThanOrEqual(4);
    emitValid(kernels.join(""));
  });

  test.each(["vertex", "fragment"])("each built-in of a %s stage, in one module with a compute kernel", (kind) => {
    const own = (table) => Object.entries(table).filter(([, [, owner]]) => owner === kind || owner === "both");
    const reads = own(builtInInputs).map(([name, [type]], i) => `%b${i}: ${typeNames[type]} = builtIn ${name}`);
    const writes = own(builtInOutputs).map(([name, [type]]) => `setBuiltIn ${name} 1:${typeNames[type]}`);
    const { reflection } = emitValid(
      kernel(`stage=${kind}`, [...reads, ...writes].join("; ")) + kernel("", "%l = laneId", undefined, "c"),
    );
    expect(reflection[0].stage).toMatchObject({
      builtInInputs: own(builtInInputs).map(([name]) => name),
      builtInOutputs: own(builtInOutputs).map(([name]) => name),
    });
  });

  test("every way to read a varying, and every quad op, on a host with every fault", () => {
    const reads = interpolations.flatMap((mode, i) => [
      `%a${i} = input ${i}.x ${mode}`,
      ...mode === "flat"
        ? []
        : [`%b${i} = input ${mode.length & 1 ? 10 : 11}.y ${mode.replace("linear", "perspective")}`],
      ...mode === "flat" ? [] : [`%c${i} = barycentric j ${mode}`],
    ]);
    const body = `${
      reads.join("; ")
    }; %at = inputAt 12.z linear %a0, 0.25; %p = parameter 13.x p20; %n: i32 = bitcast %at
      %q = quadLane; %s = quadSwap y %n; %r = quadBroadcast 2 %s; %d = derivative y fine %p; %c = ult %q, %r
      branch %c, ^then, ^end; ^then:; %all = any %c; %wide: i64 = zext %n; %x: i32 = load global %wide; discard if %all
      %h = isHelper; demote if %h; fence workgroup; %old = atomic inc global %wide, %x; output 1.w %d; jump ^end; ^end:`;
    const [{ requires, subgroupSize }] =
      emitValid(kernel("stage=fragment dualSource earlyTests", body), { ...defaultHost, faults: hostFaults })
        .reflection;
    expect(subgroupSize).toBe(null);
    expect(requires.features).toEqual(
      expect.arrayContaining(["fragmentStoresAndAtomics", "fragmentShaderBarycentric"]),
    );
  });

  test("the reflection lists every binding and varying, and asks for nothing that is not used", () => {
    const plan = "image 0 2d float sampled slot=2,5; image 1 buffer uint storage; sampler 0";
    const body = `%u = input 3.y perspective.centroid; %v = input 3.w perspective; %id = input 7.x flat; %p = arguments
      %r: f32 = sample x=%u y=%v; %g: f32 = sample component=1 x=%u y=%v; output 0.x %r; output 0.y %g; output 2.w %id`;
    const { code, reflection: [found] } = emitValid(kernel("stage=fragment types=float,float,sint", body, plan));
    expect(disassemble(code).match(/OpImageSample/g)).toHaveLength(1);
    expect(found.stage).toMatchObject({
      inputs: [
        { location: 3, components: 10, type: "float", interpolation: "perspective" },
        { location: 7, components: 1, type: "float", interpolation: "flat" },
      ],
      outputs: [{ location: 0, components: 3, type: "float" }, { location: 2, components: 8, type: "sint" }],
      discards: false,
    });
    expect(found.bindings!.map((each) => Object.values(each).join(" "))).toEqual([
      "1 0 VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE images 0",
      "1 1 VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER images 1",
      "1 2 VK_DESCRIPTOR_TYPE_SAMPLER samplers 0",
    ]);
    expect(found).toMatchObject({ pushConstants: [{ offset: 16 }, { offset: 24 }], specializationConstants: [] });
    expect(found.requires).toMatchObject({
      features: ["sampleRateShading", "shaderInt64", "vulkanMemoryModel"],
      subgroupOperations: [],
      extensions: [],
    });
  });

  test("a compute kernel reads each thread's texel once where a lane carries several", () => {
    const body =
      `%t = threadIndex; %o = shuffle %t, 40; %r: i32 = fetch x=%t y=%o; %g: i32 = fetch component=1 x=%t y=%o
      barrier; %c = ult %r, %g; imageStore x=%t y=0 r=%g g=%r b=0 a=0 if %c`;
    const { code } = emitValid(kernel("waveSize=64 padding=64", body, "image 0 2d uint storage"), {
      ...defaultHost,
      subgroupSize: 16,
    });
    expect(disassemble(code).match(/OpImage(Read|Write)/g)).toEqual([
      ...Array(4).fill("OpImageRead"),
      ...Array(4).fill("OpImageWrite"),
    ]);
  });

  test("a sample at an offset that is not constant is refused", () => {
    const text = kernel(
      "stage=fragment",
      `${operands}; %r: f32 = sample x=%f offset.x=%n`,
      "image 0 1d float sampled; sampler 0",
    );
    expect(() => emit(text)).toThrow(/only at a constant offset/);
  });
});
