/** For a back end that has no stages or images. */
import type { Module } from "../ir/module.ts";
import { ops } from "../ir/ops.ts";
import { Refusal } from "./refusal.ts";

const graphicsOps = ops.filter((op) => op.needs !== null);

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
