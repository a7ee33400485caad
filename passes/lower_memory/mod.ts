/**
 * Leaves only the accesses that a host has: no guards, natural alignment, whole words in shared and private memory, and
 * baseline atomics.
 *
 * ```
 * %x: i8 = load shared %a          →  %word: i32 = load shared (and %a, -4)
 *                                     %x: i8 = trunc (lshr %word, (shl (and %a, 3), 3))
 * %y = atomic fmax global %p, %v   →  a loop round `atomic2 compareExchange`
 * ```
 */
import { accessBytes, accessType, isAccess, spanFrom } from "../../ir/accesses.ts";
import { LiveValues } from "../../ir/analyses/live_values.ts";
import { updateOf } from "../../ir/atomics.ts";
import { Builder } from "../../ir/builder.ts";
import { keepingAlgebra } from "../../ir/formulas/denormals.ts";
import { softAlgebra } from "../../ir/formulas/soft_doubles.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { alignmentOf, isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../ir/types.ts";
import type { Host } from "../../pipeline/host.ts";
import { lacksDoublesFor, mayLose } from "../../pipeline/invariants/host_floats.ts";
import { noGeneric } from "../../pipeline/invariants/no_generic.ts";
import { hostHasUpdate, plainMemory } from "../../pipeline/invariants/plain_memory.ts";
import { scalar } from "../../pipeline/invariants/scalar.ts";
import { uniformFlow } from "../../pipeline/invariants/uniform_flow.ts";
import { waveFlow } from "../../pipeline/invariants/wave_flow.ts";
import { definePass } from "../../pipeline/plugin.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import { buildIf } from "../../ir/control.ts";
import { Unguarder } from "../../ir/unguard.ts";
import { lockWideAtomics } from "./locks.ts";
import { lowerStageEffects } from "./stage_effects.ts";
import { isAligned, loadDwords, loadHalf, storeDwords, storePieces } from "./unaligned.ts";
import { type Location, Words } from "./words.ts";

/** Rewrites every access as ones that the host has, keeping structured control flow structured. */
export const lowerMemory = definePass({
  name: "lower-memory",
  summary: "Turns guards into branches, and accesses into aligned ones of the widths and kinds that the host has.",
  requires: [noGeneric, scalar],
  establishes: [plainMemory],
  breaks: [uniformFlow, waveFlow],
  run(fn, context) {
    const { host } = context, b = new Builder(fn), exact = context.denormals === "exact";
    const hasBareAtomics = host.atomics64 === "extremes" && lockWideAtomics(b, context);
    if (fn.kernel?.stage !== undefined || fn.kernel?.resources !== undefined) lowerStageEffects(b);
    let accesses = collectAccesses(fn);
    if (accesses.some((inst) => !inst.a.isAllOnes)) {
      const unguarder = new Unguarder(b);
      for (const inst of accesses) if (inst.block !== null && !inst.a.isAllOnes) unguarder.unguard(inst);
      accesses = collectAccesses(fn);
    }
    const words = new Words(b, accesses.some(isWideSharedAtomic) ? Type.i64 : Type.i32, host);
    for (const inst of accesses) {
      if (inst.block === null) continue;
      if (inst.op.attribute === "atomic") lowerAtomic(words, inst, host, exact && mayLose(host, inst.type));
      else lowerTransfer(words, inst);
    }
    // Removing a guard gives the result a phi, which would count as a use.
    if (hasBareAtomics) LiveValues.sweep(fn);
  },
});

/** The accesses, block by block. Traps go, since a host runs on after one, and a demote is refused. */
function collectAccesses(fn: Fn): Inst[] {
  const accesses: Inst[] = [], problems: Problem[] = [];
  fn.forEach((inst) => {
    if (!inst.op.guarded || inst.op.needs !== null) return;
    if (isAccess(inst)) accesses.push(inst);
    else if (inst.op === Op.trap) fn.remove(inst);
    else if (fn.kernel?.stage?.kind !== "fragment") {
      problems.push({ message: `a compute kernel on this host cannot \`${inst.op.name}\` a lane`, inst });
    }
  });
  if (problems.length > 0) throw new Refusal(problems);
  return accesses;
}

function isWideSharedAtomic(inst: Inst): boolean {
  return inst.op.attribute === "atomic" && spaceOf(inst.aux) === Space.shared && accessBytes(inst) === 8;
}

function locationOf({ aux, b: address, imm: offset }: Inst): Location {
  return { space: spaceOf(aux), address, offset, alignment: alignmentOf(aux), volatile: isVolatile(aux) };
}

const bitsOf = (type: Type): Type => intType(bitWidth(type));

/** `keeps` asks for a float update that does not rely on the host for denormals. */
function lowerAtomic(words: Words, atomic: Inst, host: Host, keeps: boolean): void {
  const space = spaceOf(atomic.aux), { type, c } = atomic, bits = bitsOf(type);
  if (
    !keeps && space !== Space.private && words.wordFor(locationOf(atomic), bits) === bits && hostHasUpdate(host, atomic)
  ) return;
  const b = words.b.before(atomic), { apply } = updateOf(atomic.aux), d = atomic.op === Op.atomic2 ? atomic.d : c;
  const algebra = lacksDoublesFor(atomic, host) ? softAlgebra(b) : keeps ? keepingAlgebra(b) : b;
  const old = words.update(
    bits,
    locationOf(atomic),
    (old) => b.bitcast(apply<Inst>(algebra, b.bitcast(old, type), c, d), bits),
  );
  b.fn.replace(atomic, b.bitcast(old, type));
}

/** Lowers a load or a store, and with it the rest of its span if they need a test of their address. */
function lowerTransfer(words: Words, inst: Inst): void {
  const { b } = words, type = accessType(inst), bits = bitsOf(type), bytes = accessBytes(inst);
  const at = locationOf(inst), { alignment } = at;
  if (alignment >= bytes && words.wordFor(at, bits) === type) return;
  // An aligned volatile i64 must not be seen half written, so it has a test of its own.
  const whole = bytes === 8 && isVolatile(inst.aux) && words.wordFor(at, bits) === bits;
  const span = alignment < 4 && bytes >= 4 && !whole ? spanFrom(inst) : [inst];
  b.before(inst.op === Op.store ? span[span.length - 1] : inst);
  const results = buildIf(
    b,
    alignment >= bytes ? b.fn.true : whole ? isAligned(b, at, bytes) : b.fn.false,
    () => transferAligned(words, inst, { ...at, alignment: Math.max(alignment, bytes) }),
    () => transferInParts(words, span, at),
  ).map((result, i) => b.bitcast(result, span[i].type));
  span.forEach((part, i) => part.op === Op.store ? b.fn.remove(part) : b.fn.replace(part, results[i]));
}

/** Gives the bits that a load reads, or nothing for a store. */
function transferAligned(words: Words, inst: Inst, at: Location): Inst[] {
  const bits = bitsOf(accessType(inst));
  if (inst.op === Op.load) return [words.load(bits, at)];
  words.store(at, words.b.bitcast(inst.c, bits));
  return [];
}

/** The same for a span that may not be aligned to the size of its parts. */
function transferInParts(words: Words, span: readonly Inst[], at: Location): readonly Inst[] {
  const { b } = words, bytes = accessBytes(span[0]), bits = intType(8 * bytes);
  if (span[0].op === Op.load) {
    if (bytes === 2) return [loadHalf(words, at)];
    const dwords = loadDwords(words, at, span.length * bytes / 4);
    return bytes === 4 ? dwords : span.map((_, i) => b.pack(dwords[2 * i], dwords[2 * i + 1]));
  }
  const values = span.map((store) => b.bitcast(store.c, bits));
  if (bytes === 2) storePieces(words, at, values[0]);
  else storeDwords(words, at, bytes === 4 ? values : values.flatMap((value) => [b.low(value), b.high(value)]));
  return [];
}
