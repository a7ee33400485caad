/** What the repair tells the user. */
import type { EarlyUse } from "../../ir/checks/dominance.ts";
import { General } from "../../ir/general/ops.ts";
import { valueName } from "../../ir/general/print/names.ts";
import type { Inst } from "../../ir/instruction.ts";
import { maxInstructions } from "../../ir/limits.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { describeDefinition, describeUse, opcode, problemAt } from "../../pipeline/invariants/early_use.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";

/** How many of a value's uses a message lists. */
const usesShown = 3;

/** Why a value is not recomputed, if that follows from its instruction alone. */
export function whyUnrepeatable(value: Inst): string {
  const { op } = value;
  if (op === General.alloca || op === Op.slot) return "a copy would be another slot";
  if (op === General.orderedLoad) return "the load is volatile or atomic";
  if (op === General.load || op === Op.load) return "it is not a plain load from a stack slot";
  if (op === Op.phi) return "a phi depends on the edge that was taken";
  return op.effect ? `the ${opcode(value)} may have side effects` : "it depends on which lanes run it";
}

function listUses(uses: readonly EarlyUse[]): string {
  const shown = uses.slice(0, usesShown).map(describeUse).join(", ");
  return uses.length > usesShown ? `${shown} and ${uses.length - usesShown} more` : shown;
}

/** The messages of a module's repair. They wait until it is known that no function is refused. */
export class Report {
  readonly notes: Problem[] = [];
  readonly warnings: Problem[] = [];
  readonly refusals: Problem[] = [];
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  recomputed(value: Inst, uses: readonly EarlyUse[]): void {
    const how = value.op === General.load || value.op === Op.load ? "loaded again" : "recomputed";
    this.notes.push(problemAt(value, this.module, `${valueName(value)} is ${how} for ${listUses(uses)}`));
  }

  merged(value: Inst, why: string, phis: number, uses: readonly EarlyUse[]): void {
    const absent = value.block!.fn.detail === null ? "undef" : "poison";
    const message =
      `${valueName(value)} is merged with ${phis === 1 ? "a phi" : `${phis} phis`} for ${listUses(uses)}, ` +
      `and is ${absent} on the paths where it never ran; it is not recomputed because ${why}`;
    this.warnings.push(problemAt(value, this.module, message));
  }

  unmarked(slot: Inst): void {
    const message = `the lifetime markers of ${
      valueName(slot)
    } are removed, because they cannot follow it through a phi`;
    this.notes.push(problemAt(slot, this.module, message));
  }

  /** @param obstacle Why the value cannot be merged either. */
  refused(value: Inst, why: string, obstacle: string, use: EarlyUse): void {
    const needs = use.value === value ? "it" : `${valueName(use.value)}, which is computed from it`;
    const message = `cannot repair ${valueName(value)}, defined by ${describeDefinition(value, this.module)}: ` +
      `${describeUse(use)} needs ${needs}, but ${obstacle}, and it is not recomputed because ${why}`;
    const help = "define the value on the way to the use, or pass it through a stack slot";
    this.refusals.push(problemAt(use.user, this.module, message, help));
  }

  tooLarge(at: Inst): Refusal {
    return new Refusal(problemAt(at, this.module, `the repair would add over ${maxInstructions} instructions`));
  }
}
