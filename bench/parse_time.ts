/**
 * Times parsing and checking LLVM IR, warm, against `opt -passes=verify` on the same file in the same run.
 *
 *     deno run -A bench/parse_time.ts [more .ll files...]
 *
 * Times are CPU times. Each workload runs in a process of its own. `opt`'s start-up, timed on an empty module, is taken
 * off its time.
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { check } from "../mod.ts";
import { corpusFiles } from "./inputs.ts";

/** The shell writes times with the locale's decimal mark. */
const env = { ...process.env, LC_ALL: "C" };

/** The CPU time of some work in milliseconds, on every thread: the collector's and the optimiser's count too. */
function cpuTime(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The CPU time of `opt` on a file, in milliseconds. */
function optTime(path: string): number {
  const script = 'TIMEFORMAT="%3U %3S"; { time opt-22 -passes=verify -disable-output "$0" 2>&3; } 3>&2 2>&1';
  const [user, system] = execFileSync("bash", ["-c", script, path], { encoding: "utf8", env }).split(" ").map(Number);
  return (user + system) * 1000;
}

/** The least times of `opt` and of `check`. They take turns, so that a busy machine slows both alike. */
function measure(path: string): [opt: number, ours: number] {
  const read = (): void => {
    const { violations, errors } = check({ name: path, bytes: readFileSync(path) });
    if (violations.length + errors.length > 0) throw new Error(`${path} does not pass its checks`);
  };
  let opt = Infinity, startUp = Infinity, ours = Infinity;
  for (let round = 0; round < 4; round++) {
    opt = Math.min(opt, optTime(path));
    startUp = Math.min(startUp, optTime("/dev/null"));
    ours = Math.min(ours, cpuTime(read), cpuTime(read));
  }
  return [opt - startUp, ours];
}

function report(name: string, path: string): void {
  const command = ["run", "-A", fileURLToPath(import.meta.url), "--measure", path], bytes = readFileSync(path);
  const [opt, ours] = JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8" }));
  const lines = bytes.reduce((count, byte) => byte === 10 ? count + 1 : count, 0);
  const cells = [
    name,
    (bytes.length / 1e6).toFixed(1),
    lines,
    opt.toFixed(0),
    ours.toFixed(0),
    (ours / opt).toFixed(2),
  ];
  console.log(`| ${cells.join(" | ")} | ${(ours * 1000 / lines).toFixed(2)} |`);
}

/** The corpus's modules of one build, linked into one. */
function linkedCorpus(build: string): string {
  const [first, ...rest] = corpusFiles(build);
  const paths = [first, ...rest.map((path) => `--override=${path}`)];
  return execFileSync("llvm-link-22", ["-S", ...paths], { encoding: "utf8", maxBuffer: 1 << 28 });
}

/** A module with its functions repeated under new names, until it has about this many lines. */
function repeated(module: string, lines: number): string {
  const functions = module.match(/^define [^]*?^}\n/gm)!.join("\n").replace(/^(define .*?) comdat/gm, "$1");
  const copies = Math.round(lines / functions.split("\n").length);
  const copy = (index: number): string => functions.replace(/^(define [^@]*@"?)/gm, `$1copy${index}.`);
  return [module, ...Array.from({ length: copies - 1 }, (_, index) => copy(index))].join("\n");
}

/** One function of about this many lines: a row of branches that join in phis. */
function oneFunction(lines: number): string {
  const steps = Array.from(
    { length: lines / 10 },
    (_, i) =>
      `  %p${i} = getelementptr inbounds i32, ptr %base, i32 %x${i}
  %v${i} = load i32, ptr %p${i}, align 4
  %c${i} = icmp slt i32 %v${i}, ${i}
  br i1 %c${i}, label %then${i}, label %join${i + 1}
then${i}:
  %m${i} = mul nsw i32 %v${i}, %x${i}
  store i32 %m${i}, ptr %p${i}, align 4
  br label %join${i + 1}
join${i + 1}:
  %x${i + 1} = phi i32 [ %m${i}, %then${i} ], [ %v${i}, %join${i} ]\n`,
  );
  return `define i32 @f(ptr %base, i32 %x0) {\njoin0:\n${steps.join("")}  ret i32 %x${steps.length}\n}\n`;
}

function main(paths: readonly string[]): void {
  console.log("| module | MB | lines | opt, ms | ours, ms | ratio | µs a line |");
  console.log("| --- | --- | --- | --- | --- | --- | --- |");
  for (const path of paths) report(basename(path), path);
  const folder = mkdtempSync(join(tmpdir(), "crosslane-bench-")), path = join(folder, "large.ll");
  const optimised = linkedCorpus("amdgcn.ll"), unoptimised = linkedCorpus("amdgcn-O0.ll");
  const workloads: [string, (lines: number) => string][] = [
    ["corpus, optimised", (lines) => repeated(optimised, lines)],
    ["corpus, `-O0`", (lines) => repeated(unoptimised, lines)],
    ["one function", oneFunction],
  ];
  try {
    for (const [name, make] of workloads) {
      for (const lines of [100_000, 200_000, 400_000]) {
        writeFileSync(path, make(lines));
        report(name, path);
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [first, ...rest] = process.argv.slice(2);
if (first === "--measure") console.log(JSON.stringify(measure(rest[0])));
else main(process.argv.slice(2));
