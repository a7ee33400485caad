/** The intrinsics on the launch and on memory, the device libraries' functions, and what is refused. */
import { describe, expect, test } from "vitest";
import { run } from "../../../../mod.ts";
import { describeWith } from "../../../judges.ts";
import { Batch, each, machineCode, tool } from "./calls.ts";
import { floatOf, singleBits } from "./numbers.ts";

const amd = 'target triple = "amdgcn-amd-amdhsa"', nvptx = 'target triple = "nvptx64-nvidia-cuda"';
const version = (number: number) =>
  `!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 ${number}}`;

/** A kernel that runs some lines, and stores the i32 of each that starts with `=`. */
function kernelOf(head: string, lines: string[], attributes = ""): string {
  let count = 0;
  const body = lines.map((line) =>
    line[0] !== "=" ? line : `%v${count} ${line}
      %p${count} = getelementptr i32, ptr addrspace(1) %out, i32 ${count}
      store i32 %v${count}, ptr addrspace(1) %p${count++}`
  );
  return `${head}\ndefine ${
    head.includes("nvptx") ? "ptx" : "amdgpu"
  }_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %data) ${attributes} {
    ${body.join("\n")}
    ret void
  }`;
}

/** The two buffers after a launch. The second starts as 0, 1, 2... */
async function buffersOf(code: string | Uint8Array, launch: object = {}): Promise<number[][]> {
  const args = [{ type: "u32[]", length: 64 }, { type: "u32[]", length: 64, fill: "iota" }];
  const bytes = typeof code === "string" ? new TextEncoder().encode(code) : code;
  const [result] = await run({ name: "k", bytes }, [{
    name: "launch",
    content: { grid: [1], block: [1], args, ...launch },
  }]);
  if (!result.ok) throw result.error;
  return result.buffers.map(({ bytes }) => [...new Uint32Array(bytes.slice().buffer)]);
}

async function expectStored(code: string, expected: number[], launch?: object) {
  expect((await buffersOf(code, launch))[0].slice(0, expected.length)).toEqual(expected);
}

const shape = { grid: [2, 3, 4], block: [5, 6, 7], sharedBytes: 40 };
const wordsAt = (intrinsic: string, offsets: number[]) => [
  `%base = call ptr addrspace(4) @llvm.amdgcn.${intrinsic}()`,
  ...offsets.flatMap((
    at,
  ) => [`%at${at} = getelementptr i8, ptr addrspace(4) %base, i32 ${at}`, `= load i32, ptr addrspace(4) %at${at}`]),
];

describe("the launch", () => {
  test("is in the implicit arguments from version 5", () =>
    expectStored(kernelOf(`${amd}\n${version(500)}`, wordsAt("implicitarg.ptr", [0, 4, 8, 12, 16, 40, 64, 120])), [
      2,
      3,
      4,
      0x60005,
      7,
      0,
      3,
      40,
    ], shape));

  test.each([version(400), 'target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p4:64:64-p5:32:32-i64:64-A5"'])(
    "leaves only offsets of zero there before: %s",
    (line) =>
      expectStored(kernelOf(`${amd}\n${line}`, wordsAt("implicitarg.ptr", [0, 8, 12, 16])), [0, 0, 0, 0], shape),
  );

  test("is where Mesa's library looks", () =>
    expectStored(
      kernelOf('target triple = "amdgcn-mesa-mesa3d"', [
        ...wordsAt("implicitarg.ptr", [0, 4]),
        ...["local.size.y", "ngroups.z", "global.size.x"].map((name) => `= call i32 @llvm.r600.read.${name}()`),
      ]),
      [3, 0, 6, 4, 10],
      shape,
    ));

  test("is in the dispatch packet", () =>
    expectStored(kernelOf(amd, wordsAt("dispatch.ptr", [4, 8, 12, 16, 20, 28])), [0x60005, 7, 10, 18, 28, 40], shape));

  test("is in NVPTX's registers", () =>
    expectStored(
      kernelOf(
        nvptx,
        ["ntid.z", "nctaid.y", "warpsize", "dynamic_smem_size"].map((name) =>
          `= call i32 @llvm.nvvm.read.ptx.sreg.${name}()`
        ),
      ),
      [7, 3, 32, 40],
      shape,
    ));

  test("is what AMD's kernel library says", () => {
    const calls = ["local_size(i32 1)", "num_groups(i32 2)", "global_size(i32 0)", "global_size(i32 3)"];
    const lines = calls.flatMap((call, i) => [`%w${i} = call i64 @__ockl_get_${call}`, `= trunc i64 %w${i} to i32`]);
    return expectStored(kernelOf(amd, lines), [6, 4, 10, 1], shape);
  });

  test("ends for a thread that exits", () =>
    expectStored(kernelOf(nvptx, ["= add i32 3, 4", "call void @llvm.nvvm.exit()", "= add i32 1, 1"]), [7, 0]));

  test("answers libdevice's questions", () =>
    expectStored(
      kernelOf(
        `${nvptx}\n@arch = constant [12 x i8] c"__CUDA_ARCH\\00"`,
        ["= call i32 @__nvvm_reflect(ptr @arch)"],
        '"target-cpu"="sm_86"',
      ),
      [860],
    ));
});

describe("memory", () => {
  const shared = "@s = addrspace(3) global [64 x i32] undef, align 16";

  test("passes between waves at a split barrier", () =>
    expectStored(
      kernelOf(`${amd}\n${shared}`, [
        "%t = call i32 @llvm.amdgcn.workitem.id.x()",
        "%own = getelementptr i32, ptr addrspace(3) @s, i32 %t",
        "store i32 %t, ptr addrspace(3) %own",
        "call void @llvm.amdgcn.s.barrier.signal(i32 -1)",
        "call void @llvm.amdgcn.s.barrier.wait(i16 -1)",
        "%across = xor i32 %t, 63",
        "%other = getelementptr i32, ptr addrspace(3) @s, i32 %across",
        "%x = load i32, ptr addrspace(3) %other",
        "%to = getelementptr i32, ptr addrspace(1) %out, i32 %t",
        "store i32 %x, ptr addrspace(1) %to",
      ], '"target-cpu"="gfx1200"'),
      Array.from({ length: 64 }, (_, t) => 63 - t),
      { block: [64] },
    ));

  test("is copied to shared memory, with zeros after a short source", () =>
    expectStored(
      kernelOf(`${nvptx}\n${shared}`, [
        "%from = getelementptr i32, ptr addrspace(1) %data, i32 4",
        "store <4 x i32> splat (i32 9), ptr addrspace(3) @s",
        "call void @llvm.nvvm.cp.async.ca.shared.global.16.s(ptr addrspace(3) @s, ptr addrspace(1) %from, i32 8)",
        "call void @llvm.nvvm.cp.async.wait.all()",
        "%all = load <4 x i32>, ptr addrspace(3) @s",
        "store <4 x i32> %all, ptr addrspace(1) %out",
      ]),
      [4, 5, 0, 0],
    ));

  test("is updated by the older atomics, in the spelling of typed pointers", async () => {
    const text = `${amd}\ndefine amdgpu_kernel void @k(i32 addrspace(1)* %out, i32 addrspace(1)* %data) {
      %second = getelementptr i32, i32 addrspace(1)* %out, i32 1
      %a = call i32 @llvm.amdgcn.atomic.inc.i32.p1i32(i32 addrspace(1)* %out, i32 3, i32 7, i32 0, i1 false)
      %b = call i32 @llvm.amdgcn.atomic.dec.i32.p1i32(i32 addrspace(1)* %second, i32 9, i32 0, i32 0, i1 false)
      ret void
    }`;
    await expectStored(text, [3, 3], { block: [7] });
  });

  test("is updated by NVPTX's scoped atomics", () =>
    expectStored(
      kernelOf(nvptx, [
        "%p = addrspacecast ptr addrspace(1) %data to ptr",
        ...[
          "add.gen.i.cta.i32.p0(ptr %p, i32 5)",
          "cas.gen.i.sys.i32.p0(ptr %p, i32 5, i32 8)",
          "exch.gen.i.cta.i32.p0(ptr %p, i32 2)",
        ]
          .map((call) => `= call i32 @llvm.nvvm.atomic.${call}`),
        "= call i32 @llvm.nvvm.ldg.global.i.i32.p1(ptr addrspace(1) %data, i32 4)",
      ]),
      [0, 5, 8, 2],
    ));
});

describeWith(["opt-22", "llc-22", "ld.lld-22", "lli-22"], "beside LLVM's own tools", () => {
  test("buffer accesses do what their machine code does", async () => {
    const make = "call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %data";
    const updates = "swap add sub smin umax and or xor inc dec".split(" ");
    const text = String(tool(
      "opt-22",
      ["-S"],
      kernelOf(amd, [
        `%raw = ${make}, i16 0, i64 200, i32 ${0x31016000})`,
        `%rows = ${make}, i16 12, i64 5, i32 ${0x11016000})`,
        ...[8, 196, 200].map((at) =>
          `= call i32 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %raw, i32 ${at}, i32 0, i32 0)`
        ),
        ...[4, 5].map((row) =>
          `= call i32 @llvm.amdgcn.struct.ptr.buffer.load(ptr addrspace(8) %rows, i32 ${row}, i32 4, i32 8, i32 0)`
        ),
        "%edge = call <4 x float> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %raw, i32 192, i32 0, i32 0)",
        "call void @llvm.amdgcn.raw.ptr.buffer.store(<4 x float> %edge, ptr addrspace(8) %raw, i32 0, i32 16, i32 0)",
        "call void @llvm.amdgcn.raw.ptr.buffer.store(<2 x i32> splat (i32 77), ptr addrspace(8) %raw, i32 196, i32 0, i32 0)",
        "call void @llvm.amdgcn.raw.ptr.buffer.store(i8 -1, ptr addrspace(8) %raw, i32 41, i32 0, i32 0)",
        ...updates.map((name, i) =>
          `= call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.${name}(i32 21, ptr addrspace(8) %raw, i32 ${
            64 + 4 * i
          }, i32 0, i32 0)`
        ),
        ...[120, 240].map((at) =>
          `= call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap(i32 1, i32 ${
            at / 4
          }, ptr addrspace(8) %raw, i32 ${at}, i32 0, i32 0)`
        ),
        "%bits = ptrtoint ptr addrspace(8) %raw to i128",
        "%words = bitcast i128 %bits to <4 x i32>",
        ...[12, 204].map((at) => `= call i32 @llvm.amdgcn.s.buffer.load(<4 x i32> %words, i32 ${at}, i32 0)`),
      ], '"target-cpu"="gfx1030"'),
    ));
    const buffers = await buffersOf(text);
    expect(buffers[0].slice(0, 5)).toEqual([2, 49, 0, 15, 0]);
    expect(buffers).toEqual(await buffersOf(machineCode(text)));
  });

  test("the device libraries' functions give what the C library's do", async () => {
    const batch = new Batch(
      each([["float", "f", 32], ["double", "", 64]] as const, ([t, suffix, bits]) => [
        ...each(
          "log cos",
          (name) => ({ call: `${t} __nv_${name}${suffix}(${t})`, like: `${t} llvm.${name}(${t})`, ulp: 1 }),
        ),
        { call: `${t} __ocml_pow_f${bits}(${t}, ${t})`, like: `${t} llvm.pow(${t}, ${t})`, ulp: 1 },
        ...each(
          "expm1 log1p",
          (name) => ({ call: `${t} __ocml_${name}_f${bits}(${t})`, like: `${t} ${name}${suffix}(${t})`, ulp: 2 }),
        ),
        ...each(
          "fmod fdim",
          (name) => ({ call: `${t} __nv_${name}${suffix}(${t}, ${t})`, like: `${t} ${name}${suffix}(${t}, ${t})` }),
        ),
        {
          call: `i32 __nv_ffs${bits === 64 ? "ll" : ""}(i${bits})`,
          like: `i32 ffs${bits === 64 ? "ll" : ""}(i${bits})`,
        },
      ]),
      { threads: 256 },
    );
    expect(batch.differences(await batch.run(batch.source), batch.onCpu())).toEqual([]);
  });
});

test("half turns are reduced exactly", async () => {
  // Past the quarter turns that are exact, an f64 has digits to spare for an f32's angle.
  const sine = (x: number) => Number.isInteger(x) ? 0 * x : Math.sin(Math.PI * (x % 2));
  const batch = new Batch([{
    call: "float __nv_sinpif(float)",
    ulp: 1,
    model: (all, t) => singleBits(sine(floatOf("float", all[t][0]))),
  }], { threads: 512 });
  expect(batch.differences(await batch.run(batch.source), batch.modelled())).toEqual([]);
});

test.each([
  [amd, "%x = call i64 @llvm.amdgcn.s.memtime()", "`llvm.amdgcn.s.memtime` is not supported"],
  [amd, "%x = call i32 @llvm.amdgcn.set.inactive.i32(i32 1, i32 0)", "is not supported"],
  [amd, "call void @llvm.amdgcn.s.barrier.wait(i16 1)", "only the workgroup's barrier"],
  [amd, "%x = call i32 @llvm.amdgcn.mov.dpp.i32(i32 1, i32 400, i32 15, i32 15, i1 true)", "DPP control"],
  [amd, "%x = call i32 @llvm.amdgcn.icmp.i32.i32(i32 1, i32 2, i32 7)", "the predicate"],
  [nvptx, "call void @llvm.nvvm.barrier.cta.sync.count(i32 1, i32 64)", "part of a workgroup"],
  [nvptx, "%x = call float @llvm.fma.f32(float 1.0, float 2.0)", "too few arguments"],
  [nvptx, "%x = call i32 @llvm.sqrt.i32(i32 4)", "it takes floats"],
  [nvptx, "%x = call i64 @llvm.nvvm.read.ptx.sreg.tid.x()", "types are not the intrinsic's"],
])("refuses, at its line: %s %s", async (head, line, message) => {
  const error = await buffersOf(kernelOf(head, [line])).then(() => "", (error) => error.message);
  expect(error).toContain(message);
  expect(error).toMatch(/k.*\b3:\d+/);
});
