/**
 * Shrinks a case by delta debugging: each edit is tried at half of the places that suit it, then at each quarter, and so
 * on down to single instructions, until nothing smaller fails in the same way.
 */
import { extract } from "../../frontends/ir/extract.ts";
import type { Module } from "../../ir/module.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { type Case, caseOf, instructionsIn, loaderOf, simplerLaunches } from "./cases.ts";
import { type Edit, edits, lastEdits, storeAtOnce, tidyings } from "./edits.ts";

/** A case that can be shrunk no further. */
export interface Shrunk extends Case {
  readonly instructions: number;
  /** How many it had at the start. */
  readonly originally: number;
}

/** Yields each candidate and is told whether it still fails, so that one search serves tests that wait and that do not. */
export type Search<Result> = Generator<Case, Result, boolean>;

/** Edges count, so that a jump is smaller than a branch. */
function sizeOf(module: Module): number {
  const edges = module.functions.flatMap(({ blocks }) => blocks.flatMap(({ successors }) => successors));
  return instructionsIn(module).length + module.functions.length + edges.length;
}

/** The module less the functions from `start` to `end`. In scalar IR, one that is still called stays. */
function withoutFunctions(module: Module, start: number, end: number): Module {
  const kept = [...module.functions.keys()].filter((index) => index < start || index >= end);
  if (module.detail === undefined) return extract(module, kept);
  return { ...module, functions: kept.map((index) => module.functions[index]) };
}

/** The module less the fields that a launch does not give. */
function withoutFacts(module: Module): Module {
  for (const fn of module.functions) {
    if (fn.kernel === null) continue;
    const given = fn.kernel.arguments.filter(({ holds }) => ["value", "buffer", "packed"].includes(holds));
    fn.kernel = { ...fn.kernel, arguments: given };
  }
  return module;
}

class Shrinker {
  private load: () => Module;
  /** The best case, for looking at. */
  private module: Module;
  private size: number;
  private tidy = tidyings[0];
  /** The candidates that have passed since the best case last changed. */
  private readonly passed = new Set<string>();

  constructor(private best: Case) {
    this.module = (this.load = loaderOf(best))();
    this.size = sizeOf(this.module);
  }

  *run(): Search<Shrunk> {
    const originally = instructionsIn(this.module).length;
    for (;;) {
      const before = this.best;
      yield* this.simplifyLaunch();
      yield* this.dropFunctions();
      yield* this.round(this.best.launch === undefined ? edits : [storeAtOnce, ...edits]);
      if (before === this.best) yield* this.round(lastEdits);
      // What fails may need no use, and then the store that kept it alive can go.
      if (before === this.best) yield* this.round(edits, tidyings.slice(1));
      if (before === this.best) break;
    }
    yield* this.offer(withoutFacts(this.load()), 1);
    if (this.module.data !== null) yield* this.offer({ ...this.load(), data: null }, 1);
    return { ...this.best, instructions: instructionsIn(this.module).length, originally };
  }

  private *round(chosen: readonly Edit[], ways = tidyings): Search<void> {
    for (this.tidy of ways) {
      const tidied = this.load();
      tidied.functions.forEach(this.tidy);
      if (sizeOf(tidied) === this.size || (yield* this.offer(tidied))) break;
    }
    for (let span = 2 ** Math.floor(Math.log2(this.size)); span >= 1; span /= 2) {
      for (const edit of chosen) if (span === 1 || !edit.singly) yield* this.sweep(edit, span);
    }
  }

  /** Goes from the end, where one edit frees the most, with `span` places at a time. */
  private *sweep(edit: Edit, span: number): Search<void> {
    let count = instructionsIn(this.module).filter(edit.suits).length;
    // A wider span has already been tried at all of them.
    if (span > 1 && count <= span / 2) return;
    for (let done = 0; done < count;) {
      const module = this.load(), places = instructionsIn(module).filter(edit.suits);
      // The first value that is wrong has the least behind it.
      if (edit !== storeAtOnce) places.reverse();
      for (const inst of places.slice(done, done + span)) {
        if (inst.block !== null && edit.suits(inst)) edit.apply(inst, inst.block.fn);
      }
      module.functions.forEach(this.tidy);
      if (yield* this.offer(module)) count = instructionsIn(this.module).filter(edit.suits).length;
      else done += span;
    }
  }

  private *dropFunctions(): Search<void> {
    for (let span = this.module.functions.length >> 1; span >= 1; span >>= 1) {
      for (let start = 0; start < this.module.functions.length;) {
        if (!(yield* this.offer(withoutFunctions(this.load(), start, start + span)))) start += span;
      }
    }
  }

  private *simplifyLaunch(): Search<void> {
    for (let index = 0; this.best.launch !== undefined;) {
      const launch = simplerLaunches(this.best.launch)[index++];
      if (launch === undefined) return;
      if (!(yield { ...this.best, launch })) continue;
      this.best = { ...this.best, launch };
      this.passed.clear();
      index = 0;
    }
  }

  /** Takes a module for the best case if it is smaller, or no more than `slack` short of that, and still fails. */
  private *offer(module: Module, slack = 0): Search<boolean> {
    const candidate = sizeOf(module) < this.size + slack ? caseOf(module, this.best.launch) : undefined;
    if (candidate === undefined || this.passed.has(candidate.text)) return false;
    this.passed.add(candidate.text);
    if (!(yield candidate)) return false;
    try {
      // Reading may add to it, as LLVM's front end does in declaring intrinsics.
      const load = loaderOf(candidate), read = load();
      if (sizeOf(read) >= this.size + slack) return false;
      [this.module, this.load, this.size] = [read, load, sizeOf(read)];
    } catch (thrown) {
      if (thrown instanceof Refusal) return false;
      throw thrown;
    }
    this.best = candidate;
    this.passed.clear();
    return true;
  }
}

/** Searches for the smallest case that fails as this one does. */
export function shrink(start: Case): Search<Shrunk> {
  return new Shrinker(start).run();
}
