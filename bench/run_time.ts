/**
 * Times crosslane's SPIR-V on the Vulkan device against the same source built natively, and checks that they agree.
 *
 *     deno run -A bench/run_time.ts [--small] [PATTERN]
 *
 * `--small` takes sizes that suit a CPU driver, and `PATTERN` picks kernels by name. Without `nvcc`, those written in
 * CUDA have no native build, and are compared with their first translated one.
 */
import { readFileSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { openVulkan } from "../executors/vulkan/mod.ts";
import { compile, type Source, type SpirvReflection } from "../mod.ts";
import { CudaTimer, hasNvcc } from "./run_time/cuda.ts";
import { agrees, type Measurement, median } from "./run_time/measurement.ts";
import { VulkanTimer } from "./run_time/vulkan.ts";
import { apps, features, type Recipe, shaders, type Workload } from "./run_time/workloads.ts";

/** Programs, and their builds. */
interface Suite {
  readonly title: string;
  readonly recipes: Readonly<Record<string, Recipe>>;
  readonly columns: readonly string[];
  /** What a column is translated from, and the kernel to take if that has several. */
  input(name: string, column: string): { source: Source; kernels?: string[] };
  readonly native: ((name: string, workload: Workload) => Measurement | Promise<Measurement>) | null;
}

const { values: { small }, positionals: [pattern = ""] } = parseArgs({
  options: { small: { type: "boolean" } },
  allowPositionals: true,
});
const pathOf = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
const read = (name: string): Source => ({ name, bytes: new Uint8Array(readFileSync(pathOf(name))) });

// A driver that finds the pipeline in its disk cache has nothing to compile.
Object.assign(process.env, { __GL_SHADER_DISK_CACHE: "0", MESA_SHADER_CACHE_DISABLE: "true" });
const device = await openVulkan();
await device.close();
const vulkan = new VulkanTimer(device.name);
const withNvcc = /nvidia/i.test(device.name) && hasNvcc();

/** The kernels of a folder's `kernels.cu`, from the builds beside it. */
function cudaSuite(folder: string, recipes: Suite["recipes"], columns: readonly string[]): Suite {
  const cuda = withNvcc ? new CudaTimer(pathOf(`${folder}/kernels.cu`), pathOf("test/corpus")) : null;
  return {
    title: `${folder}, against ${cuda === null ? "its first column" : "nvcc"}`,
    recipes,
    columns,
    input: (name, column) => ({ source: read(`${folder}/${column}`), kernels: [name] }),
    native: cuda && ((name, { launch }) => cuda.measure(name, launch)),
  };
}

const sassSuite: Suite = {
  title: "test/sass_corpus, against each shader's own SPIR-V",
  recipes: shaders,
  columns: ["sm_53", "sm_75", "sm_86"],
  input(name, column) {
    const environment = JSON.parse(readFileSync(pathOf(`test/sass_corpus/${name}/${column}.json`), "utf8"));
    return { source: { ...read(`test/sass_corpus/${name}/${column}.bin`), environment } };
  },
  native: (name, { launch }) => vulkan.native(read(`test/sass_corpus/${name}/kernel.spv`).bytes, launch),
};

const suites: readonly Suite[] = [
  cudaSuite("test/corpus/apps", apps, [
    "nvptx64.ll",
    "amdgcn.ll",
    "gfx1030.hsaco",
    "gfx1200.hsaco",
    "gfx1030-w64.hsaco",
    "gfx900.hsaco",
  ]),
  sassSuite,
  cudaSuite("bench/run_time/features", features, ["amdgcn.ll", "gfx1030.hsaco", "gfx1030-w64.hsaco"]),
];

function measureTranslated(suite: Suite, name: string, column: string, { launch }: Workload): Promise<Measurement> {
  const { source, kernels } = suite.input(name, column);
  const [result] = compile(source, { to: "spirv", host: device.host, kernels });
  if (!result.ok) throw result.error;
  return vulkan.translated(result.code as Uint8Array, result.reflection as SpirvReflection, launch);
}

async function report(suite: Suite): Promise<void> {
  const names = Object.keys(suite.recipes).filter((name) => new RegExp(pattern).test(name));
  if (names.length === 0) return;
  const headings = ["native ms", ...suite.columns];
  const print = (label: string, cells: readonly string[]): void =>
    console.log(label.padEnd(24) + cells.map((cell, i) => cell.padStart(headings[i].length + 3)).join(""));
  const ratios = suite.columns.map((): number[] => []), compileMs = headings.map((): number[] => []);
  console.log(`\n${suite.title}`);
  print("", headings);
  for (const name of names) {
    const workload = suite.recipes[name](small ? 16 : 1), cells: string[] = [];
    let reference = await suite.native?.(name, workload);
    if (reference?.compileMs) compileMs[0].push(reference.compileMs);
    for (const [i, column] of suite.columns.entries()) {
      const measured = await measureTranslated(suite, name, column, workload);
      reference ??= measured;
      const ratio = measured.runMs / reference.runMs, right = agrees(workload, measured.buffers, reference.buffers);
      ratios[i].push(ratio);
      compileMs[i + 1].push(measured.compileMs);
      cells.push(right ? ratio.toFixed(2) : "WRONG");
      if (!right) process.exitCode = 1;
    }
    print(name, [reference!.runMs.toFixed(3), ...cells]);
  }
  const geometricMean = (all: number[]): number => all.reduce((product, ratio) => product * ratio) ** (1 / all.length);
  print("geometric mean", ["", ...ratios.map((all) => geometricMean(all).toFixed(2))]);
  print("worst", ["", ...ratios.map((all) => Math.max(...all).toFixed(2))]);
  print("driver's ms, median", compileMs.map((all) => median(all)?.toFixed(1) ?? ""));
  print("driver's ms, worst", compileMs.map((all) => all.length > 0 ? Math.max(...all).toFixed(1) : ""));
}

console.log(device.name);
for (const suite of suites) await report(suite);
