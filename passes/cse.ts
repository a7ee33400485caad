/**
 * Replaces a pure instruction, or a load of constant memory, by an equal one that dominates it.
 *
 *     %a = add %x, %y                 %a = add %x, %y
 *     %b = add %y, %x            →    %c = mul %a, %a
 *     %c = mul %a, %b
 */
import { dominators } from "../ir/analyses/dominators.ts";
import type { Inst } from "../ir/instruction.ts";
import { isVolatile, Space, spaceOf } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { int32Table } from "../ir/side_tables.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { scalarValues } from "../pipeline/invariants/scalar.ts";
import { uniqueBallots } from "../pipeline/invariants/unique_ballots.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The pass `cse`. */
export const cse: Pass<"dominance" | "scalar-values", never, "unique-ballots"> = definePass({
  name: "cse",
  summary: "Removes instructions that repeat a dominating one.",
  requires: [dominance, scalarValues],
  breaks: [uniqueBallots],
  run(fn) {
    const tree = dominators(fn), bits = 33 - Math.clz32(fn.idLimit), mask = (1 << bits) - 1;
    // Open addressing: a slot holds an index into `seen`, plus one.
    const slots = int32Table(mask + 1), seen: Inst[] = [];
    for (const block of tree.preorder) {
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (!inst.op.pure && !isConstantLoad(inst)) continue;
        let slot = hash(inst) >>> 32 - bits;
        while (slots[slot] !== 0 && !equal(seen[slots[slot] - 1], inst)) slot = slot + 1 & mask;
        const earlier = slots[slot] === 0 ? null : seen[slots[slot] - 1];
        // In this order, one that does not dominate the block dominates no later one either.
        if (earlier !== null && (earlier.block === block || tree.dominates(earlier.block!, block))) {
          fn.replace(inst, earlier);
        } else slots[slot] = seen.push(inst);
      }
    }
  },
});

function isConstantLoad({ op, aux }: Inst): boolean {
  return op === Op.load && spaceOf(aux) === Space.constant && !isVolatile(aux);
}

const mix = (hash: number, word: number): number => Math.imul(hash ^ hash >>> 15 ^ word, 0x9e3779b1);

function hash(inst: Inst): number {
  const count = inst.operandCount, start = mix(inst.op.id << 4 | inst.type, inst.imm << 11 | inst.imm >>> 21);
  if (count < 2) return count === 0 ? start : mix(start, inst.a.id);
  const a = inst.a.id, b = inst.b.id, pair = mix(mix(start, Math.min(a, b)), Math.max(a, b));
  return count === 2 ? pair : mix(pair, inst.c.id);
}

function equal(x: Inst, y: Inst): boolean {
  if (x.op !== y.op || x.type !== y.type || x.imm !== y.imm || x.aux !== y.aux) return false;
  const count = x.operandCount;
  if (count < 2) return count === 0 || x.a === y.a;
  if (x.a === y.a && x.b === y.b) return count === 2 || x.c === y.c;
  return x.op.commutative && x.a === y.b && x.b === y.a;
}
