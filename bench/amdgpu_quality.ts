/**
 * Compares the AMDGPU back end's code with that of `llc -O2`, kernel by kernel.
 *
 *     deno run -A bench/amdgpu_quality.ts [files of LLVM IR...]
 */
import { readFileSync } from "node:fs";
import { compileModule } from "../mod.ts";
import { figuresOf, geometricMean } from "./amdgpu_figures.ts";
import { inputs, llcAssembly, target } from "./amdgpu_peer.ts";

const instructions: number[] = [], vgprs: number[] = [];
console.log("| kernel | instructions | llc | vector registers | llc | spills | llc |\n|" + " --- |".repeat(7));
for (const path of inputs()) {
  const result = compileModule(new Uint8Array(readFileSync(path)), { to: "amdgpu", target });
  if (!result.ok) throw result.error;
  const peer = figuresOf(llcAssembly(path));
  for (const [name, ours] of figuresOf(result.code as string)) {
    const theirs = peer.get(name)!;
    instructions.push(ours.instructions / theirs.instructions);
    vgprs.push(Math.max(ours.vgprs, 1) / Math.max(theirs.vgprs, 1));
    const cells = (["instructions", "vgprs", "spills"] as const).flatMap((key) => [ours[key], theirs[key]]);
    console.log(`| ${[name, ...cells].join(" | ")} |`);
  }
}
const [ofInstructions, ofVgprs] = [instructions, vgprs].map((ratios) => geometricMean(ratios).toFixed(2));
console.log(`\n${vgprs.length} kernels: ${ofInstructions} of llc's instructions, ${ofVgprs} of its vector registers`);
