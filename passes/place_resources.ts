/**
 * Gives what the code still uses of its resource plan a place in the argument block, and drops the plan's other values,
 * so that a host reads no more of the guest than it must.
 *
 * ```
 * %x: i32 = planned 7      →     %x: i32 = load constant (arguments) + 16      ; field value 0 offset=16
 * ```
 */
import { LiveValues } from "../ir/analyses/live_values.ts";
import { Builder } from "../ir/builder.ts";
import type { Descriptor, PlanField, PlanValue, ResourcePlan } from "../ir/graphics/plan.ts";
import { access, Space } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { bitWidth } from "../ir/types.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { definePass } from "../pipeline/plugin.ts";

/** The pass `place-resources`. */
export const placeResources = definePass({
  name: "place-resources",
  summary: "Turns the values and buffer addresses of a resource plan into fields of the argument block.",
  requires: [scalar],
  run(fn) {
    const { kernel } = fn, plan = kernel?.resources;
    if (kernel === null || plan === undefined) return;
    LiveValues.sweep(fn);
    const b = new Builder(fn).before(fn.entry.first!), fields = [...plan.fields], offsets = new Map<string, number>();
    const uses = fn.find(Op.bufferAddress, Op.bufferBytes, Op.planned),
      block = uses.length > 0 && b.nullary(Op.arguments);
    let end = kernel.argumentBytes;
    for (const inst of uses) {
      const holds = inst.op === Op.planned ? "value" : inst.op === Op.bufferBytes ? "bufferBytes" : "bufferAddress";
      const key = `${holds} ${inst.imm}`, bytes = bitWidth(inst.type) / 8;
      if (!offsets.has(key)) {
        const offset = Math.ceil(end / bytes) * bytes;
        offsets.set(key, offset);
        fields.push({ offset, holds, index: inst.imm });
        end = offset + bytes;
      }
      fn.replace(
        inst,
        b.before(inst).load(inst.type, fn.true, block || inst, offsets.get(key)!, access(Space.constant, bytes)),
      );
    }
    fn.kernel = { ...kernel, argumentBytes: end, resources: pruned({ ...plan, fields }) };
  },
});

/** The same plan with each value that its other parts name put through `change`. */
function withValues(plan: ResourcePlan, change: (value: number) => number): ResourcePlan {
  const described = <Item extends Descriptor>(item: Item): Item => ({ ...item, words: item.words.map(change) });
  const optional = (value: number | null): number | null => value === null ? null : change(value);
  return {
    values: plan.values,
    images: plan.images.map(described),
    samplers: plan.samplers.map(described),
    buffers: plan.buffers.map((each) => ({
      ...described(each),
      address: optional(each.address),
      bytes: optional(each.bytes),
    })),
    fields: plan.fields.map((each): PlanField =>
      each.holds === "value" ? { ...each, index: change(each.index) } : each
    ),
    assumptions: plan.assumptions.map((each) => ({ ...each, value: change(each.value) })),
  };
}

function pruned(plan: ResourcePlan): ResourcePlan {
  const needed = new Uint8Array(plan.values.length), places: number[] = [], values: PlanValue[] = [];
  withValues(plan, (value) => needed[value] = 1);
  for (let value = needed.length - 1; value >= 0; value--) {
    if (needed[value]) { for (const operand of plan.values[value].operands) needed[operand] = 1; }
  }
  plan.values.forEach((each, value) => {
    if (needed[value]) places[value] = values.push({ ...each, operands: each.operands.map((old) => places[old]) }) - 1;
  });
  return { ...withValues(plan, (value) => places[value]), values };
}
