import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { gcn } from "../../../frontends/gcn/mod.ts";
import { readCodeObject } from "../../../isa/amd/code_object.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { describeWith } from "../../judges.ts";
import { assemble } from "./assemble.ts";
import { everySetting, problemsIn, times } from "./settings.ts";

const endProgram = new Uint8Array(Uint32Array.of(0xbf810000).buffer);
const least = { arch: "gfx1030", waveSize: 32, userData: [] };

function load(bytes, environment, arch?) {
  const program = gcn().open({ name: "code.bin", bytes, environment, arch });
  return program.load(program.kernels, { host: defaultHost, warn() {} });
}

/** Runs raw code, which finds a buffer of 16 words at the start of its arguments, and gives that buffer. */
function run(body, environment, launch = {}) {
  const { bytes } = readCodeObject(assemble(body, { ...environment, processor: environment.arch })).sections.find((
    { executable },
  ) => executable);
  const args = [{ type: "u32[]", length: 16 }, { type: "u16", value: 3 }, { type: "u32", value: 44 }];
  const buffers = interpret(
    load(bytes, { ...least, ...environment }),
    decodeLaunch({ grid: [1], block: [1], args, ...launch }),
  );
  return [...new Uint32Array(buffers.get(0).slice().buffer)];
}

/** Keeps in the buffer at s[0:1] the largest value that each operand has in any thread. */
const report = (...operands) =>
  operands.map((operand, k) => `v_mov_b32 v8, ${operand}\nv_mov_b32 v9, ${4 * k}\nglobal_atomic_umax v9, v8, s[0:1]`)
    .join("\n");
const buffer = { holds: "argument", offset: 0, dwords: 2 };

describeWith(["llvm-mc-22"], "raw code", () => {
  test.each([32, 64])("starts with every kind of user data, then the ids: wave %i", (waveSize) => {
    const userData = [buffer, 7, "0xFFFFFFFE", { holds: "scratchBuffer" }, { holds: "argumentsAddress" }]
      .concat({ holds: "dispatchPacket" }, { holds: "flatScratch" }, { holds: "argument", offset: 12 });
    const body = `s_load_dword s20, s[8:9], 8\ns_load_dwordx2 s[22:23], s[10:11], 12\ns_load_dword s21, s[10:11], 24
      s_add_u32 s12, s12, s18\ns_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s12
      buffer_store_dword v2, off, s[4:7], s18 offset:4\nscratch_load_dword v3, off, off offset:4
      ${report("s2", "s3", "s14", "s20", "s22", "s23", "s21", "s15", "s16", "s17", "v0", "v1", "v3")}`;
    expect(run(body, { waveSize, userData, localBytes: 6, block: [4, 3, 2] }, { grid: [2, 5, 7], block: [4, 3, 2] }))
      .toEqual([7, 0xfffffffe, 44, 3, 8, 15, 8, 1, 4, 6, 3, 2, 1, 0, 0, 0]);
  });

  test.each(everySetting.slice(3))("starts with the ids where %s has them, and with scratch", (_, options) => {
    const { processor: arch, waveSize, generation: { major, flatScratch, packedThreadIds, idsInTrapRegisters } } =
      options;
    const output = { holds: "buffer", offset: 0, records: 64, flags: "0x31016fac" };
    const userData = [output, { holds: "flatScratch" }], unpack = (k) => `v_bfe_u32 v${k}, v0, ${10 * k}, 10`;
    const setUp = major < 9
      ? "s_mov_b32 flat_scratch_lo, s5\ns_add_u32 s4, s4, s9\ns_lshr_b32 flat_scratch_hi, s4, 8\nv_mov_b32 v4, 4\nv_mov_b32 v5, 0x20000000"
      : flatScratch === "registers"
      ? "s_add_u32 flat_scratch_lo, s4, s9\ns_addc_u32 flat_scratch_hi, s5, 0"
      : flatScratch === "hardwareRegister"
      ? "s_add_u32 s4, s4, s9\ns_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s4\ns_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s5"
      : "";
    const body = [
      setUp,
      ...packedThreadIds ? [2, 1, 0].map(unpack) : [],
      ...idsInTrapRegisters
        ? ["s_mov_b32 s6, ttmp9\ns_and_b32 s7, ttmp7, 0xffff\ns_lshr_b32 s8, ttmp7, 16\ns_bfe_u32 s10, ttmp8, 0x50019"]
        : [`s_mov_b32 s10, ${Math.ceil(120 / waveSize) - 1}`],
      major < 9
        ? "flat_store_dword v[4:5], v2\nflat_load_dword v3, v[4:5]"
        : "v_mov_b32 v4, 4\nscratch_store_dword v4, v2, off\nscratch_load_dword v3, v4, off",
      ...["s5", "s6", "s7", "s8", "s10", "v0", "v1", "v3"].map((operand, k) =>
        `v_mov_b32 v8, ${operand}\nbuffer_atomic_umax v8, off, s[0:3], 0 offset:${4 * k}`
      ),
    ];
    expect(
      run(body.join("\n"), { arch, waveSize, userData, localBytes: 8 }, { grid: [2, 3, 4], block: [6, 5, 4] }).slice(
        0,
        8,
      ),
    )
      .toEqual([major < 9 ? 8 : 0, 1, 2, 3, Math.ceil(120 / waveSize) - 1, 5, 4, 3]);
  });

  test("a console's compute shader for gfx700: a header, a structured buffer, a constant buffer, and M0", () => {
    const records = { holds: "buffer", offset: 0, stride: 8, records: 6, flags: "0x27fac" };
    const body = `s_mov_b32 vcc_hi, 0x1234\ns_mov_b32 m0, 0x10000\ns_load_dword s10, s[4:5], 12\ns_lshl_b32 s6, s6, 2
      v_add_i32 v0, vcc, s6, v0\ns_waitcnt lgkmcnt(0)\nv_add_i32 v1, vcc, s10, v0\nv_lshlrev_b32 v2, 2, v0
      ds_write_b32 v2, v1\nv_xor_b32 v2, 4, v2\nds_read_b32 v1, v2\ns_buffer_load_dword s11, s[0:3], 48
      s_waitcnt lgkmcnt(0)\nv_add_i32 v1, vcc, s11, v1\nbuffer_store_dword v1, v0, s[0:3], 0 idxen offset:4`;
    const environment = { arch: "gfx700", waveSize: 64, userData: [records, { holds: "argumentsAddress" }] };
    expect(run(body, { ...environment, rsrc2: 1 << 15 | 1 << 7 | 6 << 1 }, { grid: [2], block: [4] }))
      .toEqual([0, 45, 0, 44, 0, 47, 0, 46, 0, 49, 0, 48, 0, 0, 0, 0]);
  });

  test("takes its registers and shared memory from rsrc2, its float mode from rsrc1, and may start late", () => {
    const body = `.long -1, -1\nv_add_f32 v3, 1, 1\nv_mov_b32 v4, 508\nds_write2_b32 v4, v4, v4 offset1:1
      ds_read_b64 v[4:5], v4\n${report("s2", "s3", "v3", "v4", "v5")}`;
    const idYAndGroupInfo = 1 << 8 | 1 << 10, environment = { userData: [buffer], entry: 8 };
    const rsrc2 = 1 << 15 | idYAndGroupInfo | 2 << 1, launch = { grid: [1, 3], block: [32] };
    expect(run(body, { ...environment, rsrc2 }, launch).slice(0, 5)).toEqual([2, 0x80000001, 2, 508, 0]);
    expect(run(body, { ...environment, rsrc2, rsrc1: "0xac003f", sharedBytes: 516 }, launch).slice(2, 5)).toEqual([
      0,
      508,
      508,
    ]);
  });
});

test("the environment names the kernel and its workgroup, and `--arch` may stand in for its `arch`", () => {
  const environment = { waveSize: 64, userData: [], stage: "compute", kernel: "blur", block: [8, 4] };
  expect(load(endProgram, environment, "gfx1030").functions[0])
    .toMatchObject({ name: "blur", kernel: { waveSize: 64, block: [8, 4, 1], maxThreads: 32 } });
});

test("a processor with one wave size need not be told it", () => {
  expect(load(endProgram, { arch: "gfx900:xnack-", userData: [] }).functions[0].kernel.waveSize).toBe(64);
});

test.each([
  [{ waveSize: 16 }, "waveSize"],
  [{ waveSize: undefined }, "waveSize"],
  [{ arch: "gfx803" }, "waveSize"],
  [{ userData: [{ holds: "buffer", offset: 0, stride: 1 << 14, records: 0, flags: 0 }] }, "userData.0"],
  [{ arch: { toString: 1 } }, "arch"],
  [{ stage: "pixel" }, "stage"],
  [{ kernel: "" }, "kernel"],
  [{ entry: 2 }, "entry"],
  [{ entry: 4 }, "entry"],
  [{ block: [] }, "block"],
  [{ block: [64, 64] }, "block"],
  [{ sharedBytes: 65537 }, "sharedBytes"],
  [{ localBytes: -1 }, "localBytes"],
  [{ rsrc1: "12" }, "rsrc1"],
  [{ rsrc2: 1 << 24 }, "rsrc2"],
  [{ rsrc2: 4 }, "userData"],
  [{ userData: [1, 2 ** 32] }, "userData.1"],
  [{ userData: [{ holds: "texture" }] }, "userData.0"],
  [{ userData: [{ holds: "argument", offset: 4092, dwords: 2 }] }, "userData"],
  [{ userData: times(33, () => 0) }, "userData"],
  [{ wavesize: 32 }, "wavesize"],
])("an environment with %j is wrong at %s", (change, key) => {
  expect(problemsIn(() => load(endProgram, { ...least, ...change })))
    .toMatchObject([{ message: expect.stringContaining(`wrong at \`${key}`), inEnvironment: true }]);
});

test.each([
  [endProgram, undefined, undefined, /not an AMD code object/],
  [endProgram, undefined, "gfx1030", /does not say how it starts/],
  [endProgram, null, "gfx1030", /environment is wrong/],
  [endProgram, { ...least, arch: "constructor" }, undefined, /not supported/],
  [endProgram, { ...least, arch: "gfx600" }, "gfx1030", /is for gfx600/],
  [new Uint8Array(3), least, undefined, /3 bytes long/],
])("raw code is refused: case %#", (bytes, environment, arch, message) => {
  expect(problemsIn(() => load(bytes, environment, arch))).toMatchObject([{ message: expect.stringMatching(message) }]);
});
