/**
 * The invariant that each access is one instruction of a host such as baseline Vulkan.
 *
 * Shared and private memory are arrays of words there, and two arrays cannot overlap. Private words are i32. Shared
 * words are i32 too, except in a function with a 64-bit atomic on shared memory, where they are all i64. A host with
 * `narrowAccesses` has bytes and halves there as well. What is left to the back end is to keep an index in bounds: past
 * the end of shared memory a load or an atomic gives zero.
 */
import { accessBytes, accessesTo, accessType, isAccess } from "../../ir/accesses.ts";
import { defineAnalysis } from "../../ir/analyses/analysis.ts";
import { uses } from "../../ir/analyses/uses.ts";
import { Update, type UpdateInfo, updateOf } from "../../ir/atomics.ts";
import type { Fn } from "../../ir/function.ts";
import { imageUpdateOf } from "../../ir/graphics/images.ts";
import type { Inst } from "../../ir/instruction.ts";
import { alignmentOf, isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op, ops } from "../../ir/ops.ts";
import { bitWidth, isFloat, Type, typeNames } from "../../ir/types.ts";
import type { Host } from "../host.ts";
import { defineInvariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** The updates that every host has, on memory and on images. */
export const integerUpdates: readonly UpdateInfo[] = [
  Update.exchange,
  Update.compareExchange,
  Update.add,
  Update.sub,
  Update.and,
  Update.or,
  Update.xor,
  Update.umin,
  Update.umax,
  Update.smin,
  Update.smax,
];

/** Whether an atomic is an unsigned minimum or maximum on global memory, whose result nothing uses. */
export function isBareExtreme({ aux, block, id }: Inst): boolean {
  const update = updateOf(aux);
  if ((update !== Update.umin && update !== Update.umax) || spaceOf(aux) !== Space.global) return false;
  const { start } = uses(block!.fn);
  return start[id] === start[id + 1];
}

/** Whether a host has an atomic's update, on global memory or on an array of integers in shared memory. */
export function hostHasUpdate(host: Host, atomic: Inst): boolean {
  const update = updateOf(atomic.aux);
  if (update !== Update.fadd) return integerUpdates.includes(update);
  return host.floatAtomicAdd && atomic.type === Type.f32 && spaceOf(atomic.aux) === Space.global;
}

/** Whether a host can load and store an i8 or i16 in shared or private memory. */
export function hasNarrow({ narrowAccesses }: Host, space: Space, volatile: boolean): boolean {
  return narrowAccesses === true || (narrowAccesses === "shared" && space === Space.shared && !volatile);
}

/** The type of the words of shared memory, in a function that has `plain-memory`: that of its widest access. */
const sharedWord: (fn: Fn) => Type = defineAnalysis("code", (fn) => {
  const first = accessesTo(fn, Space.shared).find((inst) => accessBytes(inst) >= 4);
  return first !== undefined && accessBytes(first) === 8 ? Type.i64 : Type.i32;
});

const guardedOps = ops.filter((op) => op.guarded);

function fault(inst: Inst, host: Host, word: Type): string | null {
  const { op } = inst, kills = op === Op.demote && inst.block!.fn.kernel?.stage?.kind === "fragment";
  if (!isAccess(inst) && op.needs === null && !kills) return "has no counterpart on the host";
  if (!inst.a.isAllOnes) return "has a guard";
  if (op === Op.imageAtomic && !integerUpdates.includes(imageUpdateOf(inst))) return "is an atomic that the host lacks";
  if (!isAccess(inst)) return null;
  const space = spaceOf(inst.aux), type = accessType(inst);
  if (space === Space.generic) return "has a generic address";
  if (alignmentOf(inst.aux) < accessBytes(inst)) return "is not aligned to its size";
  const narrow = bitWidth(type) < 32 && hasNarrow(host, space, isVolatile(inst.aux));
  if (space === Space.private && type !== Type.i32 && !narrow) return "is not an i32 word of private memory";
  if (space === Space.shared && bitWidth(type) !== bitWidth(word) && !narrow) {
    return `is not an ${typeNames[word]} word of shared memory`;
  }
  if (inst.op.attribute === "access") return isFloat(type) ? "moves a float, not its bits" : null;
  if (space === Space.private) return "is an atomic on private memory";
  const tooWide = host.atomics64 === "extremes" && bitWidth(type) === 64 && !isBareExtreme(inst);
  return hostHasUpdate(host, inst) && !tooWide ? null : "is an atomic that the host lacks";
}

/** Accesses are unguarded, aligned, of whole words in shared and private memory, and of kinds that the host has. */
export const plainMemory = defineInvariant({
  name: "plain-memory",
  summary: "Every access is unguarded, naturally aligned and of a width and kind that the host has.",
  check(fn, { host }) {
    const problems: Problem[] = [], word = sharedWord(fn);
    for (const inst of fn.find(...guardedOps)) {
      const message = fault(inst, host, word);
      if (message !== null) problems.push({ message, inst });
    }
    return problems;
  },
});
