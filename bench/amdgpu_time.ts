/**
 * Times LLVM IR text to AMDGPU assembly text, warm, against `llc -O2`.
 *
 *     deno run -A bench/amdgpu_time.ts [files of LLVM IR...]
 *
 * The three take turns, and each figure is the sum of each file's least processor time, on all threads. The time that `llc` takes
 * for an empty module is its start-up, and is left out of its figure.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";
import { compileModule } from "../mod.ts";
import { inputs, llcArguments, target } from "./amdgpu_peer.ts";

const warmUps = 40, rounds = 5, repeats = 8;
const paths = inputs(), files = paths.map((path) => new Uint8Array(readFileSync(path)));

/** The processor time of `llc` on a file, in milliseconds. */
function timeLlc(path: string): number {
  const script = '{ TIMEFORMAT="%3U %3S"; time llc-22 -mtriple=amdgcn-amd-amdhsa "$@" > /dev/null; } 2>&1';
  const report = execFileSync("bash", ["-c", script, "bash", ...llcArguments(path)], { encoding: "utf8" });
  return report.trim().split(/\s+/).slice(-2).reduce((sum, seconds) => sum + 1000 * Number(seconds), 0);
}

function timeOurs(bytes: Uint8Array, verify: "each" | "ends"): number {
  const start = process.cpuUsage(), result = compileModule(bytes, { to: "amdgpu", target, verify });
  if (!result.ok) throw result.error;
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

for (let i = 0; i < warmUps; i++) for (const bytes of files) timeOurs(bytes, i % 2 === 0 ? "each" : "ends");
const least = paths.map(() => ({ llc: Infinity, each: Infinity, ends: Infinity }));
let startUp = Infinity;
for (let round = 0; round < rounds; round++) {
  startUp = Math.min(startUp, timeLlc("/dev/null"));
  least.forEach((times, i) => {
    times.llc = Math.min(times.llc, timeLlc(paths[i]));
    for (const verify of ["each", "ends"] as const) {
      for (let k = 0; k < repeats; k++) times[verify] = Math.min(times[verify], timeOurs(files[i], verify));
    }
  });
}
const total = (key: "llc" | "each" | "ends"): number => least.reduce((sum, times) => sum + times[key], 0);
const whole = total("llc"), working = whole - startUp * paths.length;
console.log(`llc -O2: ${whole.toFixed(0)} ms, of which ${(whole - working).toFixed(0)} are start-up\n`);
console.log("| checks | ms | times llc's speed | with llc's start-up |\n| --- | --- | --- | --- |");
for (const verify of ["each", "ends"] as const) {
  const ms = total(verify), ratios = [working, whole].map((theirs) => (theirs / ms).toFixed(1));
  console.log(`| \`--verify ${verify}\` | ${[ms.toFixed(1), ...ratios].join(" | ")} |`);
}
