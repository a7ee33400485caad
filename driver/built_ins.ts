/** The plugins that come with crosslane. */
import { amdgpu } from "../backends/amdgpu/mod.ts";
import { irMsgpack, irText } from "../backends/ir/mod.ts";
import { llvmText } from "../backends/llvm/mod.ts";
import { msl } from "../backends/msl/mod.ts";
import { spirv } from "../backends/spirv/mod.ts";
import { gcn } from "../frontends/gcn/mod.ts";
import { irReader } from "../frontends/ir/mod.ts";
import { llvm } from "../frontends/llvm/mod.ts";
import { sass } from "../frontends/sass/mod.ts";
import { linearize } from "../passes/linearize/mod.ts";
import { repairDominance } from "../passes/repair_dominance/mod.ts";
import type { Plugin } from "../pipeline/plugin.ts";
import { orderedPasses } from "./default_passes.ts";

/**
 * Every built-in plugin. `gcn` takes any bytes for raw code once it is told the processor, so it stands first, which
 * makes it the last to be asked whether an input is its own.
 */
export const builtIns: readonly Plugin[] = [
  gcn(),
  sass(),
  llvm(),
  irReader(),
  ...orderedPasses,
  linearize,
  repairDominance,
  spirv(),
  msl(),
  amdgpu(),
  llvmText(),
  irText(),
  irMsgpack(),
];
