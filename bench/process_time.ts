/**
 * Times whole processes, start-up included: `batch --jobs 1` on an empty cache against each peer, and the command of
 * the npm build on one small kernel against an empty script.
 *
 *     npm run build && deno run -A bench/process_time.ts
 */
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { corpusFiles, root, writeRocrand } from "./inputs.ts";

const folder = mkdtempSync(join(tmpdir(), "crosslane-bench-"));
// With this set, Node takes longer to start than the command takes to work, which would flatter the ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: "" };

/** The least time that these command lines take together, in milliseconds. */
function time(rounds: number, ...lines: readonly string[][]): number {
  return Math.min(...Array.from({ length: rounds }, () => {
    for (const made of ["cache", "out"]) rmSync(join(folder, made), { recursive: true, force: true });
    const start = performance.now();
    for (const [program, ...args] of lines) execFileSync(program, args, { cwd: folder, env, stdio: "ignore" });
    return performance.now() - start;
  }));
}

/** Gathers files for a batch, and gives its command line. */
function batchOf(name: string, paths: readonly string[], flags: string): string[] {
  mkdirSync(join(folder, name));
  paths.forEach((path, i) => copyFileSync(path, join(folder, name, `${i}_${basename(path)}`)));
  const words = `batch ${name} -o out --jobs 1 --cache-dir cache ${flags}`.split(" ");
  return [process.execPath, "run", "-A", join(root, "cli/main.ts"), ...words];
}

function report(work: string, peer: string, ours: number, theirs: number): void {
  console.log(`| ${[work, peer, ours.toFixed(0), theirs.toFixed(0), (ours / theirs).toFixed(2)].join(" | ")} |`);
}

try {
  console.log("| whole process | peer | ours, ms | peer's, ms | ratio |\n| --- | --- | --- | --- | --- |");
  const objects = [
    ...["gfx900", "gfx1030", "gfx1200"].flatMap((name) => corpusFiles(`${name}.hsaco`)),
    ...writeRocrand(folder),
  ];
  const gcn = batchOf("gcn", objects, "--to spirv"), ends = time(2, [...gcn, "--verify", "ends"]);
  report("GCN to SPIR-V", "`llvm-objdump -d`", ends, time(3, ["llvm-objdump-22", "-d", ...objects]));
  report("the same with `--verify each`", "`--verify ends`", time(2, gcn), ends);

  const modules = [...corpusFiles("amdgcn.ll"), ...corpusFiles("amdgcn-O0.ll")];
  const llc = modules.map((path) => ["llc-22", "-O2", "-mcpu=gfx1030", path, "-o", "-"]);
  const amdgpu = batchOf("llvm", modules, "--to amdgpu --target gfx1030 --verify ends");
  report("LLVM IR to AMDGPU", "`llc -O2` on each file", time(2, amdgpu), time(2, ...llc));

  writeFileSync(join(folder, "empty.cjs"), "");
  const small = ["compile", join(root, "examples/saxpy/saxpy.hsaco"), "--to", "spirv", "-o", "out/"];
  const installed = time(15, ["node", join(root, "dist/cli/main.cjs"), ...small]);
  report("the installed command, one small kernel", "an empty script", installed, time(15, ["node", "empty.cjs"]));
} finally {
  rmSync(folder, { recursive: true });
}
