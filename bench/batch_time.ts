/**
 * Times `crosslane batch` as a whole process on distinct shaders: cold on one worker and on two, and warm. It also
 * compares the peak memory with that for a tenth of the shaders. It needs Linux and `llvm-mc-22`.
 *
 *     deno run -A bench/batch_time.ts [SHADERS]
 */
import { Buffer } from "node:buffer";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { writeLargeKernel } from "./large_kernel.ts";

/** What one batch took. The memory is the sum of its processes' peaks. */
interface Figures {
  readonly seconds: number;
  readonly megabytes: number;
}

/** The shaders' lengths in instructions, in equal shares. */
const lengths = [100, 200, 400, 800, 1600];

/** The word of `v_add_nc_u32 v(4 + index), constant, v0`, with which a kernel sets up its registers. */
function setUpWord(index: number, constant: number): Buffer {
  return Buffer.from(new Uint32Array([0x25 << 25 | 4 + index << 17 | 128 + constant]).buffer);
}

/** Each shader is a template with its own number in three of the constants. */
function writeShaders(folder: string, templates: readonly Buffer[], count: number): void {
  for (let number = 0; number < count; number++) {
    const template = templates[number % templates.length], bytes = Buffer.from(template);
    for (const index of [0, 1, 2]) {
      bytes.set(setUpWord(index, number >> 6 * index & 63), template.indexOf(setUpWord(index, index)));
    }
    mkdirSync(join(folder, `${number % 100}`), { recursive: true });
    writeFileSync(join(folder, `${number % 100}`, `${number}.hsaco`), bytes);
  }
}

/** Notes the peak memory so far of a process and its children. */
function notePeaks(pid: string, peaks: Map<string, number>): void {
  try {
    peaks.set(pid, Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)![1]) / 1024);
    for (const thread of readdirSync(`/proc/${pid}/task`)) {
      const children = readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").match(/\d+/g) ?? [];
      for (const child of children) notePeaks(child, peaks);
    }
  } catch {
    // It has just ended.
  }
}

async function measure(folder: string, flags: string, expected: string): Promise<Figures> {
  const main = fileURLToPath(new URL("../cli/main.ts", import.meta.url)), start = performance.now();
  const child = spawn(process.execPath, ["run", "-A", main, "batch", "--to", "spirv", ...flags.split(" ")], {
    cwd: folder,
  });
  const peaks = new Map<string, number>(), timer = setInterval(() => notePeaks(`${child.pid}`, peaks), 250);
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => said += text);
  await once(child, "close");
  clearInterval(timer);
  if (!said.includes(expected)) throw new Error(`expected "${expected}" of \`batch ${flags}\`, which said:\n${said}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: [...peaks.values()].reduce((x, y) => x + y, 0) };
}

const count = Number(process.argv[2] ?? 10_000), few = Math.ceil(count / 10);
const folder = mkdtempSync(join(tmpdir(), "crosslane-bench-"));
try {
  const templates = lengths.map((length) => {
    writeLargeKernel(join(folder, "template"), length, length / 50);
    return readFileSync(join(folder, "template"));
  });
  writeShaders(join(folder, "all"), templates, count);
  writeShaders(join(folder, "few"), templates, few);

  console.log("| run | shaders | workers | seconds | peak MB |\n| --- | --- | --- | --- | --- |");
  const row = async (name: string, shaders: number, jobs: number, flags: string): Promise<Figures> => {
    const expected = name === "cold" ? `: ${shaders} compiled, 0 cached` : `: 0 compiled, ${shaders} cached`;
    // The disk is not to be still busy with the run before.
    execFileSync("sync");
    const figures = await measure(folder, `${flags} --jobs ${jobs} --cache-limit 8G`, expected);
    console.log(`| ${[name, shaders, jobs, figures.seconds.toFixed(2), figures.megabytes.toFixed(0)].join(" | ")} |`);
    return figures;
  };
  const small = await row("cold", few, 2, "few -o out-few --cache-dir cache-few");
  const one = await row("cold", count, 1, "all -o out-1 --cache-dir cache-1");
  const two = await row("cold", count, 2, "all -o out-2 --cache-dir cache-2");
  const warm = await row("warm, into a new folder", count, 2, "all -o out-3 --cache-dir cache-2");
  const again = await row("warm, into the same folder", count, 2, "all -o out-2 --cache-dir cache-2");
  for (const other of ["out-2", "out-3"]) execFileSync("diff", ["-r", "out-1", other], { cwd: folder });

  console.log(`\ntwo workers against one: ${(one.seconds / two.seconds).toFixed(2)} times as fast`);
  console.log(`warm against cold, into a new folder: ${(two.seconds / warm.seconds).toFixed(1)} times as fast`);
  console.log(`warm against cold, into the same folder: ${(two.seconds / again.seconds).toFixed(1)} times as fast`);
  console.log(`peak memory against that for ${few} shaders: ${(two.megabytes / small.megabytes).toFixed(2)} times`);
} finally {
  rmSync(folder, { recursive: true });
}
