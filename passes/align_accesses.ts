/**
 * Raises each access's alignment to what known bits prove. Hardware that allows any address gives no promise of its own.
 *
 * ```
 * %a = shl %i, 2                           %a = shl %i, 2
 * %x: i32 = load shared %a + 8 align=1  →  %x: i32 = load shared %a + 8 align=4
 * ```
 */
import { accessBytes, accessesTo, copyAccess } from "../ir/accesses.ts";
import { type KnownBits, knownBitsOf } from "../ir/analyses/known_bits.ts";
import { Builder } from "../ir/builder.ts";
import type { Inst } from "../ir/instruction.ts";
import { access, alignmentOf, isVolatile, spaceOf } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { implies } from "../ir/rewrites/logic.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { definePass } from "../pipeline/plugin.ts";

/** Gives each load and store that is not yet aligned to its size, or to a dword, the alignment that can be proved. */
export const alignAccesses = definePass({
  name: "align-accesses",
  summary: "Raises the alignment of accesses to what known bits prove.",
  requires: [dominance, scalar],
  run(fn) {
    const doubtful = accessesTo(fn).filter((inst) => alignmentOf(inst.aux) < Math.max(accessBytes(inst), 4));
    if (doubtful.length === 0) return;
    // A new load has no known bits, so every address is looked at before any load is replaced.
    const known = knownBitsOf(fn, doubtful.map((inst) => inst.b));
    const proved = doubtful.map((inst) => provedAlignment(inst, known)), b = new Builder(fn);
    doubtful.forEach((inst, i) => {
      if (proved[i] <= alignmentOf(inst.aux)) return;
      const aux = access(spaceOf(inst.aux), proved[i], isVolatile(inst.aux));
      fn.replace(inst, copyAccess(b.before(inst), inst, inst.a, inst.b, inst.imm, aux));
    });
  },
});

function provedAlignment(inst: Inst, known: KnownBits): number {
  const { a: guard, b: address, imm: offset } = inst, ones = known.ones(address);
  const everywhere = lowestBit(~(known.zeros(address) | ones) | (ones + offset));
  if (everywhere >= 4 || guard.isConstant) return everywhere;
  return Math.max(everywhere, lowestBit(mayBeSet(address, guard, known, 6) | offset));
}

/** The lowest one of a word, up to the greatest alignment. */
function lowestBit(word: number): number {
  return (word | 16) & -(word | 16);
}

/**
 * A word whose trailing zeros a value shares in the lanes where `guard` is true. Masked code keeps an old value in the
 * other lanes of each register, and that says nothing about the address.
 */
function mayBeSet(value: Inst, guard: Inst, known: KnownBits, depth: number): number {
  const { op } = value, anywhere = ~known.zeros(value);
  if (depth === 0 || (anywhere & 3) === 0) return anywhere;
  if (op === Op.select && implies(guard, value.a)) return mayBeSet(value.b, guard, known, depth - 1);
  if (op === Op.pack || op === Op.zext || op === Op.sext || op === Op.trunc) {
    return mayBeSet(value.a, guard, known, depth - 1);
  }
  if (op !== Op.add && op !== Op.or) return anywhere;
  const first = mayBeSet(value.a, guard, known, depth - 1);
  return first & 1 ? anywhere : first | mayBeSet(value.b, guard, known, depth - 1);
}
