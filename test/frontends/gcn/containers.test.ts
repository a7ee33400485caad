import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { compile, CompileError, compileModule, disassemble, run } from "../../../mod.ts";
import { describeWith, judge } from "../../judges.ts";
import { Random } from "../../random.ts";

const cwd = mkdtempSync(join(tmpdir(), "crosslane-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function build(program: string, output: string, ...args: string[]) {
  execFileSync(judge(program)!, args, { cwd });
  return new Uint8Array(readFileSync(join(cwd, output)));
}

/** Every unit has a kernel named `same`, which reads the unit's own table. */
const unit = (own: string, first: number) => `
  extern "C" int hipLaunchKernel(...);
  static __attribute__((device)) int table[4] = {${first}, ${first + 1}, ${first + 2}, ${first + 3}};
  __attribute__((device)) int *touched_${own} = table;
  extern "C" __attribute__((global, weak)) void same(int *out) {
    out[__builtin_amdgcn_workitem_id_x()] = table[__builtin_amdgcn_workitem_id_x()];
  }
  extern "C" __attribute__((global)) void ${own}(int *out) { out[__builtin_amdgcn_workitem_id_x()] = ${first}; }`;

const hip = ["-x", "hip", "-O1", "-nogpuinc", "-nogpulib", "-fPIC", "-fno-hip-new-launch-api", "-c"];
const both = ["--offload-arch=gfx1030", "--offload-arch=gfx90a:xnack+", "--offload-arch=gfx90a:xnack-"];
const kernelsOf = (bytes: Uint8Array, arch?: string) =>
  compile({ name: "in", bytes, arch }, { to: "ir" }).map(({ kernel, ok }) => ok && kernel);

async function failures(bytes: Uint8Array, arch: string | undefined, expected: Record<string, number[]>) {
  const launches = Object.entries(expected).map(([kernel, values]) => ({
    name: kernel,
    content: { kernel, grid: [1], block: [4], args: [{ type: "i32[]", length: 4, expect: values }] },
  }));
  const results = await run({ name: "in", bytes, arch }, launches, { onWarning() {} });
  return results.flatMap((result) => result.ok ? [] : [result.error.message]);
}

describeWith(
  ["clang-22", "clang-14", "ld.lld-22", "clang-offload-bundler-22", "llvm-offload-binary-22"],
  "containers",
  () => {
    const ofA = { same: [10, 11, 12, 13], a: [10, 10, 10, 10] };
    let bundle: Uint8Array, compressed: Uint8Array, library: Uint8Array;
    beforeAll(() => {
      const preamble = `extern "C" int hipConfigureCall(...), hipSetupArgument(...), hipLaunchByPtr(...);`;
      writeFileSync(join(cwd, "a.hip"), preamble + unit("a", 10));
      writeFileSync(join(cwd, "b.hip"), preamble + unit("b", 20));
      bundle = build("clang-22", "a.fb", ...hip, ...both, "--cuda-device-only", "a.hip", "-o", "a.fb");
      const squeezed = [...hip, "--offload-arch=gfx1030", "--offload-compress"];
      compressed = build("clang-22", "z.fb", ...squeezed, "--cuda-device-only", "a.hip", "-o", "z.fb");
      build("clang-22", "a.o", ...hip, ...both, "a.hip", "-o", "a.o");
      build("clang-22", "b.o", ...squeezed, "b.hip", "-o", "b.o");
      library = build("ld.lld-22", "lib.so", "-shared", "a.o", "b.o", "-o", "lib.so");
    });

    test("`arch` picks from a bundle, and without it the error lists what is there", async () => {
      expect(await failures(bundle, "gfx1030", ofA)).toEqual([]);
      expect(() => kernelsOf(bundle)).toThrow(/`gfx1030`, `gfx90a:xnack\+`, `gfx90a:xnack-`[^]*--arch/);
      expect(() => kernelsOf(bundle, "gfx900")).toThrow(/no code for `gfx900`, only for `gfx1030`, /);
    });

    test("a bundle for one processor needs no `arch`, and may be compressed", async () => {
      expect(new TextDecoder().decode(compressed.subarray(0, 4))).toBe("CCOB");
      expect(await failures(compressed, undefined, ofA)).toEqual([]);
    });

    test("version 2 of a compressed bundle, by zlib", async () => {
      const data = deflateSync(bundle), header = Buffer.from("CCOB\x02".padEnd(24, "\0"));
      header.writeUInt32LE(24 + data.length, 8);
      header.writeUInt32LE(bundle.length, 12);
      expect(await failures(Buffer.concat([header, data]), "gfx1030", ofA)).toEqual([]);
    });

    test("a library has the kernels of all its units, each with its own data", async () => {
      const expected = { ...ofA, "same.2": [20, 21, 22, 23], b: [20, 20, 20, 20] };
      expect(kernelsOf(library, "gfx1030")).toEqual(Object.keys(expected));
      expect(await failures(library, "gfx1030", expected)).toEqual([]);
      const whole = compileModule({ name: "in", bytes: library, arch: "gfx1030" }, { to: "ir" });
      expect(await failures(Buffer.from(whole.ok ? whole.code : ""), undefined, expected)).toEqual([]);
      const listing = disassemble({ name: "in", bytes: library, arch: "gfx1030" });
      expect(listing.match(/<\w+>:/g)).toEqual(["<same>:", "<a>:", "<same>:", "<b>:"]);
    });

    test("an offload binary, and one that holds bitcode", async () => {
      const single = [...hip, "--offload-arch=gfx1030", "--cuda-device-only", "--no-gpu-bundle-output", "a.hip"];
      build("clang-22", "a.co", ...single, "-o", "a.co");
      build("clang-22", "a.bc", ...single, "-fgpu-rdc", "-o", "a.bc");
      const pack = (file: string) =>
        build("llvm-offload-binary-22", "p", `--image=file=${file},triple=amdgcn-amd-amdhsa,arch=gfx1030`, "-o", "p");
      expect(await failures(pack("a.co"), undefined, ofA)).toEqual([]);
      expect(() => kernelsOf(pack("a.bc"))).toThrow(/not a code object; if it is LLVM bitcode/);
    });

    test.each([["clang-14", 3], ["clang-14", 4], ["clang-22", 5], ["clang-22", 6]])(
      "%s, code object version %i",
      async (clang, version) => {
        const source = `kernel void k(global int *out) {
        out[__builtin_amdgcn_workitem_id_x()] = __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
      }`;
        writeFileSync(join(cwd, "k.cl"), source);
        const target = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030", `-mcode-object-version=${version}`, "-nogpulib"];
        build(clang, "k.o", ...target, "-O1", "-c", "k.cl", "-o", "k.o");
        const bytes = build("ld.lld-22", "k.so", "-shared", "k.o", "-o", "k.so");
        expect(bytes[8] + 2).toBe(version);
        expect(await failures(bytes, "gfx1030:xnack-", { k: [4, 5, 6, 7] })).toEqual([]);
      },
    );

    test("a host file with no GPU code says so", () => {
      writeFileSync(join(cwd, "c.c"), "int x;");
      expect(() => kernelsOf(build("clang-22", "c.o", "-c", "c.c"))).toThrow("holds no code for an AMD GPU");
    });

    test("damage is an error in the input, never a crash", () => {
      const random = new Random(4);
      let refused = 0;
      for (let i = 0; i < 400; i++) {
        const bytes = (i % 2 ? bundle : compressed).slice(0, i % 5 ? undefined : 1 + random.below(1000));
        bytes[random.below(Math.min(bytes.length, 300))] = random.below(256);
        try {
          disassemble({ name: "in", bytes, arch: "gfx1030" });
        } catch (error) {
          expect(error).toBeInstanceOf(CompileError);
          expect(String(error)).not.toMatch(/bug|threw/);
          refused++;
        }
      }
      expect(refused).toBeGreaterThan(100);
    });
  },
);
