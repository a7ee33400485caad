/**
 * Gives AMD's shaders and instructions a form that any host runs. A shader's registers become the inputs and outputs of a
 * stage, and descriptors are traced to a resource plan.
 *
 * ```
 * registers shader stage=fragment                         stage=fragment
 * %i = load private -4                              →     %i = barycentric i perspective
 * %t = amdQuad image_sample ..., %descriptor, %x, %y      %r = sample image=0 sampler=0 component=0 x=%x y=%y
 * ```
 */
import { accessesTo } from "../../ir/accesses.ts";
import { LiveValues } from "../../ir/analyses/live_values.ts";
import { workgroupUses } from "../../ir/checks/graphics.ts";
import { cubeProjections } from "../../ir/formulas/cube_projection.ts";
import { type AmdCall, amdCallOf, amdCallOps, amdCallsIn, replaceCall } from "../../ir/graphics/amd/calls.ts";
import { amdNames } from "../../ir/graphics/amd/ops.ts";
import { builtIn, discard } from "../../ir/graphics/ports.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { stageOf } from "../../pipeline/amd_environment.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { scalarValues } from "../../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { Binder } from "./binder.ts";
import { lowerImage, noteWrite } from "./images.ts";
import { bindAccess, lowerBuffer } from "./memory.ts";
import { lowerExport, lowerInterpolation, readProvokingValues } from "./ports.ts";
import { bindRegisters } from "./registers.ts";
import { setupOf } from "./setup.ts";

/** The pass `bind-shaders`. */
export const bindShaders: Pass<"dominance" | "scalar-values", never, "unique-ballots"> = definePass({
  name: "bind-shaders",
  summary: "Turns AMD's shaders into stages, and their descriptors into a resource plan, unless the host is AMD's.",
  requires: [dominance, scalarValues],
  breaks: [uniqueBallots],
  run(fn, context) {
    const { amd } = context.module, isShader = fn.kernel?.registers?.convention === "shader";
    if (context.host.amdGeneration !== undefined || !isShader && fn.find(...amdCallOps).length === 0) return;
    if (amd === undefined) {
      throw new Refusal({ fn, message: "only LLVM IR can be bound, and this was read as another form" });
    }
    LiveValues.sweep(fn);
    bind(new Binder(fn, amd, context));
  },
});

function lower(m: Binder, call: AmdCall): Inst[] {
  const { b } = m, { name, data, address: [kept] } = call;
  if (name.startsWith("image_")) return lowerImage(m, call);
  if (name.includes("buffer_")) return lowerBuffer(m, call);
  if (name.startsWith("v_cube")) {
    const [x, y, z] = data.map((word) => b.bitcast(word, Type.f32));
    return [b.bitcast(cubeProjections[name](m, x, y, z), Type.i32)];
  }
  if (name === "wqm") return [...data];
  if (name === "exp") lowerExport(m, call);
  else if (name === "kill") b.create(Op.demote, Type.void, b.not(kept));
  else if (name === "demote") discard(b, b.not(kept));
  else return [lowerInterpolation(m, call)];
  return [];
}

function bind(m: Binder): void {
  const { b, fn, source } = m, { registers, ...kernel } = fn.kernel!, calls = amdCallsIn(fn);
  const accesses = accessesTo(fn, Space.global, Space.constant, Space.generic);
  if (registers?.stage !== undefined) m.stage = setupOf(m, registers, calls);
  if (registers !== undefined) bindRegisters(m, registers, calls);
  readProvokingValues(m);
  // Later instructions look at what these two made their operands from.
  const isLate = (inst: Inst): boolean => /^(v_cube|lds_param)/.test(amdNames[inst.imm]);
  const images = calls.filter((inst) => amdNames[inst.imm].startsWith("image_"));
  for (const inst of images) if (inst.op === Op.amdWrite) noteWrite(m.at(inst), amdCallOf(inst));
  for (const inst of [...calls.filter((each) => !isLate(each)), ...calls.filter(isLate)]) {
    replaceCall(fn, inst, lower(m.at(inst), amdCallOf(inst)));
  }
  for (const inst of fn.find(Op.amdLanes)) {
    b.before(inst);
    fn.replace(inst, b.not(inst.imm === 0 ? builtIn(b, "helper") : b.nullary(Op.isHelper)));
  }
  if (registers !== undefined) { for (const inst of accesses) if (inst.block !== null) bindAccess(m.at(inst), inst); }
  LiveValues.sweep(fn);
  const resources = m.resources.planner.finish();
  if (registers === undefined) {
    if (resources.images.length + resources.assumptions.length > 0) fn.kernel = { ...kernel, resources };
    return;
  }
  const [inst] = m.stage === null ? [] : workgroupUses(fn);
  if (inst !== undefined) m.at(inst).refuse("on this host a stage has no workgroup and no shared memory");
  if (kernel.arguments.length > 0) m.at(fn.entry.first!).refuse("a shader has no implicit arguments");
  const own = m.stage === null
    ? { block: source.block ?? kernel.block }
    : { stage: stageOf(m.stage), block: null, sharedBytes: 0 };
  fn.kernel = { ...kernel, ...own, argumentBytes: 0, resources };
}
