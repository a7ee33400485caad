/**
 * Builds OpenCL C kernels that call libclc's built-ins, and their launches. What a launch expects comes from a C
 * expression that the CPU works out, with `long double` and `__int128`. The module is LLVM text that `llc` also takes.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { LaunchSource } from "../../mod.ts";
import { judge } from "../judges.ts";
import { floatOf, randomBits } from "../passes/scalarize/intrinsics/numbers.ts";
import { Random } from "../random.ts";

/** OpenCL's scalar types, as a launch file names them. */
const launchTypes = {
  char: "i8",
  uchar: "u8",
  short: "i16",
  ushort: "u16",
  int: "i32",
  uint: "u32",
  long: "i64",
  ulong: "u64",
  half: "f16",
  float: "f32",
  double: "f64",
};

export type Scalar = keyof typeof launchTypes;
export const scalars = Object.keys(launchTypes) as Scalar[];
export const widths = [1, 2, 3, 4, 8, 16];
export const bitsOf = (type: Scalar) => Number(launchTypes[type].slice(1));
export const isFloat = (type: Scalar) => launchTypes[type][0] === "f";
export const isSigned = (type: Scalar) => launchTypes[type][0] !== "u";

/** What follows a name at a width. */
export const suffix = (width: number) => width === 1 ? "" : String(width);

/** Each launch has two workgroups of this many threads. */
export const groupSize = 16;

/**
 * One kernel. Thread `i` has vectors `a`, `b` and `c` from the buffers `in0` to `in2`, and sets `r` and `s`, which go to
 * `out0` and `out1`. The reference does the same for element `i`.
 */
export interface Case {
  /** The built-in. */
  readonly name: string;
  readonly width: number;
  readonly inputs: readonly Scalar[];
  readonly outputs: readonly Scalar[];
  readonly code: string;
  readonly reference: string;
  /** For each input, the values that the built-in is defined on. Others are drawn again. */
  readonly domains?: readonly (((x: number) => boolean) | undefined)[];
  /** The error that a float output may have. */
  readonly ulp?: number;
  readonly abs?: number;
}

export const kernelName = ({ name, width, inputs, outputs }: Case) => [name, ...inputs, outputs[0], width].join("_");

function kernelOf(one: Case): string {
  const { width, inputs, outputs, code } = one, n = suffix(width);
  const parameters = [
    ...inputs.map((t, k) => `global const ${t} *in${k}`),
    ...outputs.map((t, k) => `global ${t} *out${k}`),
  ];
  return `kernel void ${kernelName(one)}(${parameters.join(", ")}) {
    size_t i = get_global_id(0);
    ${inputs.map((t, k) => `${t}${n} ${"abc"[k]} = ${width === 1 ? `in${k}[i]` : `vload${n}(i, in${k})`};`).join(" ")}
    ${outputs.map((t, k) => `${t}${n} ${"rs"[k]};`).join(" ")}
    ${code};
    ${outputs.map((_, k) => width === 1 ? `out${k}[i] = ${"rs"[k]};` : `vstore${n}(${"rs"[k]}, i, out${k});`).join(" ")}
  }`;
}

/** libclc's builds. The one for HSA reads the grid's offset where code objects of version 4 have zeros. */
export const targets = {
  amdhsa: ["amdgcn-amd-amdhsa", "amdgcn-amd-amdhsa.bc", "-mcpu=gfx1030", "-mcode-object-version=4"],
  mesa: ["amdgcn-mesa-mesa3d", "gfx1030-amdgcn-mesa-mesa3d.bc", "-mcpu=gfx1030"],
  nvptx: ["nvptx64-nvidia-nvcl", "nvptx64--nvidiacl.bc"],
};

/** The kernels as LLVM text, linked with libclc. Flags for clang follow the usual ones. */
export function moduleOf(cases: readonly Case[], target: keyof typeof targets = "amdhsa", ...flags: string[]): string {
  const [triple, library, ...own] = targets[target];
  const extensions = ["fp16", "fp64", "int64_base_atomics", "int64_extended_atomics"];
  const source = [
    ...extensions.map((name) => `#pragma OPENCL EXTENSION cl_khr_${name} : enable`),
    ...cases.map(kernelOf),
  ];
  return execFileSync(judge("clang-22")!, [
    ...[
      "-x",
      "cl",
      "-cl-std=CL1.2",
      `--target=${triple}`,
      "-nogpulib",
      "-w",
      "-O2",
      "-S",
      "-emit-llvm",
      ...own,
      ...flags,
    ],
    ...["-Xclang", "-mlink-builtin-bitcode", "-Xclang", join(judge("libclc")!, library), "-o", "-", "-"],
  ], { input: source.join("\n"), encoding: "utf8", maxBuffer: 1 << 29 });
}

/** The code object that `llc` makes of a module. */
export function codeObjectOf(text: string, processor: string): Uint8Array {
  const flags = [`-mcpu=${processor}`, "-filetype=obj"];
  return new Uint8Array(execFileSync(judge("llc-22")!, flags, { input: text, maxBuffer: 1 << 29, stdio: "pipe" }));
}

function referenceOf({ width, inputs, outputs, reference }: Case, index: number, count: number): string {
  return `static void case${index}(void) {
    enum { width = ${width}, groupSize = ${groupSize} };
    ${
    [...inputs.map((t, k) => `${t} in${k}`), ...outputs.map((t, k) => `${t} out${k}`)].map((name) =>
      `${name}[${count}];`
    ).join(" ")
  }
    ${inputs.map((_, k) => `fread(in${k}, sizeof in${k}, 1, stdin);`).join(" ")}
    for (int i = 0; i < ${count}; i++) {
      ${inputs.map((t, k) => `${isFloat(t) ? "long double" : "__int128"} ${"abc"[k]} = in${k}[i];`).join(" ")}
      ${outputs.map((t, k) => `${t} ${"rs"[k]};`).join(" ")}
      ${reference};
      ${outputs.map((_, k) => `out${k}[i] = ${"rs"[k]};`).join(" ")}
    }
    ${outputs.map((_, k) => `fwrite(out${k}, sizeof out${k}, 1, stdout);`).join(" ")}
  }`;
}

function runOnCpu(source: string, input: Uint8Array): Buffer {
  const folder = mkdtempSync(join(tmpdir(), "crosslane-")), path = join(folder, "reference");
  const header = fileURLToPath(new URL("reference.h", import.meta.url));
  try {
    const flags = ["-x", "c", "-w", "-fsigned-char", "-frounding-math", "-include", header, "-o", path, "-", "-lm"];
    execFileSync(judge("clang-22")!, flags, { input: source });
    // Not through a pipe: Deno writes all of a child's input before it reads any output.
    writeFileSync(join(folder, "input"), input);
    return execFileSync(path, { cwd: folder, maxBuffer: 1 << 29 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function draw(random: Random, type: Scalar, denormals: boolean, domain?: (x: number) => boolean): bigint {
  for (;;) {
    const bits = randomBits(random, isFloat(type) ? type : `i${bitsOf(type)}`, denormals);
    const value = isFloat(type)
      ? floatOf(type, bits)
      : Number(isSigned(type) ? BigInt.asIntN(bitsOf(type), bits) : bits);
    if (domain?.(value) ?? true) return bits;
  }
}

const leastNormal: Partial<Record<Scalar, number>> = { half: 2 ** -14, float: 2 ** -126, double: 2 ** -1022 };

/** A launch for each kernel. Without `denormals`, for a host that flushes them, no input is one and a result may be lost. */
export function launchesOf(cases: readonly Case[], { denormals = true, groups = 2 } = {}): LaunchSource[] {
  const random = new Random(1), countOf = ({ width }: Case) => groups * groupSize * width, bytes: number[] = [];
  const inputs = cases.map((one) =>
    one.inputs.map((type, k) =>
      Array.from({ length: countOf(one) }, () => {
        const bits = draw(random, type, denormals, one.domains?.[k]);
        for (let at = 0; at < bitsOf(type); at += 8) bytes.push(Number(bits >> BigInt(at) & 255n));
        return `0x${bits.toString(16)}`;
      })
    )
  );
  const main = `int main(void) { freopen("input", "rb", stdin); ${
    cases.map((_, index) => `case${index}();`).join(" ")
  } }`;
  const output = runOnCpu(
    [...cases.map((one, index) => referenceOf(one, index, countOf(one))), main].join("\n"),
    Uint8Array.from(bytes),
  );
  let at = 0;
  const next = (type: Scalar) => {
    const text = `0x${Buffer.from(output.subarray(at, at += bitsOf(type) / 8)).reverse().toString("hex")}`;
    return isFloat(type) && Number.isNaN(floatOf(type, BigInt(text))) ? "nan" : text;
  };
  return cases.map((one, index) => {
    const length = countOf(one), name = kernelName(one);
    const args = [
      ...one.inputs.map((type, k) => ({ type: `${launchTypes[type]}[]`, data: inputs[index][k] })),
      ...one.outputs.map((type) => {
        const abs = one.abs ?? (denormals ? undefined : leastNormal[type]), { ulp } = one;
        const tolerance = !isFloat(type) ? {} : { ...abs && { abs }, ...ulp && { ulp } };
        return {
          type: `${launchTypes[type]}[]`,
          length,
          expect: Array.from({ length }, () => next(type)),
          ...tolerance,
        };
      }),
    ];
    return { name, content: { kernel: name, grid: [groups], block: [groupSize], args } };
  });
}
