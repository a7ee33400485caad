/** The invariant that a back end needs if it is to compile AMD's shaders. */
import { Flush } from "../../ir/evaluate/float.ts";
import type { Fn } from "../../ir/function.ts";
import type { RegisterInterface } from "../../ir/kernel.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";

const shaderConventions = ["amdgpu_ps", "amdgpu_vs", "amdgpu_cs"];

/** How a function of this calling convention is entered, before its signature has been looked at. */
export function registersFor(convention: string): RegisterInterface {
  const stage = convention === "amdgpu_ps" ? "fragment" : convention === "amdgpu_vs" ? "vertex" : undefined;
  const kind = shaderConventions.includes(convention) ? "shader" : "function";
  return { convention: kind, ...stage && { stage }, results: [], flush32: Flush.none, flush64: Flush.none };
}

/** Whether a function is a general one with the calling convention of a shader. */
export function isShader({ detail }: Fn): boolean {
  return detail !== null && shaderConventions.includes(detail.convention);
}

/** Lowering keeps only kernels and what they call, so whatever else is wanted must be held as one. */
export const entryPoints: Invariant<"entry-points"> = defineInvariant({
  name: "entry-points",
  summary: "Each shader is held as a kernel.",
  check: (fn) => fn.kernel === null && isShader(fn) ? [{ message: "it is a shader, and has no kernel record" }] : [],
});
