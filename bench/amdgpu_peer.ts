/** The files that the AMDGPU benchmarks take, and `llc` as their peer. */
import { execFileSync } from "node:child_process";
import process from "node:process";
import { corpusFiles } from "./inputs.ts";

/** The processor that the corpus's LLVM IR was made for. */
export const target = "gfx1030";

/** The files of LLVM IR named on the command line, or else the corpus's. */
export function inputs(): string[] {
  const named = process.argv.slice(2).filter((argument) => argument.endsWith(".ll"));
  return named.length > 0 ? named : corpusFiles("amdgcn.ll");
}

/** The arguments with which `llc` writes a file's assembly to its output. */
export function llcArguments(path: string): string[] {
  return ["-O2", `-mcpu=${target}`, "-o", "-", path];
}

/** The assembly that `llc` gives for a file. */
export function llcAssembly(path: string, llc = "llc-22"): string {
  return execFileSync(llc, llcArguments(path), { encoding: "utf8", maxBuffer: 1 << 28 });
}
