/**
 * Mends each use that its definition does not dominate. It guesses at what was meant, so it is in no default list, and it
 * says what it did. docs/dominance.md has the rules.
 *
 * ```
 * left:  %v = load i32, ptr %slot        left:  %v = load i32, ptr %slot
 *        %h = call i32 @open()                  %h = call i32 @open()
 *        br label %join              →          br label %join
 * join:  %s = add i32 %v, %h             join:  %h.merged = phi i32 [ %h, %left ], [ poison, %entry ]
 *                                               %v.again = load i32, ptr %slot
 *                                               %s = add i32 %v.again, %h.merged
 * ```
 */
import { earlyUses } from "../../ir/checks/dominance.ts";
import { maxInstructions } from "../../ir/limits.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { definePass, type Pass } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { pureCalls } from "./pure_calls.ts";
import { Repair } from "./repair.ts";
import { Report } from "./report.ts";

/** The pass `repair-dominance`. */
export const repairDominance: Pass<never, "dominance", never> = definePass({
  name: "repair-dominance",
  summary: "Recomputes or merges each value that is used where it may not be defined. It guesses at intent.",
  establishes: [dominance],
  runModule(module, context) {
    const report = new Report(module), isPureCall = pureCalls(module);
    let room = maxInstructions;
    for (const fn of module.functions) {
      const uses = earlyUses(fn), { idLimit } = fn;
      if (uses.length > 0) new Repair(fn, uses, isPureCall, report, room).run();
      room -= fn.idLimit - idLimit;
    }
    if (report.refusals.length > 0) throw new Refusal(report.refusals);
    for (const note of report.notes) context.note?.(note);
    for (const warning of report.warnings) context.warn(warning);
  },
});
