/** Works out, before anything runs, which invariants hold after each step, and refuses a step that lacks one. */
import { listNames, UsageError } from "./diagnostic.ts";
import { wellFormed } from "./invariants/well_formed.ts";
import type { Module } from "../ir/module.ts";
import type { Backend, Frontend, Invariant, ModuleContext, Pass } from "./plugin.ts";

/** What takes the IR at the end of a pipeline: a back end, or an executor that runs it as it is. */
export interface Consumer<Output> extends Pick<Backend, "targets" | "defaultTarget" | "host"> {
  readonly name: string;
  readonly requires: readonly Invariant[];
  emit(module: Module, context: ModuleContext): Output;
}

/** A pass in its place. Every list of invariants here has `well-formed` first and the rest oldest first. */
export interface PlannedPass {
  readonly pass: Pass;
  /** All that holds after it. */
  readonly held: readonly Invariant[];
  /** The part of `held` that did not hold before it. */
  readonly gained: readonly Invariant[];
}

/** A pipeline whose every requirement is met. */
export interface Plan<Output> {
  readonly frontend: Frontend;
  readonly passes: readonly PlannedPass[];
  readonly consumer: Consumer<Output>;
  /** What holds after the front end. */
  readonly initial: readonly Invariant[];
  /** What the consumer counts on. */
  readonly final: readonly Invariant[];
}

/** Whether a list has an invariant of this one's name. Names are what the types go by, so the checks do too. */
export function names(list: readonly Invariant[], invariant: Invariant): boolean {
  return list.some(({ name }) => name === invariant.name);
}

function union(first: readonly Invariant[], second: readonly Invariant[]): Invariant[] {
  return [...first, ...second.filter((invariant) => !names(first, invariant))];
}

/** What a step declares, as far as the front end's claims depend on it. */
type Contract = Pick<Pass, "requires"> & Partial<Pick<Pass, "establishes">>;

/** What must hold after a front end that these steps follow. */
export function heldAfter(frontend: Frontend, steps: readonly Contract[] = []): Invariant[] {
  const { establishes: claims, verbatim, onDemand = [] } = frontend;
  return union(
    [wellFormed],
    claims.filter((claim) => {
      const first = steps.find(({ requires, establishes = [] }) => names(requires, claim) || names(establishes, claim));
      return first === undefined ? !names(onDemand, claim) : !verbatim || names(first.requires, claim);
    }),
  );
}

/** A front end that also claims these invariants, on its input's behalf. */
export function assuming(frontend: Frontend, assumed: readonly Invariant[]): Frontend {
  if (assumed.length === 0) return frontend;
  const onDemand = frontend.onDemand?.filter((invariant) => !names(assumed, invariant));
  return { ...frontend, establishes: union(frontend.establishes, assumed), onDemand, verbatim: true };
}

/**
 * Checks a pipeline. The error lists every missing invariant, with the pass that broke it if one did, and those of the
 * `available` passes that would supply it, and ends with any `furtherAdvice`.
 */
export function plan<Output>(
  frontend: Frontend,
  passes: readonly Pass[],
  consumer: Consumer<Output>,
  available: readonly Pass[] = [],
  furtherAdvice: readonly string[] = [],
): Plan<Output> {
  const initial = heldAfter(frontend, [...passes, consumer]), breakers = new Map<string, Pass>();
  const faults = new Set<string>(), advice = new Set<string>(), gaps = new Set<string>();
  let held = initial;

  function demand({ name: step, requires }: Pass | Consumer<Output>): void {
    for (const needed of requires) {
      if (names(held, needed)) continue;
      const breaker = breakers.get(needed.name), gap = `${needed.name} ${breaker?.name}`;
      // What mends it for the first step that needs it mends it for the rest.
      if (gaps.has(gap)) continue;
      gaps.add(gap);
      const why = breaker === undefined ? "nothing before it establishes" : `\`${breaker.name}\` breaks`;
      faults.add(`\`${step}\` requires \`${needed.name}\`, which ${why}`);
      const suppliers = [...new Set([...available, ...passes])].filter((pass) => names(pass.establishes, needed));
      const when = `${breaker === undefined ? "" : `after \`${breaker.name}\` and `}before \`${step}\``;
      const choices = suppliers.map((pass) => listNames([pass.name])).join(" or ");
      advice.add(`for \`${needed.name}\`, run ${choices || "a pass that establishes it"} ${when}`);
    }
  }

  const planned = passes.map((pass): PlannedPass => {
    demand(pass);
    const before = held;
    const kept = before.filter((invariant) => invariant === wellFormed || !names(pass.breaks, invariant));
    for (const invariant of before) if (!kept.includes(invariant)) breakers.set(invariant.name, pass);
    held = union(kept, pass.establishes);
    return { pass, held, gained: held.filter((invariant) => !names(before, invariant)) };
  });
  demand(consumer);
  if (faults.size > 0) {
    throw new UsageError(["the pipeline is incomplete", ...faults].join("\n"), ...advice, ...furtherAdvice);
  }

  const final = held.filter((invariant) => invariant === wellFormed || names(consumer.requires, invariant));
  return { frontend, passes: planned, consumer, initial, final };
}

/** The target that a consumer is to be given. Throws a `UsageError` if it has a choice, and this is not one of them. */
export function chooseTarget(consumer: Consumer<unknown>, given: string | undefined): string | undefined {
  const { name, targets, defaultTarget } = consumer, target = given ?? defaultTarget;
  if (targets === undefined || targets.includes(target!)) return target;
  throw new UsageError(
    target === undefined ? `\`${name}\` needs a target` : `\`${name}\` has no target \`${target}\``,
    `give \`--target\` one of ${listNames(targets, Infinity)}`,
  );
}
