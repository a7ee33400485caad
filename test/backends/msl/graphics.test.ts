/** Stages and textures, which the stand-in compiles and cannot run. */
import { expect, test } from "vitest";
import { checkMsl } from "../../../executors/msl/checker.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { imageShapes } from "../../../ir/graphics/plan.ts";
import { describeWith } from "../../judges.ts";
import { emitMsl, useMslCpu } from "../../msl.ts";
import { everyBuiltIn, everyUseOf, kernel, operands } from "../stages.ts";

const textured = kernel(
  "stage=fragment types=float,uint",
  `%u = input 2.x linear.centroid; %id = input 5.w flat; %r: f32 = sample x=%u y=0.5 layer=%id bias=1.0 offset.x=-1 offset.y=2
  %a: f32 = sample component=3 x=%u y=0.5 layer=%id bias=1.0 offset.x=-1 offset.y=2; %faint = flt %a, 0.5; discard if %faint
  output 0.x %r; output 1.y %id; setBuiltIn depth %a`,
  "image 0 2dArray float sampled; image 1 cube float sampled; sampler 0",
);

test("a fragment stage reads as one would write it", () => {
  const { code, reflection: [{ bindings, stage }] } = emitMsl(textured);
  expect(code.slice(code.indexOf("struct"))).toBe(`struct k_kernel_in {
  float4 location2 [[user(location2), centroid_no_perspective]];
  float4 location5 [[user(location5), flat]];
};

struct k_kernel_out {
  float depth [[depth(any)]];
  float4 location0 [[color(0)]];
  uint4 location1 [[color(1)]];
};

fragment k_kernel_out k_kernel(
    k_kernel_in in [[stage_in]],
    texture2d_array<float> image0 [[texture(0)]],
    sampler sampler0 [[sampler(0)]]) {
  k_kernel_out out = {};
  float4 v0 = image0.sample(sampler0, float2(in.location2.x, 0.5f), nearest_layer(in.location5.w), bias(1.0f), int2(-1, 2));
  float v1 = v0.x;
  float v2 = v0.w;
  if (v2 < 0.5f) {
    discard_fragment();
  }
  out.location0.x = v1;
  out.location1.y = as_type<uint>(in.location5.w);
  out.depth = v2;
  return out;
}
`);
  expect(bindings).toEqual([{ of: "images", index: 0, textureType: "2DArray" }, { of: "samplers", index: 0 }]);
  expect(stage).toMatchObject({ kind: "fragment", discards: true });
});

test.each([
  ["stage=vertex", "setBuiltIn cullDistance.0 1.0", undefined, /no cull distances/],
  ["stage=fragment", "%p = parameter 0.x p10; output 0.x %p", undefined, /cannot interpolate by hand/],
  ["", "imageStore x=0 y=0 sample=1 r=1 g=1 b=1 a=1", "image 0 2dMultisample uint storage", /multisampled/],
  [
    "",
    "%x: f32 = gather sampler=16 x=0.0 y=0.0",
    `image 0 2d float sampled; ${Array.from({ length: 17 }, (_, i) => `sampler ${i}`).join("; ")}`,
    /16 samplers/,
  ],
])("what Metal lacks is refused at its instruction: %s %s", (fields, body, plan, message) => {
  expect(() => emitMsl(kernel(fields, body, plan)))
    .toThrow(
      expect.objectContaining({ problems: [{ message: expect.stringMatching(message), inst: expect.anything() }] }),
    );
});

test.each([
  ["color(1)", "color(0)", /two members are the same `color`/],
  ["color(1)", "color(8)", /no `color\(8\)`/],
  ["depth(any)", "depth", /no attribute that suits it/],
  ["centroid_no_perspective", "linear", /no attribute that suits it/],
  ["sampler(0)", "sampler(16)", /no `sampler\(16\)`/],
  ["fragment k_kernel_out", "[[early_fragment_tests]] fragment k_kernel_out", /cannot give a depth/],
  ["fragment k_kernel_out", "vertex k_kernel_out", /needs a position[^]*only a fragment function has `bias`/],
])("the checker refuses a stage with %s as %s", (from, to, message) => {
  expect(checkMsl(emitMsl(textured).code.replace(from, to)).faults.join("\n")).toMatch(message);
});

describeWith(["clang-22"], "the stand-in compiles", () => {
  const cpu = useMslCpu();
  function check(text: string, change = (code: string) => code) {
    const { code, reflection } = emitMsl(text);
    return cpu.device.check(change(code), reflection[0]);
  }

  test("every use of every image", async () => {
    const kernels = Object.keys(imageShapes).flatMap((shape) =>
      everyUseOf(shape, shape.includes("Multisample") ? /Store|Atomic/ : undefined)
    );
    await check(kernels.map((text, i) => text.replace(/@k\d+/, `@k${i}`)).join(""));
  });

  test("every built-in, every way to read a varying, every quad op, and a kernel that shares an image", async () => {
    const stages = ["vertex", "fragment"].map((kind) =>
      kernel(`stage=${kind}`, everyBuiltIn(kind, /cull/).body, undefined, kind)
    );
    const typed = kernel(
      "stage=vertex types=sint,uint",
      "%a = input 0.x flat; %b = input 1.w flat; output 31.x %a; output 0.y %b",
    );
    const quads = kernel(
      "stage=fragment dualSource earlyTests privateBytes=8",
      `${operands}; %s = input 0.y perspective.sample; %at = inputAt 0.z perspective %s, 0.25; %q = quadLane
      %m = quadSwap y %n; %r = quadBroadcast 2 %m; %d = derivative y coarse %at; %e = derivative x fine %d; %less = ult %q, %r
      branch %less, ^then, ^end; ^then:; %all = any %c; discard if %all; %h = isHelper; demote if %h; fence workgroup
      store private %q, %e; %old = atomic inc global 0, %n; output 1.w %e; setBuiltIn depth %e; jump ^end; ^end:`,
      undefined,
      "quads",
    );
    const shared = kernel(
      "waveSize=64 padding=64",
      "%t = threadIndex; %o = shuffle %t, 40; imageStore x=%t r=%o g=0 b=0 a=0; barrier; %r: i32 = fetch x=%o; store global 0, %r",
      "image 0 buffer uint storage",
      "shared",
    );
    await check([...stages, typed, quads, shared, kernel("stage=fragment", "discard", undefined, "bare")].join(""));
    expect(emitMsl(shared).code).toMatch(/image0\.fence\(\);[^]*threadgroup_barrier\(.*mem_texture\)/);
  });

  test.each([
    ["nearest_layer(in.location5.w)", "in.location5.w"],
    ["<float> image0", "<float, access::read> image0"],
    ["texture2d_array", "texturecube_array"],
  ])("no stage with %s as %s", async (from, to) => {
    await expect(check(textured, (code) => code.replace(from, to))).rejects.toThrow(/no matching member function/);
  });

  test("and does not launch, a stage", async () => {
    const { code, reflection } = emitMsl(textured), launch = decodeLaunch({ grid: [1], block: [4], args: [] });
    await expect(cpu.device.run(code, reflection[0], launch)).rejects.toThrow(/is a fragment stage/);
  });
});
