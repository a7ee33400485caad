/** Builds C++ that includes `twin.h` twice: for gfx1030, and for the CPU, whose results are the expected ones. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type LaunchSource, run, type RunOptions } from "../../mod.ts";
import { judge } from "../judges.ts";

const common = [
  ...["-std=c++17", "-w", "-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-fno-exceptions", "-fno-rtti"],
  `-I${fileURLToPath(new URL(".", import.meta.url))}`,
];

function build<T>(source: string, flags: readonly string[], use: (path: string) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "crosslane-")), path = join(folder, "built");
  try {
    execFileSync(judge("clang-22")!, [...common, ...flags, "-o", path, "-"], { input: source });
    return use(path);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A launch for each kernel of the source, which expects what the CPU computed. */
export function launchesOf(source: string): LaunchSource[] {
  const flags = ["-x", "c++", "-Xclang", "-ffloat16-excess-precision=none", "-fno-threadsafe-statics", "-lm"];
  const lines = build(
    source,
    flags,
    (path) => execFileSync(path, { encoding: "utf8", maxBuffer: 1 << 28, timeout: 20_000 }),
  );
  return lines.trim().split("\n").map((line) => JSON.parse(line)).map((content) => ({ name: content.kernel, content }));
}

/** The source's code object. */
export function codeObjectOf(source: string, flags: readonly string[]): Uint8Array {
  const hip = ["-x", "hip", "--offload-arch=gfx1030", "--cuda-device-only", "--no-gpu-bundle-output"];
  return build(source, [...hip, "-nogpuinc", "-nogpulib", ...flags], (path) => new Uint8Array(readFileSync(path)));
}

/** The source's LLVM IR. */
export function llvmOf(source: string, target: "amdgcn" | "nvptx64", flags: readonly string[]): Uint8Array {
  const language = target === "amdgcn" ? ["hip", "--offload-arch=gfx1030"] : ["cuda", "--offload-arch=sm_75"];
  const device = ["-x", ...language, "--cuda-device-only", "-nogpuinc", "-nogpulib", "-S", "-emit-llvm"];
  const exactHalves = ["-Xclang", "-ffloat16-excess-precision=none"];
  return build(source, [...device, ...exactHalves, ...flags], (path) => new Uint8Array(readFileSync(path)));
}

/** What went wrong in each launch that failed. */
export async function failures(bytes: Uint8Array, launches: readonly LaunchSource[], options: RunOptions) {
  const results = await run({ name: "twin", bytes }, launches, { onWarning() {}, ...options });
  return results.flatMap((result) => result.ok ? [] : [`${result.launch}: ${result.error.message}`]);
}
