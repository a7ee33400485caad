/** Finds the code that keeps denormals on a host that may not, and warns of it. */
import { depthFirst } from "../../ir/analyses/depth_first.ts";
import { updateOf } from "../../ir/atomics.ts";
import { Flush } from "../../ir/evaluate/float.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { isFloat, Type, typeNames } from "../../ir/types.ts";
import type { Host } from "../../pipeline/host.ts";
import { denormalsOf, mayLose } from "../../pipeline/invariants/host_floats.ts";
import type { Context } from "../../pipeline/plugin.ts";

/** The type whose denormals an instruction keeps and the host may lose; void if there is none. */
export function typeAtRisk(inst: Inst, host: Host): Type {
  const { op, type, imm } = inst;
  if (op.attribute === "atomic") return updateOf(inst.aux).float && mayLose(host, type) ? type : Type.void;
  if (op.attribute !== "flush" || !isFloat(inst.a.type)) return Type.void;
  if (op === Op.ftrunc || op === Op.rint || op === Op.cos) return Type.void;
  const from = inst.a.type, narrows = op === Op.fconvert && type < from, widens = op === Op.fconvert && !narrows;
  // The denormals of a type are zeros in a narrower one, and no narrower value is among them.
  if (!(imm & Flush.operands) && !narrows && mayLose(host, from)) return from;
  return !(imm & Flush.result) && !widens && mayLose(host, type) ? type : Type.void;
}

/** Warns at the first instruction, if there is one, whose result the host may change by flushing a denormal. */
export function warnOfDenormals(fn: Fn, context: Context): void {
  const { host } = context;
  for (const block of depthFirst(fn).reversePostorder) {
    for (let inst = block.first; inst !== null; inst = inst.next) {
      const type = typeAtRisk(inst, host);
      if (type === Type.void) continue;
      const does = denormalsOf(host, type) === "flushed" ? "flushes them" : "may flush them";
      const kept = `the kernel keeps ${typeNames[type]} denormals`;
      const message = `${kept} and the host ${does}: results with denormals may differ`;
      return context.warn({ message, inst, help: "`--denormals exact` emulates them" });
    }
  }
}
