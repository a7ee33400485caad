/** Runs the stages of the back end on programs, and holds each to what it declared. */
import type { ModuleContext } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { printMachineInst } from "./mir/print.ts";
import type { Program } from "./mir/program.ts";
import type { MachineInvariant, MachineViolation, Stage } from "./mir/stage.ts";

/** How many violations of one invariant an error lists. */
const violationsShown = 8;

const has = (list: readonly MachineInvariant[] | undefined, { name }: MachineInvariant): boolean =>
  list?.some((invariant) => invariant.name === name) ?? false;

/** Programs that take each step together. One that fails stops itself and those after it, so the first to fail is known. */
class Convoy {
  readonly #programs: readonly Program[];
  #going: number;
  #failure: unknown;

  constructor(programs: readonly Program[]) {
    this.#programs = programs;
    this.#going = programs.length;
  }

  each(step: (program: Program, index: number) => void): void {
    for (let index = 0; index < this.#going; index++) {
      try {
        step(this.#programs[index], index);
      } catch (thrown) {
        this.#failure = thrown;
        this.#going = index;
      }
    }
  }

  /** Throws what the first program to fail threw. */
  end(): void {
    if (this.#going === this.#programs.length) return;
    // A throw is blamed on the last function that was being looked at.
    for (const { source } of this.#programs.slice(this.#going + 1)) if (source !== null) source.focus = null;
    throw this.#failure;
  }
}

/**
 * Takes programs through stages, checking after each all that should hold. With `verify: "ends"` it checks only the
 * `essential` invariants, after the last. A violation is a `Refusal` that names the instruction, the target and the stage.
 *
 * All the programs take one stage before any takes the next, which keeps the stage's code in the processor's caches.
 */
export function runStages(
  programs: readonly Program[],
  stages: readonly Stage[],
  { verify, module }: Pick<ModuleContext, "verify" | "module">,
  essential: readonly MachineInvariant[] = [],
): void {
  function refuse(program: Program, violations: readonly MachineViolation[], blame: string): never {
    const fn = program.source ?? undefined;
    throw new Refusal(
      violations.slice(0, violationsShown).map(({ message, inst }) => ({
        fn,
        message: `on ${program.target.name}, ${blame}: ${
          inst ? `\`${printMachineInst(program, inst)}\` ` : ""
        }${message}`,
        place: (fn && inst && inst.origin >= 0 ? module.origins(inst.origin, fn) : null) ?? undefined,
        help: verify === "ends" ? "`--verify each` names the stage" : "this is a bug in the back end, not in the input",
      })),
    );
  }
  function demand(program: Program, invariant: MachineInvariant, culprit: string): void {
    const violations = invariant.check(program);
    if (violations.length > 0) refuse(program, violations, `${culprit} broke the invariant \`${invariant.name}\``);
  }
  const convoy = new Convoy(programs);
  function runChecked(stage: Stage, before: readonly MachineInvariant[], held: readonly MachineInvariant[]): void {
    const { name, promises = [] } = stage, culprit = `the stage \`${name}\``, changed: boolean[] = [];
    const watches = promises.map((): (() => readonly MachineViolation[])[] => []);
    promises.forEach((promise, k) => convoy.each((program) => watches[k].push(promise.watch(program))));
    convoy.each((program) => changed.push(stage.run(program) !== false));
    for (const invariant of held) {
      const isNew = !has(before, invariant);
      convoy.each((program, i) => (isNew || changed[i]) && demand(program, invariant, culprit));
    }
    promises.forEach((promise, k) =>
      convoy.each((program, i) => {
        const violations = watches[k][i]();
        if (violations.length > 0) refuse(program, violations, `${culprit} broke its promise \`${promise.name}\``);
      })
    );
  }
  let held: readonly MachineInvariant[] = [];
  for (const stage of stages) {
    const { name, requires, establishes, breaks } = stage, before = held;
    const missing = requires?.find((invariant) => !has(before, invariant));
    if (missing !== undefined) {
      throw new Error(`the stage \`${name}\` requires \`${missing.name}\`, which does not hold`);
    }
    held = before.filter((invariant) => !has(breaks, invariant) && !has(establishes, invariant)).concat(
      establishes ?? [],
    );
    if (verify === "ends") convoy.each((program) => stage.run(program));
    else runChecked(stage, before, held);
  }
  if (verify === "ends") {
    for (const invariant of essential) convoy.each((program) => demand(program, invariant, "some stage"));
  }
  convoy.end();
}
