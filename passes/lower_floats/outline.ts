/**
 * Moves each float op whose emulation is long into a function, one for each kind, so that `lower-floats` writes the
 * emulation once. It is for a back end whose output people read.
 *
 * ```
 * %z = fdiv %x, %y   →   %z = call @soft_fdiv_f32(%x, %y)
 * ```
 */
import { LiveValues } from "../../ir/analyses/live_values.ts";
import { Builder } from "../../ir/builder.ts";
import { Flush, Round, roundOf } from "../../ir/evaluate/float.ts";
import { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { isFloat, Type, typeNames } from "../../ir/types.ts";
import { mayLose } from "../../pipeline/invariants/host_floats.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import {
  floatOps,
  hasLongEmulation,
  outlinedFloats,
  outlinedPrefix,
} from "../../pipeline/invariants/outlined_floats.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { uniformFlow } from "../../pipeline/invariants/uniform_flow.ts";
import { waveFlow } from "../../pipeline/invariants/wave_flow.ts";
import { definePass } from "../../pipeline/plugin.ts";
import { typeAtRisk } from "./denormals.ts";
import { secureRoots } from "./roots.ts";

/** The pass `outline-floats`. */
export const outlineFloats = definePass({
  name: "outline-floats",
  summary: "Moves the float ops whose emulation is long into functions.",
  requires: [scalar],
  establishes: [outlinedFloats],
  breaks: [noCalls, uniformFlow, waveFlow],
  runModule(module, { host, denormals }) {
    const exact = denormals === "exact", callees = new Map<string, number>();
    const isLong = (inst: Inst): boolean =>
      hasLongEmulation(inst, host) || (exact && typeAtRisk(inst, host) !== Type.void);
    for (const fn of module.functions.filter(({ kernel, blocks }) => kernel !== null && blocks.length > 0)) {
      const b = new Builder(fn);
      // A call would hide the sequences that this looks for.
      secureRoots(b, !exact && mayLose(host, Type.f32));
      const long = fn.find(...floatOps).filter(isLong);
      // Nothing removes an unused call.
      if (long.length > 0) LiveValues.sweep(fn);
      for (const inst of long) {
        if (inst.block === null) continue;
        const name = nameOf(inst), operands = Array.from({ length: inst.operandCount }, (_, i) => inst.operand(i));
        if (!callees.has(name)) callees.set(name, module.functions.push(wrap(name, inst, operands)) - 1);
        fn.replace(inst, b.before(inst).call(callees.get(name)!, inst.type, operands));
      }
    }
  },
});

function keyOf(members: Record<string, number>, value: number): string {
  return Object.keys(members).find((key) => members[key] === value)!;
}

function nameOf({ op, type, a, imm }: Inst): string {
  const converts = op.U[0] !== Type.void;
  const types = converts ? `${typeNames[a.type]}_to_${typeNames[type]}` : typeNames[isFloat(type) ? type : a.type];
  const flush = imm & Flush.both ? `_flush_${keyOf(Flush, imm & Flush.both)}` : "";
  const round = roundOf(imm) === Round.nearest ? "" : `_round_${keyOf(Round, roundOf(imm))}`;
  return `${outlinedPrefix}${op.name}_${types}${flush}${round}`;
}

/** A function that does what an instruction does. */
function wrap(name: string, { op, type, imm, origin }: Inst, operands: readonly Inst[]): Fn {
  const fn = new Fn(name, null, operands.map((operand) => operand.type), type), [x, y, z] = fn.params;
  const b = new Builder(fn).atEnd(fn.addBlock());
  b.origin = origin;
  b.return(b.create(op, type, x, y, z, null, imm));
  return fn;
}
