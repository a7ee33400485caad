/**
 * Turns private memory into values, in a kernel that uses it only at constant addresses, as for spilled registers.
 *
 *     store private 8, %x if %m
 *     %y: i32 = load private 8        →      %y = select %m, %x, 0
 */
import { accessBytes, accessesTo, accessType } from "../../ir/accesses.ts";
import { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, isVolatile, Space } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { noGeneric } from "../../pipeline/invariants/no_generic.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { promoteAll } from "./mod.ts";

const addressOf = ({ b, imm }: Inst): number => b.imm + imm >>> 0;

/** The pass `promote-scratch`. */
export const promoteScratch: Pass<"dominance" | "scalar" | "no-calls" | "no-generic", never, "unique-ballots"> =
  definePass({
    name: "promote-scratch",
    summary: "Turns private memory that is used only at constant addresses into values.",
    requires: [dominance, scalar, noCalls, noGeneric],
    breaks: [uniqueBallots],
    run(fn) {
      const { kernel } = fn;
      if (kernel === null || kernel.privateBytes === 0 || kernel.registers !== undefined) return;
      const accesses = accessesTo(fn, Space.private);
      const isFixed = (inst: Inst): boolean =>
        inst.op.attribute === "access" && !isVolatile(inst.aux) && inst.b.isConstant &&
        addressOf(inst) + accessBytes(inst) <= kernel.privateBytes;
      if (accesses.length === 0 || !accesses.every(isFixed)) return;

      const b = new Builder(fn).before(fn.entry.first!), aux = access(Space.private, 1);
      const slot = b.create(Op.slot, Type.i32, null, null, null, null, kernel.privateBytes + 3 & -4, 4);
      // With `undef` for a start, a guarded store would count as one in every lane.
      const words = new Set(
        accesses.flatMap((inst) => [0, 4, 7].map((at) => addressOf(inst) + Math.min(at, accessBytes(inst) - 1) & -4)),
      );
      for (const word of words) b.store(fn.true, slot, word, b.i32(0), aux);
      for (const inst of accesses) {
        const guard = inst.a,
          address = addressOf(inst),
          old = b.before(inst).load(accessType(inst), fn.true, slot, address, aux);
        if (inst.op === Op.load) fn.replace(inst, b.select(guard, old, 0));
        else {
          b.store(fn.true, slot, address, b.select(guard, inst.c, old), aux);
          fn.remove(inst);
        }
      }
      promoteAll(fn);
      fn.kernel = { ...kernel, privateBytes: 0 };
    },
  });
