/**
 * Turns each generic access into one access for each space that it can be in, told apart by guards.
 *
 * ```
 * %x: i32 = load generic %p  →  %shared = eq (high %p), 0x10000000
 *                               %s: i32 = load shared (trunc %p) if %shared
 *                               %g: i32 = load global %p if (not %shared)
 *                               %x = select %shared, %s, %g
 * ```
 *
 * Private memory is left out if the kernel has none. Shared memory never is for that reason: a launch may add some.
 */
import { accessesTo, copyAccess, isAccess, spanFrom } from "../ir/accesses.ts";
import { type KnownBits, knownBits } from "../ir/analyses/known_bits.ts";
import { Builder } from "../ir/builder.ts";
import type { Inst } from "../ir/instruction.ts";
import { Aperture, Space, spaceOf, withSpace } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { noGeneric } from "../pipeline/invariants/no_generic.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { definePass } from "../pipeline/plugin.ts";

/** Replaces generic accesses by guarded ones to global, shared and private memory, adding no branch. */
export const lowerGeneric = definePass({
  name: "lower-generic",
  summary: "Splits each generic access into guarded accesses to the spaces that it can be in.",
  requires: [dominance, scalar],
  establishes: [noGeneric],
  run(fn) {
    if (accessesTo(fn, Space.generic).length === 0) return;
    // A span is found from its first access, so they are taken in order.
    const generic: Inst[] = [];
    fn.forEach((inst) => {
      if (isAccess(inst) && spaceOf(inst.aux) === Space.generic) generic.push(inst);
    });
    const known = knownBits(fn), b = new Builder(fn);
    for (const inst of generic) if (inst.block !== null) lowerSpan(b, spanFrom(inst), known);
  },
});

/** A span is in one space, since no memory reaches from one aperture to the next. Its parts stay side by side. */
function lowerSpan(b: Builder, span: readonly Inst[], known: KnownBits): void {
  const { fn } = b, [first] = span, { a: guard, b: address, imm: offset } = first;
  b.before(first.op === Op.store ? span[span.length - 1] : first);
  const high = b.high(b.add(address, offset));
  const inShared = inAperture(b, first, high, Aperture.shared, known);
  const inPrivate = fn.kernel?.privateBytes === 0 ? fn.false : inAperture(b, first, high, Aperture.private, known);
  const results: Inst[] = [];
  const addSpace = (space: Space, inSpace: Inst): void => {
    if (inSpace.isZero) return;
    const spaceGuard = b.and(guard, inSpace), base = space === Space.global ? address : b.low(address);
    const copies = span.map((inst) => copyAccess(b, inst, spaceGuard, base, inst.imm, withSpace(inst.aux, space)));
    copies.forEach((copy, i) => {
      results[i] = i < results.length && copy.type !== Type.void ? b.select(inSpace, copy, results[i]) : copy;
    });
  };
  addSpace(Space.global, b.not(b.or(inShared, inPrivate)));
  addSpace(Space.shared, inShared);
  addSpace(Space.private, inPrivate);
  span.forEach((inst, i) => fn.replace(inst, results[i]));
}

/** Whether `high`, the high word of an access's address plus its offset, is an aperture: a constant if that is known. */
function inAperture(b: Builder, inst: Inst, high: Inst, aperture: number, known: KnownBits): Inst {
  const zeros = known.highZeros(inst.b), ones = known.highOnes(inst.b);
  const allows = (word: number): boolean => (word & zeros | ~word & ones) === 0;
  // The offset may carry into the high word, or borrow from it.
  const least = (known.ones(inst.b) >>> 0) + inst.imm, greatest = (~known.zeros(inst.b) >>> 0) + inst.imm;
  const borrows = least < 0, carries = greatest > 0xffffffff;
  if (!(allows(aperture) || (carries && allows(aperture - 1)) || (borrows && allows(aperture + 1)))) return b.fn.false;
  return (zeros | ones) === -1 && !carries && !borrows ? b.fn.true : b.eq(high, aperture);
}
