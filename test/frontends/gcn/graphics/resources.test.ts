/** How descriptors are traced, what a plan assumes, how a stage starts, and what is refused. */
import { describe, expect, test } from "vitest";
import { gcn } from "../../../../frontends/gcn/mod.ts";
import { evaluatePlan } from "../../../../ir/graphics/guest.ts";
import { imageAccessOf } from "../../../../ir/graphics/images.ts";
import { stageInterface } from "../../../../ir/graphics/interface.ts";
import { Op } from "../../../../ir/ops.ts";
import { compile, withGuest } from "../../../../mod.ts";
import { dce } from "../../../../passes/dce.ts";
import { fold } from "../../../../passes/fold/mod.ts";
import { defaultHost } from "../../../../pipeline/host.ts";
import { Refusal } from "../../../../pipeline/refusal.ts";
import { describeWith } from "../../../judges.ts";
import { fragmentEnvironment, guestWith, imageDescriptor, liftRaw, rawCode, tableAddress } from "./stages.ts";

const arch = "gfx1030", environment = fragmentEnvironment(arch), flat = "dim:SQ_RSRC_IMG_2D";
const sampler = [0, 1, 2, 3], [first, second] = [1, 2].map((id) => imageDescriptor(arch, id));
/** Two T#s, an S#, a pointer to the second T#, and a V# that starts there. */
const table = [...first, ...second, ...sampler, tableAddress + 32, 0, 0, 0, tableAddress + 32, 0, 32, 3 << 28];
const guest = guestWith(table);
const load = (offset: number) => `s_load_dwordx8 s[8:15], s[0:1], ${offset}`;
const colour = "exp mrt0 v4, v5, v6, v7 done vm", fetch = `image_load v[4:7], v[0:1], s[8:15] dmask:15 ${flat}`;
const sample = `s_load_dwordx4 s[16:19], s[0:1], 64\nimage_sample v[4:7], v[0:1], s[8:15], s[16:19] dmask:15 ${flat}`;

function problemsOf(run: () => unknown): string[] {
  try {
    run();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.problems.map(({ message, place }) => `${place?.where ?? ""} ${message}`);
  }
  return [];
}

describeWith(["llvm-mc-22"], "AMD stages", () => {
  const planOf = (body: string, keys = {}) =>
    liftRaw(rawCode(body), { ...environment, ...keys }, guest).kernel!.resources!;

  test.each(Object.entries({
    "a pointer in a table": "s_load_dwordx2 s[4:5], s[0:1], 80\ns_load_dwordx8 s[8:15], s[4:5], 0",
    "an offset that is loaded": "s_load_dword s4, s[0:1], 104\ns_load_dwordx8 s[8:15], s[0:1], s4",
    "a buffer": "s_load_dwordx4 s[4:7], s[0:1], 96\ns_buffer_load_dwordx8 s[8:15], s[4:7], 0",
    "a sum with a carry": "s_add_u32 s0, s0, 32\ns_addc_u32 s1, s1, 0\ns_load_dwordx8 s[8:15], s[0:1], 0",
    "a spill": `${load(32)}\nv_writelane_b32 v9, s8, 3\ns_mov_b32 s8, 0\nv_readlane_b32 s8, v9, 3`,
    "two paths that load the same": `${load(32)}\nv_cmp_lt_f32 vcc, v0, v1\ns_cbranch_vccz on\n${load(32)}\non:`,
    "a pointer that a loop keeps": `again:\ns_mov_b64 s[4:5], s[0:1]\ns_load_dwordx8 s[8:15], s[4:5], 32
      s_mov_b64 s[0:1], s[4:5]\nv_add_f32 v0, v0, v0\nv_cmp_lt_f32 vcc, v0, v1\ns_cbranch_vccnz again`,
  }))("a descriptor is traced through %s", (_, body) => {
    const evaluated = evaluatePlan(planOf(`${body}\n${fetch}\n${colour}`), guest);
    expect(evaluated).toMatchObject({ holds: true, images: [second] });
  });

  test("a pointer's bits past the 48th mean nothing", () => {
    const high = { ...guest, userData: [tableAddress, 0xffff0000] };
    expect(evaluatePlan(planOf(`${load(32)}\n${fetch}\n${colour}`), high).images).toEqual([second]);
  });

  test("a plan holds for every format of floats, and for no integers", () => {
    const plan = planOf(`${load(0)}\n${sample}\n${colour}`);
    const holds = (format: string, samplerWord = 0) =>
      evaluatePlan(plan, guestWith([...imageDescriptor(arch, 9, "2d", format, 5), ...second, samplerWord, 7, 7, 7]))
        .holds;
    expect(["R32_SFLOAT", "R32_UINT", "R16_SINT"].map((format) => holds(format))).toEqual([true, false, false]);
    expect(holds("R32_SFLOAT", 1 << 15)).toBe(false);
  });

  test("a guest may be live, in the environment, or only its answers", () => {
    const source = { name: "test.bin", bytes: rawCode(`${load(0)}\n${sample}\n${colour}`), environment };
    const written = {
      ...environment,
      guest: { userData: [tableAddress, 0], memory: [{ address: "0x1000", words: table }] },
    };
    const [live, ...others] = [{ ...source, guest }, withGuest(source, guest), { ...source, environment: written }]
      .map((each) => compile(each, { to: "spirv" })[0]);
    expect(live.ok).toBe(true);
    for (const other of others) expect(other).toEqual(live);
  });

  test("an image that is written is read as storage, and at the level that the write names", () => {
    const store = `v_mov_b32 v2, 2\nimage_store v[4:7], v[0:1], s[8:15] dmask:15 ${flat}
      image_store_mip v[4:7], v[0:2], s[8:15] dmask:15 ${flat}`;
    const plan = planOf(`${load(0)}\n${fetch}\n${store}`),
      usable = plan.images.filter(({ usage }) => usage === "storage");
    expect(evaluatePlan({ ...plan, images: usable }, guest).images).toEqual([
      first,
      first.with(3, first[3] + (2 << 12)),
    ]);
    expect(plan.images).toEqual(usable);
  });

  test("a null descriptor reads as zeros and needs no binding", () => {
    const fn = liftRaw(rawCode(`${load(0)}\n${fetch}\n${colour}`), environment, guestWith(new Array(8).fill(0)), [
      fold,
    ]);
    expect(fn.kernel!.resources!.images).toEqual([]);
    expect(fn.find(Op.output).map(({ b }) => b.isZero)).toEqual([true, true, true, true]);
  });

  test("image_msaa_load reads one channel of four samples", () => {
    const body = `${load(0)}\nv_mov_b32 v2, 5\nimage_msaa_load v[4:7], v[0:2], s[8:15] dmask:4 dim:SQ_RSRC_IMG_2D_MSAA
      exp mrt0 v4, v5, v6, v7 done`;
    const words = imageDescriptor("gfx1100", 1, "2dmsaa");
    const fn = liftRaw(rawCode(body, "gfx1100"), fragmentEnvironment("gfx1100"), guestWith(words), [fold, dce]);
    expect(fn.find(Op.output).map(({ b }) => [b.imm >> 20 & 3, imageAccessOf(b).sample!.imm])).toEqual(
      [4, 5, 6, 7].map((n) => [2, n]),
    );
  });

  test("a buffer has the address and the size of its descriptor, and a pointer only an address", () => {
    const body = `s_load_dwordx4 s[4:7], s[0:1], 96\nbuffer_store_dword v0, v1, s[4:7], 0 offen
      global_load_dword v4, v1, s[0:1]\n${colour}`;
    const plan = planOf(body);
    expect(plan.buffers.map(({ written }) => written)).toEqual([true, false]);
    expect(evaluatePlan(plan, guest).buffers).toMatchObject([{ address: tableAddress + 32, bytes: 32 }, {
      address: tableAddress,
      bytes: null,
    }]);
  });

  test.each([
    ["gfx803", 0xf << 16 & ~(1 << 17) | 1 << 21, "exp pos1 v0, off, v1, v2", ["pointSize", "layer", "viewport"]],
    ["gfx1030", 0x2121 | 1 << 14 | 3 << 22, "exp pos1 v0, v0, v0, v0\nexp pos2 v0, v0, v0, v0", [
      "clipDistance.0",
      "clipDistance.1",
      "cullDistance.0",
    ]],
  ])("%s exports what vsOutCntl says", (arch, vsOutCntl, body, names) => {
    const fn = liftRaw(rawCode(body, arch), { arch, stage: "vertex", waveSize: 64, userData: [], vsOutCntl });
    expect(stageInterface(fn).builtInOutputs).toEqual(names);
  });

  test("gfx11 sends both sources of a blend for the even pixel of a pair, and then for the odd one", () => {
    const body =
      "v_mov_b32 v4, 1\nv_mov_b32 v5, 2\nexp dual_src_blend0 v4, off, off, off\nexp dual_src_blend1 v5, off, off, off done";
    const fn = liftRaw(rawCode(body, "gfx1100"), fragmentEnvironment("gfx1100", { dualSource: true }));
    const sent = fn.find(Op.output).map((
      { a, b, imm },
    ) => [a.b.imm, imm >> 2, b.op === Op.bitcast && b.a.op === Op.quadSwap]);
    // The parity of the lanes that write, the source, and whether it comes from the neighbour.
    expect(sent).toEqual([[0, 0, false], [0, 1, true], [1, 1, false], [1, 0, true]]);
  });

  test("the depth export has the stencil and the sample mask too, as the registers enable them", () => {
    const bytes = rawCode("exp mrtz v0, v1, v0, off done vm");
    const [all, some] = [{}, { dbShaderControl: 0x1101 }].map((keys) =>
      stageInterface(liftRaw(bytes, { ...environment, ...keys }))
    );
    expect(all).toMatchObject({
      builtInOutputs: ["depth", "stencil", "sampleMask"],
      earlyTests: false,
      discards: false,
    });
    expect(some).toMatchObject({ builtInOutputs: ["depth", "sampleMask"], earlyTests: true });
  });

  test.each([
    [
      "a descriptor chosen by the lane",
      `v_readfirstlane_b32 s4, v0\ns_load_dwordx8 s[8:15], s[0:1], s4\n${fetch}`,
      /\+0xc the image's descriptor cannot be traced/,
    ],
    [
      "a descriptor chosen by the path",
      `${load(0)}\nv_cmp_lt_f32 vcc, v0, v1\ns_cbranch_vccz on\n${load(32)}\non:\n${fetch}`,
      /\+0x18 the image's descriptor cannot be traced/,
    ],
    ["a descriptor that is not set", fetch, /\+0x0 the image's descriptor cannot be traced/],
    ["a descriptor that the guest lacks", `${load(4096)}\n${fetch}`, /\+0x8 .* not in the `guest`/],
    ["an address in a vector register", "global_load_dword v4, v[0:1], off", /\+0x0 the address cannot be traced/],
    ["an atomic of 64 bits", `${load(0)}\nimage_atomic_add v[4:5], v[0:1], s[8:15] dmask:3 ${flat}`, /64 bits/],
    ["shared memory", "ds_write_b32 v0, v1", /\+0x0 a stage has no workgroup/],
    ["a position from a fragment", "exp pos0 v0, v0, v0, v0", /cannot export to this target/],
    ["halves that colFormat does not expect", "exp mrt0 v0, v0, v1, v1 compr", /`colFormat` has 9/],
    ["halves with no FP16_INTERP_MODE", "v_interp_p1ll_f16 v4, v0, attr0.x", /FP16_INTERP_MODE/],
  ])("%s is a located error", (_, body, message) => {
    expect(problemsOf(() => planOf(body))).toEqual([expect.stringMatching(message)]);
  });

  test("what a refused load would have replaced is not taken for its result", () => {
    const body = `${load(0)}\nv_readfirstlane_b32 s0, v0\n${load(0)}\n${fetch}`;
    expect(problemsOf(() => planOf(body))).toEqual(
      [/address cannot/, /descriptor cannot/].map((each) => expect.stringMatching(each)),
    );
  });

  test("NGG is named, and a kernel neither exports nor interpolates", () => {
    const vertex = { arch, stage: "vertex", waveSize: 64, userData: [] }, kernel = { ...vertex, stage: "compute" };
    const refused = (body: string, keys: object) => problemsOf(() => liftRaw(rawCode(body), keys));
    expect(refused("s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)\nexp prim v0, off, off, off done", vertex)).toEqual(
      [/NGG/, /NGG/].map((each) => expect.stringMatching(each)),
    );
    expect(refused(`v_interp_p1_f32 v4, v0, attr0.x\n${colour}`, kernel)).toEqual(
      [/interpolates/, /exports/].map((each) => expect.stringMatching(each)),
    );
    expect(refused("s_swappc_b64 s[0:1], s[0:1]", { ...vertex, userData: [{ holds: "guest", dwords: 2 }] })).toEqual([
      expect.stringMatching(/\+0x0 this calls a fetch shader/),
    ]);
  });
});

describe("a stage's environment", () => {
  test.each([
    [{ psInputEna: undefined }, "psInputEna"],
    [{ psInputAddr: 1 }, "psInputAddr"],
    [{ vsOutCntl: 0 }, "vsOutCntl"],
    [{ block: [8] }, "block"],
    [{ locations: 16 }, "locations"],
    [{ barycCntl: 1 << 16 }, "barycCntl"],
    [{ rsrc2: 5 }, "localBytes"],
    [{ userData: undefined }, "userData"],
    [{ userData: [{ holds: "baseVertex" }] }, "userData"],
    [{ arch: "gfx1200" }, "stage"],
    [{ arch: "gfx1100", stage: "vertex", colFormat: undefined }, "stage"],
    [{ stage: "vertex", colFormat: undefined, rsrc2: 4 | 1 << 12 }, "rsrc2"],
  ])("with %j is wrong at %s", (keys, key) => {
    const source = {
      name: "test.bin",
      bytes: new Uint8Array(4),
      environment: JSON.parse(JSON.stringify({ ...environment, ...keys })),
    };
    expect(() => gcn().open(source).load(["main"], { host: defaultHost, warn() {} })).toThrow(`wrong at \`${key}\``);
  });
});
