/** The rule of SSA. */
import { type EarlyUse, earlyUses } from "../../ir/checks/dominance.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { printInst } from "../../ir/text/print.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";

/** How many violations quote their definition. Finding a place may be slow, and a phi may be long. */
const quoted = 100;

function describe({ value, user, block }: EarlyUse, module: Module, quote: boolean): Problem {
  const place = quote && value.origin >= 0 ? module.origins(value.origin, block.fn) : null;
  const source = place === null ? "" : ` (from ${place.where}: ${place.text})`;
  const definition = quote ? `\`${printInst(value, module)}\`${source}` : `%${value.id}`;
  if (value.block === block) {
    return { inst: user, message: `%${value.id} is used before its definition in ^${block.id}, ${definition}` };
  }
  const use = user.op === Op.phi ? `on the edge from ^${block.id} to ^${user.block?.id}` : `in ^${block.id}`;
  return {
    inst: user,
    message: `%${value.id} is used ${use}, but not every path there passes its definition in ^${value.block!.id}, ` +
      definition,
    help: "join the values of the paths with a phi, or move the definition to a block that dominates the use",
  };
}

/** Each value is defined on every path to each of its uses. */
export const dominance: Invariant<"dominance"> = defineInvariant({
  name: "dominance",
  summary: "Every use of a value in a reachable block is dominated by its definition.",
  check: (fn, { module }) => earlyUses(fn).map((use, i) => describe(use, module, i < quoted)),
});
