/**
 * Raises each access's alignment to what known bits prove. Hardware that allows any address gives no promise of its own.
 *
 * ```
 * %a = shl %i, 2                           %a = shl %i, 2
 * %x: i32 = load shared %a + 8 align=1  →  %x: i32 = load shared %a + 8 align=4
 * ```
 */
import { accessBytes, copyAccess, isAccess } from "../ir/accesses.ts";
import { type KnownBits, knownBits } from "../ir/analyses/known_bits.ts";
import { Builder } from "../ir/builder.ts";
import type { Inst } from "../ir/instruction.ts";
import { access, alignmentOf, isVolatile, spaceOf } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { definePass } from "../pipeline/plugin.ts";

/** Gives each load and store that is not yet aligned to its size, or to a dword, the alignment that can be proved. */
export const alignAccesses = definePass({
  name: "align-accesses",
  summary: "Raises the alignment of accesses to what known bits prove.",
  requires: [dominance],
  run(fn) {
    const doubtful: Inst[] = [];
    fn.forEach((inst) => {
      if (isAccess(inst) && alignmentOf(inst.aux) < Math.max(accessBytes(inst), 4)) doubtful.push(inst);
    });
    if (doubtful.length === 0) return;
    // A new load has no known bits, so every address is looked at before any load is replaced.
    const known = knownBits(fn), proved = doubtful.map((inst) => provedAlignment(inst, known)), b = new Builder(fn);
    doubtful.forEach((inst, i) => {
      if (proved[i] <= alignmentOf(inst.aux)) return;
      const aux = access(spaceOf(inst.aux), proved[i], isVolatile(inst.aux));
      fn.replace(inst, copyAccess(b.before(inst), inst, inst.a, inst.b, inst.imm, aux));
    });
  },
});

function provedAlignment(inst: Inst, known: KnownBits): number {
  let address = inst.b;
  if (address.op === Op.select && address.a === inst.a) address = address.b;
  const ones = known.ones(address), doubt = ~(known.zeros(address) | ones) | (ones + inst.imm) | 16;
  return doubt & -doubt;
}
