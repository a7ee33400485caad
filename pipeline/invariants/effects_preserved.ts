import { isAccess } from "../../ir/accesses.ts";
import type { Fn } from "../../ir/function.ts";
import { generalOps } from "../../ir/general/ops.ts";
import type { Inst } from "../../ir/instruction.ts";
import { spaceOf, updateIdOf } from "../../ir/memory.ts";
import { Op, ops } from "../../ir/ops.ts";
import { uint8Table } from "../../ir/side_tables.ts";
import { defineGuarantee, type Guarantee } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** The effects that can happen: those that the entry reaches, constant branches and guards considered. */
const effectOps = ops.filter((op) => op.effect), allEffectOps = [...effectOps, ...generalOps.filter((op) => op.effect)];

function reachableEffects(fn: Fn): Inst[] {
  const reached = uint8Table(fn.blocks.length), work = [fn.entry];
  reached[0] = 1;
  while (work.length > 0) {
    const block = work.pop()!, last = block.last!;
    const decided = last.op === Op.branch && last.a.isConstant;
    for (const next of decided ? [block.successors[1 - last.a.imm]] : block.successors) {
      if (reached[next.id] === 0) work.push(next);
      reached[next.id] = 1;
    }
  }
  return fn.find(...fn.hasHadGeneralOps ? allEffectOps : effectOps)
    .filter((inst) => reached[inst.block!.id] === 1 && !(inst.op.guarded && inst.a.isZero));
}

/** What stays the same when a pass makes an effect anew, with other operands or another alignment. */
function kindOf(inst: Inst): string {
  const what = isAccess(inst) ? [spaceOf(inst.aux), updateIdOf(inst.aux), inst.c.type] : inst.imm;
  return `${inst.op.id} ${inst.origin} ${what}`;
}

/** The members of `these` that have no counterpart in `those`. */
function unmatched(these: readonly Inst[], those: readonly Inst[]): Inst[] {
  const counts = new Map<string, number>();
  for (const kind of those.map(kindOf)) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return these.filter((inst) => {
    const kind = kindOf(inst), left = counts.get(kind) ?? 0;
    counts.set(kind, left - 1);
    return left <= 0;
  });
}

/** Effects come from the op table, so a new op is covered as soon as it is there. */
export const effectsPreserved: Guarantee = defineGuarantee({
  name: "effects-preserved",
  summary: "No reachable store, atomic, output, barrier, fence or call is dropped or duplicated.",
  watch(fn) {
    const before = reachableEffects(fn);
    return (): Problem[] => {
      const after = reachableEffects(fn), sides = uint8Table(fn.idLimit);
      for (const inst of before) sides[inst.id] = 1;
      for (const inst of after) sides[inst.id] |= 2;
      const gone = before.filter(({ id }) => sides[id] === 1), made = after.filter(({ id }) => sides[id] === 2);
      return [
        ...unmatched(gone, made).map((inst) => ({ inst, message: `this ${inst.op.name} was dropped` })),
        ...unmatched(made, gone).map((inst) => ({ inst, message: `this ${inst.op.name} was added or duplicated` })),
      ];
    };
  },
});
