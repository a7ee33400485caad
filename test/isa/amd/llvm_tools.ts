/** Builds and lists AMD code with LLVM's own tools. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { llvmAssembler } from "../../../scripts/amd_tables/llvm_mc.ts";
import { judge } from "../../judges.ts";

const corpus = fileURLToPath(new URL("../../corpus", import.meta.url));

/** The path of a file of the corpus, such as `apps/gfx1030.hsaco`. */
export function corpusPath(name: string): string {
  return join(corpus, name);
}

/** The names of all gfx1030 code objects of the corpus. */
export const corpusObjects = readdirSync(corpus, { recursive: true, encoding: "utf8" })
  .filter((name) => /gfx1030.*\.hsaco$/.test(name)).sort();

/** Runs a judge in a fresh folder that holds `input` as the file `in`. Gives the file `out`, or else what it printed. */
export function runOn(input: Uint8Array | string, program: string, ...args: string[]): Buffer {
  const cwd = mkdtempSync(join(tmpdir(), "crosslane-"));
  try {
    writeFileSync(join(cwd, "in"), input);
    const printed = execFileSync(judge(program)!, ["in", ...args], { cwd, maxBuffer: 2 ** 28 });
    return args.includes("out") ? readFileSync(join(cwd, "out")) : printed;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** The relocatable object for an assembly source. */
export function assembleObject(source: string, processor = "gfx1030", ...args: string[]): Buffer {
  return runOn(
    source,
    "llvm-mc-22",
    "-triple=amdgcn-amd-amdhsa",
    `-mcpu=${processor}`,
    "-filetype=obj",
    ...args,
    "-o",
    "out",
  );
}

/** The linked code object for a relocatable one. */
export function link(object: Uint8Array, ...args: string[]): Buffer {
  return runOn(object, "ld.lld-22", "-shared", ...args, "-o", "out");
}

/** The words of each line, or none where llvm-mc does not accept it. */
export function encodeLines(lines: string[], waveSize: number, processor = "gfx1030"): Int32Array[] {
  return llvmAssembler(judge("llvm-mc-22")!, processor, `+wavefrontsize${waveSize}`)(lines)
    .map((words) => Int32Array.from(words ?? []));
}
