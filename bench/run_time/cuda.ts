/** Builds CUDA source with `nvcc`, and times its kernels by events, through the CUDA driver. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import koffi from "koffi";
import type { Launch } from "../../executors/launch.ts";
import { batches, launchesInBatch, type Measurement, median } from "./measurement.ts";

/** Each function's parameters: `h` is a handle, an address or a size, `u` a 32-bit integer, `p` a pointer, `s` text. */
const signatures = {
  cuInit: "u",
  cuDevicePrimaryCtxRetain: "pu",
  cuCtxSetCurrent: "h",
  cuModuleLoadData: "pp",
  cuModuleGetFunction: "phs",
  cuMemAlloc_v2: "ph",
  cuMemFree_v2: "h",
  cuMemcpyHtoD_v2: "hph",
  cuMemcpyDtoH_v2: "phh",
  cuLaunchKernel: "huuuuuuuhpp",
  cuEventCreate: "pu",
  cuEventRecord: "hh",
  cuEventSynchronize: "h",
  cuEventElapsedTime: "phh",
} as const;
const parameterTypes: Record<string, string> = { h: "uint64_t", u: "uint32_t", p: "void *", s: "const char *" };
type Name = keyof typeof signatures;

/** Whether `nvcc` is installed. */
export function hasNvcc(): boolean {
  return spawnSync("nvcc", ["--version"]).status === 0;
}

/** Like the corpus's other builds, this one fuses only where the source says `fmaf`. */
function build(source: string, includes: string): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), "crosslane-")), cubin = join(folder, "kernels.cubin");
  try {
    const flags = ["-cubin", "-arch=native", "-std=c++17", "-O3", "--fmad=false", "-I", includes];
    const { status, stderr } = spawnSync("nvcc", [...flags, source, "-o", cubin], { encoding: "utf8" });
    if (status !== 0) throw new Error(`nvcc failed: ${stderr}`);
    return new Uint8Array(readFileSync(cubin));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The kernels of one source file, loaded on the first CUDA device. */
export class CudaTimer {
  private readonly library = koffi.load(process.platform === "win32" ? "nvcuda.dll" : "libcuda.so.1");
  private readonly functions = new Map(
    Object.entries(signatures).map(([name, letters]) => [
      name,
      this.library.func(name, "int32_t", [...letters].map((letter) => parameterTypes[letter])),
    ]),
  );
  private readonly module: bigint;
  private readonly events: readonly bigint[];

  /** @param includes The folder of the headers that it includes. */
  constructor(source: string, includes: string) {
    this.call("cuInit", 0);
    this.call("cuCtxSetCurrent", this.create("cuDevicePrimaryCtxRetain", 0));
    this.module = this.create("cuModuleLoadData", build(source, includes));
    this.events = Array.from({ length: batches + 1 }, () => this.create("cuEventCreate", 0));
  }

  private call(name: Name, ...parameters: unknown[]): void {
    const result = this.functions.get(name)!(...parameters);
    if (result !== 0) throw new Error(`${name} failed with CUresult ${result}`);
  }

  /** The same for a function whose first parameter receives a handle. */
  private create(name: Name, ...parameters: unknown[]): bigint {
    const made = new BigUint64Array(1);
    this.call(name, made, ...parameters);
    return made[0];
  }

  /** Measures a kernel. The driver has nothing to compile. */
  measure(kernel: string, { grid, block, args }: Launch): Measurement {
    const entry = this.create("cuModuleGetFunction", this.module, kernel), addresses = new Map<number, bigint>();
    const slots: bigint = koffi.alloc("uint64_t", args.length), values = koffi.view(slots, 8 * args.length);
    args.forEach(({ buffer, bytes }, index) => {
      if (!buffer) return new Uint8Array(values).set(bytes, 8 * index);
      addresses.set(index, new BigUint64Array(values)[index] = this.create("cuMemAlloc_v2", bytes.length));
      this.call("cuMemcpyHtoD_v2", addresses.get(index), bytes, bytes.length);
    });
    const parameters = BigUint64Array.from(args, (_, index) => slots + BigInt(8 * index));
    const launch = (): void => this.call("cuLaunchKernel", entry, ...grid, ...block, 0, 0, parameters, null);

    launch();
    const buffers = new Map([...addresses.keys()].map((index) => [index, new Uint8Array(args[index].bytes.length)]));
    for (const [index, bytes] of buffers) this.call("cuMemcpyDtoH_v2", bytes, addresses.get(index), bytes.length);
    for (const event of this.events) {
      for (let i = 0; i < launchesInBatch; i++) launch();
      this.call("cuEventRecord", event, 0);
    }
    this.call("cuEventSynchronize", this.events[batches]);
    const times = this.events.slice(1).map((event, batch) => {
      const elapsed = new Float32Array(1);
      this.call("cuEventElapsedTime", elapsed, this.events[batch], event);
      return elapsed[0];
    });
    for (const address of addresses.values()) this.call("cuMemFree_v2", address);
    return { runMs: median(times) / launchesInBatch, compileMs: 0, buffers };
  }
}
