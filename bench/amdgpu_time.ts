/**
 * Times LLVM IR text to AMDGPU assembly text, warm, against `llc -O2`.
 *
 *     deno run -A bench/amdgpu_time.ts [files of LLVM IR...]
 *
 * The three take turns, and each figure is the least processor time of a round, on all threads. The time that `llc` takes
 * for an empty module is its start-up, and is left out of its figure.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";
import { compileModule } from "../mod.ts";
import { inputs, llcArguments, target } from "./amdgpu_peer.ts";

const warmUps = 30, rounds = 5, repeats = 6;
const paths = inputs(), files = paths.map((path) => new Uint8Array(readFileSync(path)));

/** The processor time of `llc` on each of these files, together, in milliseconds. */
function timeLlc(files: readonly string[]): number {
  const script = 'TIMEFORMAT="%3U %3S"; time for file in "${@:2}"; do llc-22 $1 "$file" > /dev/null || exit; done';
  const flags = ["-mtriple=amdgcn-amd-amdhsa", ...llcArguments("").slice(0, -1)].join(" ");
  const report = execFileSync("bash", ["-c", `{ ${script}; } 2>&1`, "bash", flags, ...files], { encoding: "utf8" });
  return report.trim().split(/\s+/).slice(-2).reduce((sum, seconds) => sum + 1000 * Number(seconds), 0);
}

function timeOurs(verify: "each" | "ends"): number {
  const start = process.cpuUsage();
  for (const bytes of files) {
    const result = compileModule(bytes, { to: "amdgpu", target, verify });
    if (!result.ok) throw result.error;
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

for (let i = 0; i < warmUps; i++) timeOurs(i % 2 === 0 ? "each" : "ends");
const least = { llc: Infinity, startUp: Infinity, each: Infinity, ends: Infinity };
for (let round = 0; round < rounds; round++) {
  least.llc = Math.min(least.llc, timeLlc(paths));
  least.startUp = Math.min(least.startUp, timeLlc(paths.map(() => "/dev/null")));
  for (const verify of ["each", "ends"] as const) {
    for (let i = 0; i < repeats; i++) least[verify] = Math.min(least[verify], timeOurs(verify));
  }
}
const peer = least.llc - least.startUp;
console.log(`llc -O2: ${least.llc.toFixed(0)} ms, of which ${least.startUp.toFixed(0)} are start-up\n`);
console.log("| checks | ms | times llc's speed | with llc's start-up |\n| --- | --- | --- | --- |");
for (const verify of ["each", "ends"] as const) {
  const ms = least[verify], ratios = [peer, least.llc].map((theirs) => (theirs / ms).toFixed(1));
  console.log(`| \`--verify ${verify}\` | ${[ms.toFixed(1), ...ratios].join(" | ")} |`);
}
