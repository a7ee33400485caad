/** Stages written by hand, for what compilers seldom emit. They are drawn on lavapipe, and the pixels worked out here. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import { afterAll, beforeAll, expect, test } from "vitest";
import { encodePng } from "../../../../executors/scene/png.ts";
import { type Drawer, openDrawer } from "../../../../mod.ts";
import { describeWith, lavapipe } from "../../../judges.ts";
import { majorOf } from "../dialect.ts";
import { fragmentEnvironment, imageDescriptor, rawCode, tableAddress } from "./stages.ts";

const side = 4;
const bitsOf = (x: number) => new Uint32Array(Float32Array.of(x).buffer)[0];
const move = (first: number, ...floats: number[]) =>
  floats.map((x, k) => `v_mov_b32 v${first + k}, ${bitsOf(x)}`).join("\n");
const moveWords = (first: number, ...words: number[]) =>
  words.map((x, k) => `v_mov_b32 v${first + k}, ${x}`).join("\n");

/** A triangle over the whole target. v6 and v7 run from 0 to 1 across it, and v8 is 0.25, 0.5 and 0.75 at its corners. */
const triangle = `
  v_and_b32 v6, 1, v0\nv_lshrrev_b32 v7, 1, v0\nv_cvt_f32_u32 v6, v6\nv_cvt_f32_u32 v7, v7
  v_add_f32 v6, v6, v6\nv_add_f32 v7, v7, v7\nv_fma_f32 v4, v6, 2.0, -1.0\nv_fma_f32 v5, v7, 2.0, -1.0
  v_cvt_f32_u32 v8, v0\nv_add_f32 v8, 1.0, v8\nv_mul_f32 v8, 0x3e800000, v8\n${move(9, 0, 1)}
  exp pos0 v4, v5, v9, v10 done`;
const plainVertex = `${triangle}\nexp param0 v6, v7, v8, v10`;

/** The pixel's x and y in v2 and v3, a T# in s[8:15], and an S# in s[16:19]. */
const prelude = `v_lshrrev_b32 v3, 16, v2\nv_and_b32 v2, 0xffff, v2
  s_load_dwordx8 s[8:15], s[0:1], 0\ns_load_dwordx4 s[16:19], s[0:1], 32`;

interface Case {
  arch?: string;
  vertex?: string;
  /** Whether to leave out the prelude. */
  bare?: boolean;
  vertexKeys?: object;
  /** Keys for both stages. */
  shared?: object;
  keys?: object;
  scene?: object;
  image?: { dimension?: string; format?: string; levels?: number; [key: string]: unknown };
  sampler?: object;
  samplerWord?: number;
  vertexGuest?: object;
}

/** The byte that a float shows as. */
const shown = (x: number) => Math.round(Math.min(Math.max(x, 0), 1) * 255);
const centre = (k: number) => (k + 0.5) / side;
/** The texels of a 4 by 4 image of bytes, in which each channel has its own number. */
const texelAt = (x: number, y: number) => [0, 1, 2, 3].map((channel) => 16 * (y & 3) + 4 * (x & 3) + 64 * channel);
const bytes = Array.from({ length: 16 }, (_, k) => texelAt(k, k >> 2)).flat();
const picture = { size: [4, 4], texels: bytes.map((byte) => byte / 255) };
const colour = "exp mrt0 v4, v5, v6, v7 done vm";
const ofBytes = { keys: { targets: ["uint"] }, scene: { targets: [{ format: "R8G8B8A8_UINT" }] } };

describeWith(["llvm-mc-22", "lavapipe"], "drawn by hand", () => {
  const scope = Scope.makeUnsafe(), vertices = new Map<string, Uint8Array>();
  let drawer: Drawer, folder: string;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "crosslane-"));
    const environment = { VK_DRIVER_FILES: lavapipe, LP_NATIVE_VECTOR_WIDTH: "256" };
    drawer = await Effect.runPromise(Scope.provide(openDrawer({ environment }), scope));
  });
  afterAll(async () => {
    await Effect.runPromise(Scope.close(scope, Exit.void));
    rmSync(folder, { recursive: true });
  });

  /** Draws, and compares each panel's pixels, to within one step for a float. */
  async function check(fragment: string, given: Case, ...panels: ((x: number, y: number) => number[])[]) {
    const { arch = "gfx1030", vertex = plainVertex, shared } = given,
      vertexArch = majorOf(arch) < 11 ? arch : "gfx1030";
    const write = (name: string, contents: object) =>
      writeFileSync(join(folder, name), contents instanceof Uint8Array ? contents : JSON.stringify(contents));
    const { dimension, show, ...image } = given.image ?? picture as NonNullable<Case["image"]>;
    const words = imageDescriptor(arch, 1, dimension, image.format, image.levels),
      sampler = [given.samplerWord ?? 0, 1, 2, 3];
    if (!vertices.has(vertexArch + vertex)) vertices.set(vertexArch + vertex, rawCode(vertex, vertexArch));
    write("v.bin", vertices.get(vertexArch + vertex)!);
    write("v.json", { arch: vertexArch, stage: "vertex", waveSize: 64, userData: [], ...shared, ...given.vertexKeys });
    write("v.guest.json", given.vertexGuest ?? {});
    write("f.bin", rawCode(given.bare ? fragment : `${prelude}\n${fragment}`, arch));
    write("f.json", fragmentEnvironment(arch, { psInputEna: 0x8002, ...shared, ...given.keys }));
    write("f.guest.json", {
      userData: [tableAddress, 0],
      memory: [{ address: tableAddress, words: [...words, ...sampler] }],
      descriptors: [words, sampler].map((words) => ({ words, holds: "image" })),
    });
    write("scene.json", {
      size: [side, side],
      shaders: { amd: { vertex: "v.bin", fragment: "f.bin" } },
      count: 3,
      resources: [{ name: "image", image, sampler: given.sampler ?? {}, show }],
      ...given.scene,
    });
    const drawn = await Effect.runPromise(
      Effect.flatMap(drawer.open(join(folder, "scene.json")), (scene) => scene.draw()),
    );
    const tolerance = given.keys?.["targets"] ? 0 : 1, actual = [...drawn.pixels.subarray(0, 4 * drawn.width * side)];
    const expected = Array.from({ length: drawn.width * side }, (_, k) => {
      return panels[Math.floor(k % drawn.width / side)](k % side, Math.floor(k / drawn.width));
    }).flat();
    expect(actual.map((byte, k) => Math.abs(byte - expected[k]) <= tolerance ? expected[k] : byte)).toEqual(expected);
  }

  const interpolate = (to: number, attribute: string) =>
    `v_interp_p1_f32 v${to}, v0, ${attribute}\nv_interp_p2_f32 v${to}, v1, ${attribute}`;

  test.each(["gfx700", "gfx1030"])("an attribute is smooth, flat or a default, also by channel: %s", (arch) => {
    const body = [
      interpolate(4, "attr2.y"),
      interpolate(5, "attr0.z"),
      interpolate(6, "attr1.w"),
      "v_interp_mov_f32 v7, p0, attr2.z",
    ];
    const shared = { psInputCntl: [0x400 | 3, 0x120, 5], locations: 8 };
    const vertex = `${triangle}\nexp param3 v6, v7, v8, v10\nexp param5 v6, v7, v8, v10`;
    return check(
      [...body, colour].join("\n"),
      { arch, vertex, shared },
      (_, y) => [centre(y), 0.25, 1, 0.25].map(shown),
    );
  });

  test("gfx11 loads parameters, and interpolates in registers", () => {
    const body = `lds_param_load v8, attr0.x\nlds_param_load v9, attr0.z\nlds_param_load v10, attr1.z
      v_interp_p10_f32 v4, v8, v0, v8\nv_interp_p2_f32 v4, v8, v1, v4
      v_interp_p10_f32 v5, v10, v0, v10\nv_interp_p2_f32 v5, v10, v1, v5
      v_mov_b32_dpp v6, v9 quad_perm:[0,0,0,0] fi:1
      v_interp_p10_f32 v7, v9, v0, v9\nv_interp_p2_f32 v7, v9, v1, v7 clamp
      exp mrt0 v4, v5, v6, v7 done`;
    const given = {
      arch: "gfx1100",
      shared: { psInputCntl: [0, 0x401], locations: 4 },
      vertex: `${plainVertex}\nexp param1 v6, v7, v8, v10`,
    };
    return check(body, given, (x, y) => [centre(x), 0.25, 0.25, 0.25 + centre(x) / 8 + centre(y) / 4].map(shown));
  });

  const halves = {
    vertex: `${triangle}\nv_cvt_pkrtz_f16_f32 v6, v6, v7\nexp param0 v6, off, off, off`,
    shared: { psInputCntl: [1 << 19 | 3 << 24], locations: 4 },
    keys: { colFormat: 4 },
  };

  test.each(["gfx803", "gfx900", "gfx1030"])("halves are interpolated apart: %s", (arch) => {
    const body = `v_interp_p1ll_f16 v4, v0, attr0.x\nv_interp_p2_f16 v4, v1, attr0.x, v4
      v_interp_mov_f32 v5, p0, attr0.x\nv_interp_p1lv_f16 v5, v0, attr0.x, v5 high
      v_interp_p2_${arch === "gfx900" ? "legacy_" : ""}f16 v5, v1, attr0.x, v5 high
      v_and_b32 v4, 0xffff, v4\nv_lshlrev_b32 v5, 16, v5\nexp mrt0 v4, v4, v5, v5 done compr vm`;
    return check(body, { ...halves, arch }, (x, y) => [centre(x), 0, 0, centre(y)].map(shown));
  });

  test("and on gfx11, to either half of a register", () => {
    const steps = ["", "rtz_"].map((rtz, k) => `
      v_interp_p10_${rtz}f16_f32 v9, v8.${"lh"[k]}, v0, v8.${"lh"[k]}\nv_interp_p2_${rtz}f16_f32 v4.${"hl"[k]}, v8.${
      "lh"[k]
    }, v1, v9`);
    const body = `lds_param_load v8, attr0.x\n${steps.join("")}\nexp mrt0 v4, v4, off, off done`;
    return check(
      body,
      { ...halves, arch: "gfx1100" },
      (x, y) => [centre(y), centre(x), centre(y), centre(x)].map(shown),
    );
  });

  test.each(["gfx803", "gfx1100"])("each export format goes to the next target that has a mask: %s", (arch) => {
    const isNew = arch === "gfx1100";
    const packed = (n: number, x: string, y: string) =>
      `exp mrt${n} ${isNew ? `${x}, ${y}, off, off` : `${x}, ${x}, ${y}, ${y} compr`}`;
    const body = [
      moveWords(4, 0x40000000, 0xffff8000, 0x4000c000, 0x7fff2000, 0x00070006, 0x00090008, 0xfffe0005, 0x0001fff0),
      move(12, 0.25, 0.5, 0.75, 1),
      ...[0, 1, 2, 3].map((n) => packed(n, `v${4 + 2 * n}`, `v${5 + 2 * n}`)),
      `exp mrt4 v12, ${isNew ? "v14, off, off done" : "off, off, v14 done vm"}`,
    ];
    const targets = ["UNORM", "UNORM", "UNORM", "UINT", "SINT", "UNORM"].map((kind) => ({
      format: `R8G8B8A8_${kind}`,
    }));
    const keys = { colFormat: 0x38765, cbShaderMask: 0xffff0f, targets: [] };
    const expected = [[0, 64, 128, 255], [0, 0, 0, 255], [0, 128, 64, 255], [6, 7, 8, 9], [133, 126, 112, 129], [
      64,
      0,
      0,
      191,
    ]];
    return check(body.join("\n"), { arch, keys, scene: { targets } }, ...expected.map((pixel) => () => pixel));
  });

  test.each(["gfx900", "gfx1100"])(
    "EXEC at the last export says which pixels are kept, with their depth: %s",
    (arch) => {
      const flags = arch === "gfx900" ? "done vm" : "done";
      const body = `${move(4, 1, 0.5, 0.25, 1)}\nv_cvt_f32_u32 v8, v3\nv_mul_f32 v8, 0x3e000000, v8
      v_cmp_gt_u32 vcc, 3, v2\ns_and_b64 exec, exec, vcc\ns_cbranch_scc0 none
      exp mrtz v8, off, off, off\nexp mrt0 v4, v5, v6, v7 ${flags}\ns_endpgm
      none:\nexp ${arch === "gfx900" ? "null" : "mrt0"} off, off, off, off ${flags}`;
      const depth = (x: number, y: number) => [...new Array(3).fill(x < 3 ? shown(y / 8) : 255), 255];
      return check(
        body,
        { arch, scene: { depth: { show: true } } },
        (x) => x < 3 ? [255, 128, 64, 255] : [0, 0, 0, 255],
        depth,
      );
    },
  );

  test("a vertex stage calls a fetch shader, and counts instances by their step rate", () => {
    const fetch = rawCode(
      "s_load_dwordx4 s[8:11], s[2:3], 0\nbuffer_load_format_xyzw v[12:15], v1, s[8:11], 0 idxen",
      "gfx700",
      "s_setpc_b64 s[0:1]",
    );
    const vertexGuest = {
      userData: [0x2000, 0, 0x3000, 0],
      memory: [
        { address: 0x2000, words: [...new Uint32Array(fetch.buffer)] },
        { address: 0x3000, words: [0x4000, 4 << 16, 3, 10 << 15 | 0o7456] },
        { address: 0x4000, words: [0, 0x40302010, 0] },
      ],
    };
    const given = {
      arch: "gfx700",
      vertex: `s_swappc_b64 s[0:1], s[0:1]\n${triangle}\nexp param0 v12, v13, v14, v15`,
      vertexKeys: { userData: undefined, rsrc2: 4 << 1, stepRates: [3] },
      vertexGuest,
      scene: { instances: 6 },
    };
    const body = [..."xyzw"].map((channel, k) => interpolate(4 + k, `attr0.${channel}`));
    return check([...body, colour].join("\n"), given, () => [0x30, 0x20, 0x10, 0x40]);
  });

  const texelCentre = "v_cvt_f32_u32 v8, v2\nv_cvt_f32_u32 v9, v3\nv_add_f32 v8, 0.5, v8\nv_add_f32 v9, 0.5, v9";
  const at = (x: number, y: number) =>
    `${texelCentre}\nv_mul_f32 v${x}, 0x3e800000, v8\nv_mul_f32 v${y}, 0x3e800000, v9`;
  const image = "s[8:15]", both = "s[8:15], s[16:19]", flat = "dim:SQ_RSRC_IMG_2D";

  test.each([["unorm", 0], ["", 1 << 15]])(
    "coordinates count texels by the instruction or by the sampler: %s",
    (flag, samplerWord) =>
      check(`${texelCentre}\nimage_sample_lz v[4:7], v[8:9], ${both} dmask:15 ${flat} ${flag}\n${colour}`, {
        samplerWord,
      }, texelAt),
  );

  test("an offset may differ by lane", () => {
    const body = `${
      at(11, 12)
    }\nv_or_b32 v10, 0x3f00, v3\nimage_sample_lz_o v[4:7], v[10:12], ${both} dmask:15 ${flat}\n${colour}`;
    return check(body, {}, (x, y) => texelAt(x + y, y - 1));
  });

  test("a sample in divergent code needs no barycentrics for the weights that other lanes still hold", () => {
    const body = `${move(4, 0, 0, 0, 1)}\ns_mov_b64 s[4:5], exec\ns_wqm_b64 exec, exec\nv_cmpx_ne_u32 1, v2\n${at(0, 1)}
      image_sample v[4:7], v[0:1], ${both} dmask:15 ${flat}\ns_mov_b64 exec, s[4:5]\n${colour}`;
    return check(body, {}, (x, y) => x === 1 ? [0, 0, 0, 255] : texelAt(x, y));
  });

  test("gfx11 takes a second step, also with no perspective, by DPP", () => {
    const body = `lds_param_load v8, attr0.x\nlds_param_load v9, attr0.y
      v_interp_p10_f32 v4, v8, v0, v8\nv_fmac_f32_dpp v4, v8, v1 quad_perm:[2,2,2,2] fi:1
      v_interp_p10_f32 v5, v9, v2, v9\nv_fmac_f32_dpp v5, v9, v3 quad_perm:[2,2,2,2] fi:1
      exp mrt0 v4, v5, v5, v5 done`;
    const given = { arch: "gfx1100", bare: true, shared: { psInputEna: 0x22, psInputCntl: [0], locations: 3 } };
    return check(body, given, (x, y) => [x, y, y, y].map((k) => shown(centre(k))));
  });

  test("nor does a first step that lingers where a branch is not taken", () => {
    const body = `lds_param_load v8, attr0.x\nv_interp_p10_f32 v5, v8, v0, v8\nv_interp_p2_f32 v4, v8, v1, v5
      s_mov_b64 s[4:5], exec\nv_cmpx_ne_u32 0, v2\ns_cbranch_execz on\nv_mov_b32 v5, 1.0\non:\ns_mov_b64 exec, s[4:5]
      v_cmp_gt_u32 vcc, 1, v2\nv_cndmask_b32 v5, v5, v4, vcc\nexp mrt0 v4, v5, v5, v5 done`;
    return check(
      body,
      { arch: "gfx1100" },
      (x) => [centre(x), ...new Array(3).fill(x === 0 ? centre(0) : 1)].map(shown),
    );
  });

  test("channels come as halves", () => {
    const body =
      `image_load v[4:5], v[2:3], ${image} dmask:13 ${flat} d16\nv_and_b32 v5, 0xffff, v5\nexp mrt0 v4, v4, v5, v5 done compr vm`;
    return check(body, { keys: { colFormat: 4 } }, (x, y) => [...texelAt(x, y).toSpliced(1, 1), 0]);
  });

  test("a gather reads the level that it is given", async () => {
    // The second level is the first, halved; each of its texels is the mean of four that are equal.
    const texels = Array.from({ length: 64 }, (_, k) => texelAt(k >> 1, k >> 4)).flat().map((byte) => byte / 255);
    writeFileSync(
      join(folder, "image.png"),
      encodePng({ width: 8, height: 8, pixels: Uint8Array.from(texels, shown) }),
    );
    const body = `${at(10, 11)}\nv_add_f32 v10, 0x3d800000, v10\nv_add_f32 v11, 0x3d800000, v11\n${move(12, 0.9)}
      image_gather4_l v[4:7], v[10:12], ${both} dmask:2 ${flat}\n${colour}`;
    const given = { image: { png: "image.png", levels: 2 }, sampler: { filter: "linear", mipmaps: "linear" } };
    await check(body, given, (x, y) => [[0, 1], [1, 1], [1, 0], [0, 0]].map(([u, v]) => texelAt(x + u, y + v)[1]));
  });

  test.each([["gfx803", 0], ["gfx900", -1]])(
    "integers are gathered half a texel further before gfx9: %s",
    (arch, first) => {
      const body = `${at(10, 11)}\nv_subrev_f32 v10, 0x3d800000, v10\nv_subrev_f32 v11, 0x3d800000, v11
      image_gather4_lz v[4:7], v[10:11], ${both} dmask:1\n${colour}`;
      const given = { ...ofBytes, arch, image: { size: [4, 4], format: "R8G8B8A8_UINT", texels: bytes } };
      return check(
        body,
        given,
        (x, y) => [[0, 1], [1, 1], [1, 0], [0, 0]].map(([u, v]) => texelAt(x + first + u, y + first + v)[0]),
      );
    },
  );

  test.each([
    ["gfx700", "rsub", "R32_UINT", [9], 5, [4]],
    ["gfx900", "inc", "R32_UINT", [5], 5, [0]],
    ["gfx1100", "dec", "R32_UINT", [3], 5, [3]],
    ["gfx700", "fcmpswap", "R32_UINT", [7, -0x80000000], 0, [7]],
  ])("%s has image_atomic_%s", (arch, name, format, operands, old, [result]) => {
    const isNew = arch === "gfx1100",
      data = operands.length === 1 ? "v4, v[2:3], s[8:15] dmask:1" : "v[4:5], v[2:3], s[8:15] dmask:3";
    const body = `${moveWords(4, ...operands)}\nimage_atomic_${name} ${data} ${isNew ? flat : ""} unorm glc
      exp mrt0 v4, v4, v4, v4 done ${isNew ? "" : "vm"}`;
    const given = { ...ofBytes, arch, image: { size: [4, 4], format, texels: new Array(16).fill(old), show: true } };
    return check(body, given, () => [old, old, old, old], () => [result, 0, 0, 255]);
  });

  test.each(["", "_mip"])("the packed forms move a texel's own bits: %j", (mip) => {
    const address = mip ? "v[8:10]" : "v[8:9]";
    const body = `v_mov_b32 v8, v2\nv_mov_b32 v9, v3\nv_mov_b32 v10, 0
      image_load${mip}_pck v4, ${address}, ${image} dmask:1 ${flat}\nimage_load${mip}_pck_sgn v5, ${address}, ${image} dmask:1 ${flat}
      v_alignbit_b32 v11, v4, v4, 8\nimage_store${mip}_pck v11, ${address}, ${image} dmask:1 ${flat}
      v_bfe_u32 v6, v5, 16, 8\nv_bfe_u32 v5, v5, 8, 8\nv_lshrrev_b32 v7, 24, v4\nv_and_b32 v4, 0xff, v4\n${colour}`;
    const given = { ...ofBytes, image: { size: [4, 4], format: "R8G8B8A8_UINT", texels: bytes, show: true } };
    return check(body, given, texelAt, (x, y) => [...texelAt(x, y).slice(1), texelAt(x, y)[0]]);
  });
});
