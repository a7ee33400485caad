/**
 * Times machine code to SPIR-V, warm, for SASS and for GCN in the same run. Times are of the processor, not of the clock.
 *
 *     deno run -A bench/sass_time.ts [--passes]
 *
 * `--passes` adds each step's share of the time. Padding, no-ops and scheduling words are not counted as instructions.
 */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { compile, type CompileOptions, disassemble, type Source } from "../mod.ts";

const rounds = 25, sassInstruction = /^\/\*\w+\*\/ {2}(?!NOP)\S/gm;

interface Workload {
  readonly name: string;
  readonly sources: readonly Source[];
  /** Matches each instruction of a listing. */
  readonly instruction: RegExp;
}

function foldersOf(corpus: string): string[] {
  const root = fileURLToPath(new URL(`../test/${corpus}`, import.meta.url));
  return readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).map(({ name }) =>
    join(root, name)
  );
}

const read = (name: string): Source => ({ name, bytes: new Uint8Array(readFileSync(name)) });

function gcnWorkload(): Workload {
  const sources = foldersOf("corpus").map((folder) => read(join(folder, "gfx1030.hsaco")));
  return { name: "gfx1030", sources, instruction: /^\t(?!s_nop|s_code_end)/gm };
}

function sassWorkload(arch: string): Workload {
  const folders = foldersOf("sass_corpus").filter((folder) =>
    ["launch.json", `${arch}.bin`].every((file) => existsSync(join(folder, file)))
  );
  const sources = folders.map((folder) => ({
    ...read(join(folder, `${arch}.bin`)),
    environment: JSON.parse(readFileSync(join(folder, `${arch}.json`), "utf8")),
  }));
  return { name: arch, sources, instruction: sassInstruction };
}

/** The vertex and fragment shaders of the scenes. */
function graphicsWorkload(arch: string): Workload {
  const folder = fileURLToPath(new URL(`../test/scenes/${arch}`, import.meta.url));
  const sources = readdirSync(folder).filter((name) => /\.(vert|frag)\.bin$/.test(name)).map((name) => ({
    ...read(join(folder, name)),
    environment: JSON.parse(readFileSync(join(folder, name.replace(/bin$/, "json")), "utf8")),
  }));
  return { name: `${arch}, graphics`, sources, instruction: sassInstruction };
}

/** The milliseconds that compiling all of a workload takes. */
function time({ sources }: Workload, options: CompileOptions = {}): number {
  const start = process.cpuUsage();
  for (const result of sources.flatMap((source) => compile(source, { to: "spirv", verify: "ends", ...options }))) {
    if (!result.ok) throw result.error;
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The kernels that are as short as a scene's shaders, on which the fixed cost of a compile weighs as much. */
function shortWorkload(arch: string): Workload {
  const all = sassWorkload(arch), isShort = (source: Source) => countOf(source, all.instruction) <= 100;
  return { ...all, name: `${arch}, short kernels`, sources: all.sources.filter(isShort) };
}

function countOf(source: Source, instruction: RegExp): number {
  return disassemble(source).match(instruction)!.length;
}

const workloads = [
  gcnWorkload(),
  ...["sm_53", "sm_75", "sm_86"].map(sassWorkload),
  ...["sm_53", "sm_86"].flatMap((arch) => [shortWorkload(arch), graphicsWorkload(arch)]),
];
const least = workloads.map(() => Infinity);
for (let round = 0; round < rounds; round++) {
  workloads.forEach((workload, n) => least[n] = Math.min(least[n], time(workload)));
}

console.log("| code | instructions | ms | instructions a second | against GCN |\n| --- | --- | --- | --- | --- |");
const counts = workloads.map(({ sources, instruction }) =>
  sources.reduce((sum, source) => sum + countOf(source, instruction), 0)
);
const rates = counts.map((count, n) => count * 1000 / least[n]);
workloads.forEach((workload, n) => {
  const cells = [workload.name, counts[n], least[n].toFixed(0), rates[n].toFixed(0), (rates[n] / rates[0]).toFixed(2)];
  console.log(`| ${cells.join(" | ")} |`);
  if (!process.argv.includes("--passes")) return;
  const steps: Record<string, number> = {};
  time(workload, { onTime: (step, spent) => void (steps[step] = (steps[step] ?? 0) + spent) });
  const total = Object.values(steps).reduce((x, y) => x + y),
    ranked = Object.entries(steps).sort((x, y) => y[1] - x[1]);
  console.log(`  ${ranked.map(([step, spent]) => `${step} ${(spent / total * 100).toFixed(0)}%`).join(", ")}`);
});
