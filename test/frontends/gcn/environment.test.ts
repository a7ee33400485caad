import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { gcn } from "../../../frontends/gcn/mod.ts";
import { readCodeObject } from "../../../isa/amd/code_object.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { describeWith } from "../../judges.ts";
import { assemble } from "./assemble.ts";
import { problemsIn, times } from "./settings.ts";

const endProgram = new Uint8Array(Uint32Array.of(0xbf810000).buffer);
const least = { arch: "gfx1030", waveSize: 32, userData: [] };

function load(bytes, environment, arch?) {
  const program = gcn().open({ name: "code.bin", bytes, environment, arch });
  return program.load(program.kernels, { host: defaultHost, warn() {} });
}

/** Runs raw code, which finds a buffer of 16 words at the start of its arguments, and gives that buffer. */
function run(body, environment, launch = {}) {
  const { bytes } = readCodeObject(assemble(body, environment)).sections.find(({ executable }) => executable);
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

test.each([
  [{ waveSize: 16 }, "waveSize"],
  [{ waveSize: undefined }, "waveSize"],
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
