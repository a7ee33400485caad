/**
 * Gives each stack slot that is left an address in the kernel's private memory.
 *
 *     %a = slot 400 align=4                kernel @k privateBytes=404
 *     store private %a, %x            →    store private 4, %x
 */
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { noCalls } from "../pipeline/invariants/no_calls.ts";
import { scalar, scalarValues } from "../pipeline/invariants/scalar.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";
import { Refusal } from "../pipeline/refusal.ts";

/** The most that any GPU gives a lane. */
const maxPrivateBytes = 512 << 10;

/** The pass `place-slots`. */
export const placeSlots: Pass<"scalar-values" | "no-calls", "scalar", never> = definePass({
  name: "place-slots",
  summary: "Lays the stack slots out in private memory.",
  requires: [scalarValues, noCalls],
  establishes: [scalar],
  run(fn) {
    const slots = fn.find(Op.slot).sort((x, y) => y.aux - x.aux), { kernel } = fn;
    if (slots.length === 0) return;
    if (kernel === null) {
      throw new Refusal({ inst: slots[0], message: "only a kernel has private memory for a stack slot" });
    }
    // Address 0 is left empty, since it is the null pointer on some targets.
    let end = Math.max(kernel.privateBytes, 1);
    for (const slot of slots) {
      const address = Math.ceil(end / slot.aux) * slot.aux;
      end = address + Math.max(slot.imm, 1);
      if (end > maxPrivateBytes) {
        throw new Refusal({ inst: slot, message: `the kernel's stack passes the limit of ${maxPrivateBytes} bytes` });
      }
      fn.replace(slot, fn.constant(Type.i32, address));
    }
    fn.kernel = { ...kernel, privateBytes: Math.ceil(end / 4) * 4 };
  },
});
