/** Stages and images: every form that the verifier accepts gives SPIR-V that `spirv-val` accepts. */
import { expect, test } from "vitest";
import { imageShapes } from "../../../ir/graphics/plan.ts";
import { interpolations } from "../../../ir/graphics/stage.ts";
import { defaultHost, hostFaults } from "../../../pipeline/host.ts";
import { describeWith } from "../../judges.ts";
import { disassemble, emit, emitValid } from "../../vulkan.ts";
import { everyBuiltIn, everyUseOf, kernel, operands } from "../stages.ts";

describeWith(["spirv-val", "spirv-dis"], "graphics in SPIR-V", () => {
  test.each(Object.keys(imageShapes))("every use of a %s image", (shape) => {
    const kernels = everyUseOf(shape);
    expect(kernels.length).toBeGreaterThanOrEqual(4);
    emitValid(kernels.join(""));
  });

  test.each(["vertex", "fragment"])("each built-in of a %s stage, in one module with a compute kernel", (kind) => {
    const { body, inputs, outputs } = everyBuiltIn(kind);
    const { reflection } = emitValid(
      kernel(`stage=${kind}`, body) + kernel("", "%l = laneId", undefined, "c"),
    );
    expect(reflection[0].stage).toMatchObject({
      builtInInputs: inputs,
      builtInOutputs: outputs,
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
