/** What a shader's registers hold as it starts, and where those go that it returns. */
import { accessesTo, argumentOffset, registerAt } from "../../ir/accesses.ts";
import { ExportTarget } from "../../ir/graphics/amd/exports.ts";
import type { SystemValue } from "../../ir/graphics/amd/source.ts";
import { fragmentInputs, vertexInputs } from "../../ir/graphics/amd/stage_inputs.ts";
import { amdCallOf } from "../../ir/graphics/amd/calls.ts";
import { amdNames } from "../../ir/graphics/amd/ops.ts";
import { builtIn, input, output } from "../../ir/graphics/ports.ts";
import { type BuiltInInput, locationCount } from "../../ir/graphics/stage.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { RegisterInterface } from "../../ir/kernel.ts";
import { Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Binder } from "./binder.ts";

const { i32 } = Type;

function systemValue({ b, stage }: Binder, name: SystemValue): Inst | undefined {
  if (name.startsWith("groupId")) {
    return stage === null ? b.nullary(Op.groupId, "xyz".indexOf(name.at(-1)!)) : undefined;
  }
  return stage?.kind === "vertex" || stage !== null && name === "viewIndex"
    ? builtIn(b, name as BuiltInInput)
    : undefined;
}

/** From gfx11 a thread's three ids share one register. */
function threadIds({ b, generation }: Binder): Inst[] {
  const ids = [0, 1, 2].map((axis) => b.nullary(Op.threadId, axis));
  return generation.major < 11 ? ids : [ids.reduce((word, id, axis) => b.or(word, b.shl(id, 10 * axis)))];
}

/** A pixel shader that neither interpolates nor lists the hardware's inputs takes none of them. */
function vectorInputs(m: Binder, interpolates: boolean): (Inst | null)[] {
  const { stage, source } = m;
  if (stage === null) return threadIds(m);
  if (stage.kind === "fragment") {
    return interpolates || source.listsPixelInputs(m.fn.name) ? fragmentInputs(m, stage) : [];
  }
  return vertexInputs(m, stage, (base) => source.systemValues?.some((name) => name === base) ?? false);
}

function bindScalars(m: Binder): void {
  const { b, fn, resources: { planner }, source: { systemValues } } = m;
  for (const load of accessesTo(fn, Space.constant)) {
    const offset = argumentOffset(load), name = systemValues?.[offset / 4];
    if (offset < 0) continue;
    m.at(load);
    if (load.type !== i32 || offset % 4 !== 0) m.refuse("a shader has no argument block");
    if (m.stage === null && systemValues === undefined && offset === fn.kernel!.argumentBytes - 4) {
      m.warn("every scalar argument is taken for user data: the environment's `userData` can name the workgroup's ids");
    }
    const value = name === undefined ? planner.emit(b, planner.userData(offset / 4)) : systemValue(m, name);
    fn.replace(load, value ?? m.refuse(`this shader has no ${name}`));
  }
}

/**
 * Replaces each use of a register. Vector arguments after the hardware's own were loaded by a prologue, and become inputs.
 * Vector results are for an epilogue, and become a vertex's varyings or a pixel's colours, in order.
 */
export function bindRegisters(m: Binder, { results }: RegisterInterface, calls: readonly Inst[]): void {
  const { b, fn, stage } = m;
  const attributes = calls.filter(({ imm }) => /^(v_interp|lds_param)/.test(amdNames[imm])).map((inst) =>
    amdCallOf(inst).field >> 2
  );
  const firstLoaded = 4 * attributes.reduce((end, k) => Math.max(end, ((stage?.psInputCntl?.[k] ?? k) & 31) + 1), 0);
  const inputs = vectorInputs(m.at(fn.entry.first!), attributes.length > 0);
  bindScalars(m);
  for (const inst of accessesTo(fn, Space.private)) {
    const index = registerAt(fn.kernel!, inst);
    if (index < 0) continue;
    m.at(inst);
    if (inst.op === Op.load) {
      const slot = firstLoaded + index - inputs.length;
      if (index >= inputs.length && stage?.kind === "fragment") {
        m.warn(
          `the arguments that are not the hardware's own are taken for flat varyings, from location ${firstLoaded / 4}`,
        );
      }
      const value = index < inputs.length
        ? inputs[index]
        : stage !== null && slot < 4 * locationCount
        ? input(b, slot)
        : null;
      fn.replace(inst, b.bitcast(value ?? m.refuse(`the hardware gives this shader nothing in v${index}`), i32));
      continue;
    }
    const slot = results.slice(0, index).filter((file) => file === "vector").length;
    const slots = stage === null ? 0 : 4 * (stage.kind === "vertex" ? locationCount : ExportTarget.depth);
    if (results[index] === "vector" && slot < slots) output(b, inst.a, slot, inst.c);
    else m.warn("this result is for code that follows the shader, and a host drops it");
    fn.remove(inst);
  }
}
