/** The runner against pixels that can be worked out by hand: two drawings that agree could both be wrong. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LaunchError } from "../../../executors/launch.ts";
import { findFormat } from "../../../executors/scene/formats.ts";
import { decodeGuest } from "../../../executors/scene/guest.ts";
import type { Picture } from "../../../executors/scene/picture.ts";
import { decodeScene } from "../../../executors/scene/scene.ts";
import { declarationsOf } from "../../../executors/vulkan/declarations.ts";
import type { Shader } from "../../../executors/vulkan/mod.ts";
import { compile } from "../../../mod.ts";
import { kernel } from "../../backends/stages.ts";
import { describeWith } from "../../judges.ts";
import { Random } from "../../random.ts";
import { root } from "../../saxpy.ts";
import { useLavapipe } from "../../vulkan.ts";

const plain = (name: string): Shader => ({ name, code: readFileSync(`${root}test/scenes/spirv/${name}.spv`) });
const pixel = (
  { pixels, width }: Picture,
  x: number,
  y: number,
) => [...pixels.subarray(4 * (y * width + x)).subarray(0, 4)];
const each = (line: (axis: string, n: number) => string) => [..."xyzw"].map(line).join("; ");
const sceneOf = (keys: object) =>
  decodeScene({ shaders: { s: "grid" in keys ? { compute: "c" } : { vertex: "v", fragment: "f" } }, ...keys }, null!);

/** One triangle over all of a 4x2 picture. Its second attribute runs from 0 to 1 across it. */
const attributes = ["R32G32B32A32_SFLOAT", "R32G32_SFLOAT"].map((format, location) => ({ location, format }));
const rows = [[-1, -1, 0.2, 1, 0, 0], [3, -1, 0.2, 1, 2, 0], [-1, 3, 0.2, 1, 0, 2]];
const screen = { size: [4, 2], vertices: [{ name: "mesh", attributes, rows }] };
const placing = each((axis) => `%${axis} = input 0.${axis} flat; setBuiltIn position.${axis} %${axis}`);
const pixelPlace =
  "%fx: f32 = builtIn fragCoord.x; %fy: f32 = builtIn fragCoord.y; %x: i32 = ftos %fx; %y: i32 = ftos %fy";

describeWith(["lavapipe"], "a drawing", () => {
  const lavapipe = useLavapipe(8);
  function translated(fields: string, body: string, plan?: string): Shader {
    const [result] = compile(new TextEncoder().encode(kernel(fields, body, plan)), { host: lavapipe.device.host });
    if (!result.ok) throw result.error;
    return { name: "ours", code: result.code, reflection: result.reflection } as Shader;
  }
  const fragment = (body: string, plan?: string) => translated("stage=fragment", body, plan);
  const draw = (keys: object, ...shaders: Shader[]) => lavapipe.device.draw(sceneOf(keys), shaders);
  const vertex = plain("plane.vert"),
    showUv = "%u = input 0.x perspective; %v = input 0.y perspective; output 0.x %u; output 0.y %v";

  test("shows its targets and its depth side by side, and leaves what is not written as it was cleared", async () => {
    const targets = [{ clear: [1, 1, 0.2, 0.4] }, { format: "R16G16_SINT", clear: [-3, 5, 0, 0] }];
    const picture = await draw({ ...screen, targets, depth: { show: true } }, vertex, fragment(showUv));
    expect([picture.width, picture.height]).toEqual([12, 2]);
    expect([pixel(picture, 0, 0), pixel(picture, 3, 1)]).toEqual([[32, 64, 51, 102], [223, 191, 51, 102]]);
    expect([pixel(picture, 4, 0), pixel(picture, 8, 1)]).toEqual([[125, 133, 0, 255], [51, 51, 51, 255]]);
  });

  test("culls, tests depth, blends and resolves samples as the scene says", async () => {
    const shader = fragment("output 0.x 0.4; output 0.w 0.5");
    const red = async (keys: object, x = 0) => pixel(await draw({ ...screen, ...keys }, vertex, shader), x, 0)[0];
    expect([await red({ cull: "front" }), await red({ cull: "back" })]).toEqual([102, 0]);
    expect([await red({ depth: { clear: 0.1 } }), await red({ depth: { clear: 0.1, compare: "greater" } })]).toEqual([
      0,
      102,
    ]);
    expect([await red({ targets: [{ blend: "alpha" }] }), await red({ targets: [{ blend: "add" }], instances: 2 })])
      .toEqual([51, 204]);
    const halfPixel = [[-0.75, -1, 0, 1, 0, 0], [-0.75, 9, 0, 1, 0, 0], [9, -1, 0, 1, 0, 0]];
    expect(await red({ samples: 4, vertices: [{ name: "mesh", attributes, rows: halfPixel }] })).toBe(51);
  });

  test("the device reads each format as a picture shows it", async () => {
    const reads = each((axis, n) =>
      `%t${n}: f32 = fetch image=0 component=${n} x=%x y=%y level=0; output 0.${axis} %t${n}`
    );
    const shader = fragment(`${pixelPlace}; ${reads}`, "image 0 2d float sampled slot=0,0");
    const names =
      "R4G4B4A4_UNORM_PACK16 R5G6B5_UNORM_PACK16 A1R5G5B5_UNORM_PACK16 R8_SNORM R8G8_UNORM B8G8R8A8_UNORM " +
      "A8B8G8R8_SNORM_PACK32 A2R10G10B10_UNORM_PACK32 R16_UNORM R16G16_SNORM R16G16B16A16_SFLOAT R32G32_SFLOAT";
    for (const format of names.split(" ")) {
      const resources = [{ name: "t", slot: [0, 0], image: { format, size: [4, 2], pattern: "noise" }, show: true }];
      const picture = await draw({ ...screen, resources }, vertex, shader);
      const [drawn, shown] = [0, 4].map((left) => [0, 1, 2, 3].flatMap((x) => pixel(picture, left + x, 1)));
      expect(drawn, format).toEqual(shown);
    }
    expect(["R8_SFLOAT", "R8G8B8A8_UNORM_PACK32", "A8B8G8R8_UNORM", "D16_UNORM_S8_UINT"].map(findFormat)).toEqual(
      Array(4),
    );
  });

  test("each layer and level has its own texels, and the sampler is the scene's", async () => {
    const sample = (n: number, rest: string) =>
      `%t${n}: f32 = sampleAt image=0 sampler=0 component=0 y=0.5 ${rest}; output 0.${"xyzw"[n]} %t${n}`;
    const reads = [
      "x=0.5 layer=1.0 level=0.0",
      "x=0.25 layer=0.0 level=1.0",
      "x=1.25 layer=1.0 level=0.0",
      "x=0.25 layer=0.0 level=0.5",
    ];
    const shader = fragment(
      reads.map((rest, n) => sample(n, rest)).join("; "),
      "image 0 2dArray float sampled slot=0,0; sampler 0 slot=0,0",
    );
    const image = {
      shape: "2dArray",
      format: "R32_SFLOAT",
      size: [2, 1],
      layers: 2,
      levels: 2,
      texels: [0, 0.8, 0.2, 1],
    };
    const sampler = { filter: "linear", mipmaps: "linear", wrap: "mirror" };
    const picture = await draw({ ...screen, resources: [{ name: "t", slot: [0, 0], image, sampler }] }, vertex, shader);
    expect(pixel(picture, 0, 0)).toEqual([153, 102, 255, 51]);
  });

  test("a plan with no slots finds its image, buffer and values through the guest", async () => {
    const plan = "value 0 userData imm=0; value 1 load of=0 imm=4; value 2 userData imm=1; value 3 userData imm=2; " +
      "image 0 2d float sampled words=1; buffer 0 address=2";
    const body =
      "%t: f32 = fetch image=0 component=0 x=0 y=0 level=0; %at = bufferAddress 0; %b: f32 = load constant %at; " +
      "%w: i32 = planned 3; %c: f32 = bitcast %w; output 0.x %t; output 0.y %b; output 0.z %c";
    const resources = [
      { name: "t", image: { format: "R8_UNORM", size: [1, 1], texels: [0.2] } },
      { name: "b", buffer: [{ f32: [0, 0.4] }] },
    ];
    const scene = sceneOf({ ...screen, constants: [{ f32: [0.6] }], resources }), shader = fragment(body, plan);
    const guest = {
      userData: [256, 516, { constants: 0 }],
      memory: [{ address: 256, words: [0, 77] }, { address: 512, holds: "b" }],
      descriptors: [{ words: [77], holds: "t" }],
    };
    const drawIn = (changes: object) =>
      lavapipe.device.draw(scene, [translated("stage=vertex", placing), {
        ...shader,
        guest: decodeGuest({ ...guest, ...changes }, scene),
      }]);
    expect(pixel(await drawIn({}), 1, 1)).toEqual([51, 102, 153, 255]);
    await expect(drawIn({ descriptors: [] })).rejects.toThrow('its guest\'s `descriptors` do not have ["0x4d"]');
    await expect(drawIn({ userData: [0] })).rejects.toThrow("its guest lacks the user data or memory that leads to it");
    await expect(drawIn({ userData: [256, 520] })).rejects.toThrow("a buffer at 0x208, where its guest has no memory");
  });

  test("a kernel writes an image, from the scene's constants", async () => {
    const body = "%a = arguments; %k: i32 = load constant %a + 4; %t = threadId x; %g = groupId x; %r = add %k, %t; " +
      "imageStore image=0 x=%t y=%g r=%r g=%g b=0 a=255";
    const text = kernel(
      "argumentBytes=8",
      `argument packed offset=0 bytes=8; resources {; image 0 2d uint storage slot=0,0; }; ${body}`,
    );
    const [{ code, reflection }] = compile(new TextEncoder().encode(text), {
      host: lavapipe.device.host,
    }) as never as Shader[];
    const resources = [{ name: "t", slot: [0, 0], image: { format: "R8G8B8A8_UINT", size: [3, 2] }, show: true }];
    const scene = { grid: [2], constants: [{ u32: [0, 40] }], resources }, shader = { name: "ours", code, reflection };
    expect(pixel(await draw({ ...scene, block: [3] }, shader), 2, 1)).toEqual([42, 1, 0, 255]);
    await expect(draw(scene, shader)).rejects.toThrow("block: ours does not fix the size of its workgroups");
  });

  const texture = (image: object, more: object = { sampler: {} }) => ({
    constants: [{ zeros: 8 }],
    resources: [{ name: "t", slot: [0, 0], image: { size: [2, 2], ...image }, ...more }],
  });
  test.each<[string, object, string]>([
    ["colour.frag plane.vert", {}, "colour.frag is a fragment shader, not a vertex shader"],
    [
      "plane.vert colour.frag",
      {},
      "the stages do not fit: colour.frag reads .zw of location 0, which plane.vert does not write",
    ],
    ["plane.vert interpolation.frag", {}, "reads .xy of location 1, which plane.vert does not write"],
    ["vertex_formats.vert colour.frag", {}, "vertices: vertex_formats.vert reads location 2, which no attribute has"],
    ["plane.vert quads.frag", {
      vertices: [{ name: "m", attributes: [{ location: 0, format: "R8_UINT" }], rows: [[1]] }],
    }, "vertices[0].attributes[0].format: plane.vert reads floats at location 0, which R8_UINT does not hold"],
    [
      "plane.vert targets.frag",
      { targets: [{}, {}, {}] },
      "targets[2].format: targets.frag writes unsigned integers to target 2",
    ],
    ["plane.vert mipmaps.frag", {}, "takes a combined image sampler at slot [0, 0], and no resource has that slot"],
    [
      "plane.vert mipmaps.frag",
      texture({}, {}),
      'resources[0]: mipmaps.frag takes a sampler, and "t" has no `sampler`',
    ],
    ["plane.vert mipmaps.frag", texture({ shape: "cube" }), 'takes a 2d image, and "t" is cube'],
    ["plane.vert mipmaps.frag", texture({ format: "R8_SINT" }), 'takes an image of floats, and "t" is R8_SINT'],
    [
      "plane.vert mipmaps.frag",
      { ...texture({}), constants: [] },
      "has a constant at byte 4, and the scene gives 0 bytes",
    ],
    ["plane.vert shadow.frag", texture({}), 'takes a sampler that compares, and "t" has no `compare`'],
    ["uniforms.vert quads.frag", texture({}), 'takes a buffer, and "t" is not one'],
    [
      "plane.vert quads.frag",
      { samples: 2, targets: [{ format: "R8_USCALED" }] },
      "targets[0]: the device has no 4x2x1 2d image of R8_USCALED",
    ],
  ])("%s with %j is refused", async (names, keys, message) => {
    await expect(draw({ ...screen, ...keys }, ...names.split(" ").map(plain))).rejects.toThrow(message);
  });

  test("translated stages that do not fit are refused", async () => {
    const ours = translated("stage=vertex", placing), reading = fragment("%u = input 3.y flat; output 0.x %u");
    await expect(draw(screen, ours, reading)).rejects.toThrow("ours reads .y of location 3, which ours does not write");
    await expect(draw(screen, translated("stage=vertex", "output 3.y 1.0"), reading)).rejects.toThrow(
      "writes no position",
    );
    await expect(draw(screen, plain("interpolation.vert"), reading)).rejects.toThrow(
      "reads floats at location 3, where interpolation.vert writes signed integers",
    );
    await expect(draw(screen, plain("uniforms.vert"), fragment(showUv))).rejects.toThrow(
      "uniforms.vert has push constants",
    );
  });
});

test("damaged SPIR-V is read, or refused", () => {
  const random = new Random(3),
    modules = ["uniforms.vert", "fetch.frag", "vertex_formats.frag", "blur.comp"].map(plain);
  let refused = 0;
  for (let round = 0; round < 2000; round++) {
    const words = new Uint32Array(new Uint8Array(random.pick(modules).code).buffer);
    words[random.below(200)] = random.chance(0.8) ? random.below(64) : random.word();
    try {
      declarationsOf({ name: "damaged", code: new Uint8Array(words.buffer) });
    } catch (error) {
      expect(error).toBeInstanceOf(LaunchError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(100);
});
