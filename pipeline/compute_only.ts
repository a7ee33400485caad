/** For a back end that has no stages or images, or none of AMD's own instructions. */
import type { Fn } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import { ops } from "../ir/ops.ts";
import { Refusal } from "./refusal.ts";

const graphicsOps = ops.filter((op) => op.needs !== null && op.needs !== "amd");
const amdOps = ops.filter((op) => op.needs === "amd");

/** Throws a located `Refusal` if a module has a stage, or an op that needs a resource plan. */
export function refuseGraphics({ functions }: Module, backend: string): void {
  for (const fn of functions) {
    const { stage, resources } = fn.kernel ?? {};
    if (stage === undefined && resources === undefined) continue;
    const [inst] = fn.find(...graphicsOps);
    if (stage === undefined && inst === undefined) continue;
    const what = stage === undefined ? `\`${inst.op.name}\`` : `${stage.kind} stages`;
    throw new Refusal({ message: `the ${backend} back end has no ${what}`, inst, fn, help: "`--to spirv` has" });
  }
}

/** Throws a located `Refusal` if a function is in the form that only the AMDGPU back end takes. */
export function refuseAmdForm(fn: Fn): void {
  const [inst] = fn.find(...amdOps);
  if (inst === undefined && (fn.kernel?.registers === undefined || fn.detail !== null)) return;
  const message = `${
    inst ? "this instruction" : "a function that is entered in registers"
  } is for AMD's hardware alone`;
  throw new Refusal({ message, inst, fn, help: "`bind-shaders` lowers LLVM IR for other hosts" });
}
