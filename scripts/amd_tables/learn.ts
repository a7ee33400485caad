/** Finds out all that `llvm-mc-22` knows of a generation. */
import { type Generation, generationOf } from "../../isa/amd/generation.ts";
import { assembleGfx7 } from "./gfx7.ts";
import { type Findings, probe } from "./probe.ts";

const LLVM_MC = "llvm-mc-22";

/** LLVM cannot disassemble gfx7, so its opcodes are found by assembling. */
export function learn(generation: Generation): Findings {
  if (generation.major > 7) return probe(LLVM_MC, generation);
  return assembleGfx7(LLVM_MC, generation, probe(LLVM_MC, generationOf("gfx803")!));
}
