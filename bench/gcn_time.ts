/**
 * Times code object to SPIR-V, warm, against `llvm-objdump -d` on the same files in the same run.
 *
 *     deno run -A bench/gcn_time.ts [--passes] [--generations] [more code objects...]
 *
 * `--passes` adds each step's share of the time, and `--generations` the corpus for each other generation. Each workload runs in a process of its own, so that its peak memory is
 * its own.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { compile, type CompileOptions, disassemble } from "../mod.ts";
import { corpusFiles, writeRocrand } from "./inputs.ts";
import { writeLargeKernel } from "./large_kernel.ts";

/** What a measuring process reports. Times are in milliseconds, and each is the least of several. */
interface Figures {
  readonly instructions: number;
  readonly objdump: number;
  readonly ends: number;
  readonly each: number;
  readonly megabytes: number;
  readonly steps: Record<string, number>;
  /** The time of each kernel, in rising order. */
  readonly kernels: readonly number[];
}

/** The least time of each work. They take turns, at least three times, so that a slow spell falls on all alike. */
function best(seconds: number, works: readonly (() => void)[]): number[] {
  const least = works.map(() => Infinity);
  for (let runs = 0, stop = performance.now() + seconds * 1000; runs < 3 || performance.now() < stop; runs++) {
    works.forEach((work, i) => {
      const start = performance.now();
      work();
      least[i] = Math.min(least[i], performance.now() - start);
    });
  }
  return least;
}

function measure(paths: readonly string[]): Figures {
  const files = paths.map((path) => new Uint8Array(readFileSync(path)));
  const compileAll = (options: CompileOptions): void => {
    for (const result of files.flatMap((bytes) => compile(bytes, { to: "spirv", ...options }))) {
      if (!result.ok) throw result.error;
    }
  };
  compileAll({ verify: "ends" });
  const megabytes = process.resourceUsage().maxRSS / 1024;

  // Small files are given to one objdump several times over, so that its start-up does not count in our favour.
  const listing = files.map((bytes) => disassemble(bytes)).join("");
  const instructions = listing.match(/^\t(?!s_nop|s_code_end)/gm)!.length, copies = Math.ceil(80_000 / instructions);
  const repeated = Array.from({ length: copies }, () => paths).flat();
  const repeat = (verify: "ends" | "each") => (): void => {
    for (let i = 0; i < copies; i++) compileAll({ verify });
  };
  const peer = (): void => void execFileSync("llvm-objdump-22", ["-d", ...repeated], { stdio: "ignore" });
  const [ends, each, objdump] = best(18, [repeat("ends"), repeat("each"), peer]).map((time) => time / copies);

  const steps: Record<string, number> = {}, kernels: number[] = [];
  const onTime = (step: string, time: number): void => {
    steps[step] = (steps[step] ?? 0) + time;
    if (step === "gcn") kernels.push(0);
    kernels[kernels.length - 1] += time;
  };
  compileAll({ verify: "ends", onTime });
  return { instructions, objdump, ends, each, megabytes, steps, kernels: kernels.sort((x, y) => x - y) };
}

function report(name: string, paths: readonly string[], showSteps: boolean): void {
  const command = ["run", "-A", fileURLToPath(import.meta.url), "--measure", ...paths];
  const { instructions, objdump, ends, each, megabytes, steps, kernels }: Figures = JSON.parse(
    execFileSync(process.execPath, command, { encoding: "utf8" }),
  );
  const cells = [name, instructions, objdump.toFixed(0), ends.toFixed(0), (ends / objdump).toFixed(2)];
  const percentiles = [0.5, 0.99].map((share) => kernels[Math.floor(share * kernels.length)].toFixed(1)).join(", ");
  const rest = [(ends * 1000 / instructions).toFixed(1), percentiles, (each / ends).toFixed(2), megabytes.toFixed(0)];
  console.log(`| ${[...cells, ...rest].join(" | ")} |`);
  if (!showSteps) return;
  const total = Object.values(steps).reduce((x, y) => x + y),
    ranked = Object.entries(steps).sort((x, y) => y[1] - x[1]);
  console.log(`  ${ranked.map(([step, time]) => `${step} ${(time / total * 100).toFixed(0)}%`).join(", ")}`);
}

function main(flags: readonly string[], paths: readonly string[]): void {
  const showSteps = flags.includes("--passes"), folder = mkdtempSync(join(tmpdir(), "crosslane-bench-"));
  const columns = "code | instructions | objdump, ms | ours, ms | ratio | µs each | a kernel, ms: median, 99th";
  console.log(`| ${columns} | \`each\` / \`ends\` | peak MB |\n|${" --- |".repeat(9)}`);
  try {
    for (const path of paths) report(basename(path), [path], showSteps);
    const others = flags.includes("--generations") ? ["gfx803", "gfx900", "gfx1100", "gfx1200"] : [];
    for (const build of ["gfx1030", "gfx1030-w64", ...others]) {
      report(`corpus, ${build}`, corpusFiles(`${build}.hsaco`), showSteps);
    }
    for (const path of writeRocrand(folder)) report("rocRAND, gfx1030", [path], showSteps);
    writeLargeKernel(join(folder, "large.o"), 100_000, 2000);
    report("one kernel, 2000 branches", [join(folder, "large.o")], showSteps);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const words = process.argv.slice(2), flags = words.filter((word) => word.startsWith("--"));
const paths = words.filter((word) => !flags.includes(word));
if (flags.includes("--measure")) console.log(JSON.stringify(measure(paths)));
else main(flags, paths);
