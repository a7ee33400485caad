import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LaunchError } from "../../../executors/launch.ts";
import { decodeGuest } from "../../../executors/scene/guest.ts";
import { decodeScene } from "../../../executors/scene/scene.ts";
import { Random } from "../../random.ts";
import { root } from "../../saxpy.ts";

const shaders = { own: { vertex: "a", fragment: "b" } };
const picture = { width: 2, height: 2, pixels: Uint8Array.of(0, 1, 2, 3, 10, 1, 2, 3, 20, 1, 2, 3, 50, 1, 2, 3) };
const sceneOf = (keys: object) => decodeScene({ shaders, count: 3, ...keys }, () => picture);
const image = (keys: object) => ({ resources: [{ name: "t", image: keys }] });
const mesh = (format: string, rows: number[][], more = {}) => ({
  vertices: [{ name: "m", attributes: [{ location: 0, format }], rows, ...more }],
});

test("vertices are interleaved, each attribute padded to four bytes", () => {
  const attributes = ["R8G8B8_SNORM", "R16_SFLOAT", "A2B10G10R10_UINT_PACK32"].map((format, location) => ({
    location,
    format,
  }));
  const { vertices: [{ buffer, stride }], count } = decodeScene({
    shaders,
    vertices: [{ name: "m", attributes, rows: [[-1, 0, 1, -2, 1, 2, 3, 2]] }],
  }, () => picture);
  expect([count, stride, ...new Uint32Array(buffer.buffer)]).toEqual([1, 12, 0x7f0081, 0xc000, 0x80300801]);
});

test("a PNG gives an image its size, and its levels by averaging", () => {
  const { size, levels } = sceneOf(image({ png: "p", levels: 2 })).resources[0].image!;
  expect([size, levels]).toEqual([[2, 2, 1], [picture.pixels, Uint8Array.of(20, 1, 2, 3)]]);
  expect(sceneOf(image({ png: "p", shape: "2dArray", layers: 2 })).resources[0].image!.size).toEqual([2, 1, 1]);
});

test.each<[object, string]>([
  [{ colour: 1 }, "colour: unknown key"],
  [{ shaders: {} }, "shaders: a scene needs at least one set of shaders"],
  [{ shaders: { x: { vertex: "a" } } }, 'shaders["x"]: a scene with no `grid` needs `vertex` and `fragment` alone'],
  [{ shaders: { x: { compute: "a" } }, grid: [1] }, "count: a scene with a `grid` does not take this key"],
  [{ size: [0, 4] }, "size[0]: expected a value between 1 and 4096"],
  [{ size: [4096, 4096], samples: 8 }, "size: the scene passes the limit of 268435456 bytes"],
  [{ targets: [] }, "$: the scene shows nothing"],
  [{ targets: [{ format: "RGBA8" }] }, 'targets[0].format: unknown format "RGBA8"'],
  [{ targets: [{ format: "R8_UINT", blend: "add" }] }, "targets[0].blend: integers cannot be blended"],
  [{ targets: [{ clear: [0, 0, 255, 1] }] }, "targets[0].clear[2]: 255 does not fit in R8G8B8A8_UNORM"],
  [{ depth: { show: true }, samples: 4 }, "depth.show: the depth of several samples cannot be shown"],
  [{ constants: [{ u8: [256] }] }, "constants[0].u8[0]: 256 is out of range for u8"],
  [{ constants: [{ u8: [1], f32: [1] }] }, "constants[0]: expected one key"],
  [mesh("R32G32_SFLOAT", [[1, 2], [3]]), "vertices[0].rows[1]: has 1 numbers, but the attributes take 2"],
  [mesh("R8_SINT", [[1], [128]]), "vertices[0].rows[1][0]: 128 does not fit in R8_SINT"],
  [mesh("R8_SINT", [[1], [2]]), "vertices[0].rows: the draw reads vertex 2, but the last row is 1"],
  [{ ...mesh("R8_SINT", [[1], [2]]), indices: [0, 1, 0], baseVertex: 1 }, "the draw reads vertex 2"],
  [{ ...mesh("R8_SINT", [[1]], { perInstance: true }), baseInstance: 1 }, "the draw reads instance 1"],
  [{ indices: [0] }, "count: there are only 1 indices"],
  [{ resources: [{ name: "r" }] }, "resources[0]: a resource is a `buffer`, or else"],
  [
    { resources: [{ name: "constants", sampler: {} }] },
    'resources[0].name: `constants` has the name "constants" already',
  ],
  [{ resources: ["a", "b"].map((name) => ({ name, slot: [0, 1], sampler: {} })) }, "has the slot [0,1] already"],
  [image({ shape: "3d", size: [4, 4] }), "resources[0].image.size: a 3d image needs a size of 3 numbers"],
  [image({ shape: "cube", size: [4, 2] }), "the faces of a cube must be square"],
  [image({ size: [4, 2], layers: 2 }), "a 2d image has no layers"],
  [image({ size: [4, 2], levels: 4 }), "image.levels: an image of this shape and size has at most 3"],
  [image({ size: [4, 2], png: "p" }), "the picture is 2x2, but the image needs 4x2"],
  [image({ size: [1, 1], texels: [1] }), "has 1 numbers, but the image has 1 texels of 4"],
  [image({ png: "p", pattern: "noise" }), "takes only one of"],
  [image({ shape: "3d", size: [4096, 4096, 4096], pattern: "noise" }), "passes the limit"],
])("%j is refused", (keys, message) => {
  expect(() => sceneOf(keys)).toThrow(message);
});

test("a guest's words, memory and descriptors lead to the scene", () => {
  const scene = sceneOf({ constants: [{ u32: [5, 6] }], resources: [{ name: "b", buffer: [{ u32: [7, 8] }] }] });
  const guest = decodeGuest({
    userData: [-1, "0x10", { constants: 4 }],
    banks: [{ bank: 2, holds: "constants" }],
    memory: [{ address: "0x100000000", holds: "b" }, { address: 64, words: [9] }],
    descriptors: [{ words: [1, "0xffffffff"], holds: "b" }],
  }, scene);
  expect([...guest.userData as Uint32Array]).toEqual([2 ** 32 - 1, 16, 6]);
  expect([guest.bank!(2, 0), guest.load!(2 ** 32 + 4), guest.load!(64), guest.load!(68)]).toEqual([5, 8, 9, undefined]);
  expect(guest.bufferAt(2 ** 32 + 4)).toEqual({ resource: scene.resources[0], offset: 4 });
  expect(guest.describedBy([1, 2 ** 32 - 1])).toBe(scene.resources[0]);
  expect(() => decodeGuest({ memory: [{ address: 0, holds: "c" }] }, scene)).toThrow(
    'memory[0].holds: the scene has nothing named "c"; it has "constants", "b"',
  );
  expect(() => decodeGuest({ userData: [{ constants: 8 }] }, scene)).toThrow("constants have only 8 bytes");
});

test("a scene with any one value changed is read, or refused with its place", () => {
  const random = new Random(7), folder = `${root}test/scenes/`;
  const texts = readdirSync(folder).filter((name) => name.endsWith(".json")).map((name) =>
    readFileSync(folder + name, "utf8")
  );
  let refused = 0;
  for (let round = 0; round < 300; round++) {
    const text = random.pick(texts),
      other = random.pick([undefined, null, 0, 1, -1, 0.5, 1e40, "", "cube", [], {}, true]);
    let count = 0;
    JSON.parse(text, () => count++);
    let left = random.below(count);
    try {
      decodeScene(JSON.parse(text, (_, value) => left-- === 0 ? other : value), () => picture);
    } catch (error) {
      expect(error).toBeInstanceOf(LaunchError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(150);
});
