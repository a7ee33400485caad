/** The rule of SSA. */
import { type EarlyUse, earlyUses } from "../../ir/checks/dominance.ts";
import type { Fn } from "../../ir/function.ts";
import { General } from "../../ir/general/ops.ts";
import { valueName } from "../../ir/general/print/names.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { printInst } from "../../ir/text/print.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";
import type { Problem } from "../refusal.ts";
import { describeDefinition, describeUse, problemAt, Witnesses } from "./early_use.ts";

/** How many violations in core IR quote their definition. Finding a place may be slow, and a phi may be long. */
const quoted = 100;

const help = "join the values of the paths with a phi, or move the definition to where it dominates the use; " +
  "`--passes repair-dominance` guesses what was meant";

function inCoreIr({ value, user, block }: EarlyUse, path: string | null, module: Module, quote: boolean): Problem {
  const place = quote && value.origin >= 0 ? module.origins(value.origin, block.fn) : null;
  const source = place === null ? "" : ` (from ${place.where}: ${place.text})`;
  const definition = quote ? `\`${printInst(value, module)}\`${source}` : `%${value.id}`;
  if (value.block === block) {
    return { inst: user, message: `%${value.id} is used before its definition in ^${block.id}, ${definition}`, help };
  }
  const use = user.op === Op.phi ? `on the edge from ^${block.id} to ^${user.block?.id}` : `in ^${block.id}`;
  const avoiding = path === null ? "not every path there passes" : `the path ${path} avoids`;
  const message = `%${value.id} is used ${use}, but ${avoiding} its definition in ^${value.block!.id}, ${definition}`;
  return { inst: user, message, help };
}

function inGeneralFunction(use: EarlyUse, path: string | null, module: Module): Problem {
  const { value, user, block } = use, route = path === null ? "a path" : `the path ${path}`;
  const miss = value.op === General.invoke
    ? "avoids the edge on which the invoke returns"
    : value.block === block
    ? "meets the use before the definition"
    : "avoids the definition";
  const message = `${valueName(value)} is defined by ${describeDefinition(value, module)} and used by ${
    describeUse(use)
  }, but ${route} ${miss}`;
  return problemAt(user, module, message, help);
}

/**
 * One use for each value that an instruction takes, and for each edge of a phi. A message about core IR quotes the whole
 * instruction, so there a phi has just one: more would take quadratic space.
 */
function distinct(uses: readonly EarlyUse[], fn: Fn): EarlyUse[] {
  const lastUser = new Int32Array(fn.idLimit).fill(-1);
  return uses.filter(({ value, user }, i) => {
    if (user.op === Op.phi) return fn.detail !== null || uses[i - 1]?.user !== user;
    const repeated = lastUser[value.id] === user.id;
    lastUser[value.id] = user.id;
    return !repeated;
  });
}

/** Each value is defined on every path to each of its uses. */
export const dominance: Invariant<"dominance"> = defineInvariant({
  name: "dominance",
  summary: "Every use of a value in a reachable block is dominated by its definition.",
  check(fn, { module }) {
    const uses = earlyUses(fn);
    if (uses.length === 0) return [];
    const witnesses = new Witnesses(fn);
    if (fn.detail === null) {
      return distinct(uses, fn).map((use, i) => inCoreIr(use, witnesses.path(use), module, i < quoted));
    }
    return distinct(uses, fn).sort((x, y) => x.user.origin - y.user.origin)
      .map((use) => inGeneralFunction(use, witnesses.path(use), module));
  },
});
