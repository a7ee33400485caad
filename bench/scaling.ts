/**
 * Shows how time and memory grow with the size of one kernel: machine code of up to 1,000,000 instructions, and awkward
 * shapes to each back end. Each compile has a process of its own, and comes after a few small ones to warm it.
 *
 *     deno run -A bench/scaling.ts [machine|shapes]
 */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { compile } from "../mod.ts";
import { writeLargeKernel } from "./large_kernel.ts";
import { kernelOf, shapes } from "./shapes.ts";

function measure(to: string, small: string, path: string): string {
  const once = (file: string): void => {
    const [result] = compile(readFileSync(file), { to, target: "gfx1030", verify: "ends" });
    if (!result.ok) throw new Error(result.error.message.split("\n")[0]);
  };
  for (let i = 0; i < 3; i++) once(small);
  const start = performance.now();
  once(path);
  return `${((performance.now() - start) / 1000).toFixed(2)} s, ${
    Math.round(process.resourceUsage().maxRSS / 1024)
  } MB`;
}

/** Prints a row: a kernel at each size, the first of which only warms. */
function report(
  title: string,
  to: string,
  sizes: readonly number[],
  write: (path: string, size: number) => void,
): void {
  const folder = mkdtempSync(join(tmpdir(), "crosslane-bench-")), paths = sizes.map((size) => join(folder, `${size}`));
  sizes.forEach((size, i) => write(paths[i], size));
  const cells = paths.slice(1).map((path) => {
    const command = ["run", "-A", fileURLToPath(import.meta.url), "--measure", to, paths[0], path];
    const { stdout, stderr } = spawnSync(process.execPath, command, { encoding: "utf8", timeout: 120_000 });
    return stdout.trim() || `failed: ${/Error: (.*)/.exec(stderr)?.[1] ?? "out of time or memory"}`;
  });
  rmSync(folder, { recursive: true });
  console.log(`| ${[title, to, ...cells].join(" | ")} |`);
}

function head(sizes: readonly number[], unit: string): void {
  const columns = ["kernel", "to", ...sizes.slice(1).map((size) => `${size.toLocaleString("en")} ${unit}`)];
  console.log(`\n| ${columns.join(" | ")} |\n|${" --- |".repeat(columns.length)}`);
}

const [part, ...words] = process.argv.slice(2);
if (part === "--measure") console.log(measure(words[0], words[1], words[2]));
if (part === undefined || part === "machine") {
  const sizes = [5000, 100_000, 300_000, 1_000_000];
  head(sizes, "instructions");
  report("a branch in 50", "spirv", sizes, (path, size) => writeLargeKernel(path, size, size / 50));
}
if (part === undefined || part === "shapes") {
  const sizes = [400, 4000, 16_000];
  head(sizes, "branches");
  for (const [name, shape] of Object.entries(shapes)) {
    for (const to of ["spirv", "msl", "amdgpu"]) {
      report(name, to, sizes, (path, size) => writeFileSync(path, kernelOf(shape(size))));
    }
  }
}
