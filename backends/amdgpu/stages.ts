/** Runs the stages of the back end on a program, and holds each to what it declared. */
import type { Fn } from "../../ir/function.ts";
import type { ModuleContext } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { printMachineInst } from "./mir/print.ts";
import type { Program } from "./mir/program.ts";
import type { MachineInvariant, MachineViolation, Stage } from "./mir/stage.ts";

/** How many violations of one invariant an error lists. */
const violationsShown = 8;

const has = (list: readonly MachineInvariant[] | undefined, { name }: MachineInvariant): boolean =>
  list?.some((invariant) => invariant.name === name) ?? false;

/**
 * Takes a program through stages, checking after each all that should hold. With `verify: "ends"` it checks only the
 * `essential` invariants, after the last. A violation is a `Refusal` that names the instruction, the target and the stage.
 *
 * @param fn The function that it came from.
 */
export function runStages(
  program: Program,
  stages: readonly Stage[],
  fn: Fn,
  { verify, module }: Pick<ModuleContext, "verify" | "module">,
  essential: readonly MachineInvariant[] = [],
): void {
  function demand(violations: readonly MachineViolation[], blame: string): void {
    if (violations.length === 0) return;
    throw new Refusal(
      violations.slice(0, violationsShown).map(({ message, inst }) => ({
        fn,
        message: `on ${program.target.name}, ${blame}: ${
          inst ? `\`${printMachineInst(program, inst)}\` ` : ""
        }${message}`,
        place: (inst && inst.origin >= 0 ? module.origins(inst.origin, fn) : null) ?? undefined,
        help: verify === "ends" ? "`--verify each` names the stage" : "this is a bug in the back end, not in the input",
      })),
    );
  }
  const checks = verify !== "ends";
  let held: readonly MachineInvariant[] = [];
  for (const stage of stages) {
    const { name, requires = [], establishes = [], breaks, promises = [] } = stage;
    const missing = requires.find((invariant) => !has(held, invariant));
    if (missing !== undefined) {
      throw new Error(`the stage \`${name}\` requires \`${missing.name}\`, which does not hold`);
    }
    const watches = checks ? promises.map((promise) => promise.watch(program)) : [];
    const changed = stage.run(program) !== false, before = held;
    held = [...held.filter((invariant) => !has(breaks, invariant) && !has(establishes, invariant)), ...establishes];
    if (!checks) continue;
    for (const invariant of held) {
      if (!changed && has(before, invariant)) continue;
      demand(invariant.check(program), `the stage \`${name}\` broke the invariant \`${invariant.name}\``);
    }
    watches.forEach((check, i) => demand(check(), `the stage \`${name}\` broke its promise \`${promises[i].name}\``));
  }
  if (checks) return;
  for (const invariant of essential) {
    demand(invariant.check(program), `some stage broke the invariant \`${invariant.name}\``);
  }
}
