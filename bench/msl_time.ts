/**
 * Times code object to MSL against code object to SPIR-V, warm, on the corpus's kernels that have no doubles.
 *
 *     deno run -A bench/msl_time.ts [more code objects...]
 *
 * The two take turns, and each figure is the least processor time of a round. Both end with the bytes of their file.
 */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { compile } from "../mod.ts";
import { corpusFiles } from "./inputs.ts";
import { writeLargeKernel } from "./large_kernel.ts";

const rounds = 15, encoder = new TextEncoder();

/** A file, and those of its kernels that compile to MSL with no software doubles. */
function load(path: string): { bytes: Uint8Array; kernels: string[] } {
  const bytes = new Uint8Array(readFileSync(path));
  const plain = compile(bytes, { to: "msl" }).filter((result) =>
    result.ok && !/soft_\w*f64/.test(result.code as string)
  );
  return { bytes, kernels: plain.map(({ kernel }) => kernel) };
}

function report(name: string, paths: readonly string[]): void {
  const files = paths.map(load).filter(({ kernels }) => kernels.length > 0), least = { spirv: Infinity, msl: Infinity };
  for (let round = 0; round < rounds; round++) {
    for (const to of ["spirv", "msl"] as const) {
      const start = process.cpuUsage();
      for (const result of files.flatMap(({ bytes, kernels }) => compile(bytes, { to, kernels, verify: "ends" }))) {
        if (!result.ok) throw result.error;
        if (typeof result.code === "string") encoder.encode(result.code);
      }
      const { user, system } = process.cpuUsage(start);
      least[to] = Math.min(least[to], (user + system) / 1000);
    }
  }
  const count = files.reduce((sum, { kernels }) => sum + kernels.length, 0), { spirv, msl } = least;
  console.log(`| ${[name, count, spirv.toFixed(0), msl.toFixed(0), (msl / spirv).toFixed(2)].join(" | ")} |`);
}

console.log("| code | kernels | SPIR-V, ms | MSL, ms | ratio |\n| --- | --- | --- | --- | --- |");
for (const path of process.argv.slice(2)) report(basename(path), [path]);
for (const file of ["gfx1030.hsaco", "gfx900.hsaco"]) report(`corpus, ${file}`, corpusFiles(file));
const folder = mkdtempSync(join(tmpdir(), "crosslane-bench-"));
try {
  writeLargeKernel(join(folder, "large.o"), 25_000, 500);
  report("25,000 instructions, 500 branches", [join(folder, "large.o")]);
} finally {
  rmSync(folder, { recursive: true });
}
