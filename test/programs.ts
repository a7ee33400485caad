/** Random programs, and checks that run passes on a module in place, for tests that go on to look at it. */
import { expect } from "vitest";
import { interpret, type InterpreterOptions } from "../executors/interpreter/mod.ts";
import type { Module } from "../ir/module.ts";
import { defaultHost, type Host } from "../pipeline/host.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { wellFormed } from "../pipeline/invariants/well_formed.ts";
import type { Invariant, Pass } from "../pipeline/plugin.ts";
import { type ProgramOptions, type RandomProgram, randomProgram } from "../testing/programs.ts";

export { type ProgramOptions, type RandomProgram, randomProgram };

/** Runs passes on a module, and after each checks every invariant that should hold and every promise that it made. */
export function runChecked(module: Module, passes: readonly Pass[], host: Host = defaultHost, label = ""): void {
  const context = { host, module, warn() {} }, bodies = () => module.functions.filter((fn) => fn.blocks.length > 0);
  let held: Invariant[] = [wellFormed, dominance];
  for (const pass of passes) {
    const watches = pass.promises.flatMap((promise) => bodies().map((fn) => promise.watch(fn, context)));
    if (pass.runModule !== undefined) pass.runModule(module, context);
    else for (const fn of bodies()) pass.run(fn, context);
    held = [...new Set([...held.filter((invariant) => !pass.breaks.includes(invariant)), ...pass.establishes])];
    for (const invariant of held) {
      const messages = bodies().flatMap((fn) => invariant.check(fn, context)).map(({ message }) => message);
      expect(messages, `${label}${invariant.name} after ${pass.name}`).toEqual([]);
    }
    const broken = watches.flatMap((check) => check()).map(({ message }) => message);
    expect(broken, `${label}the promises of ${pass.name}`).toEqual([]);
  }
}

/** Runs passes on a random program as {@link runChecked} does, and expects the same buffers before and after. */
export function expectSameResult(
  seed: number,
  passes: readonly Pass[],
  { host, undefinedWord, ...options }: ProgramOptions & Pick<InterpreterOptions, "undefinedWord"> & { host?: Host } =
    {},
): RandomProgram {
  const { module, launch } = randomProgram(seed, options), before = interpret(module, launch);
  runChecked(module, passes, host, `seed ${seed}: `);
  for (const [index, bytes] of interpret(module, launch, { undefinedWord, maxSteps: 50e6 })) {
    const difference = bytes.findIndex((byte, offset) => byte !== before.get(index)![offset]);
    expect(difference, `seed ${seed}: the first changed byte of args[${index}]`).toBe(-1);
  }
  return { module, launch };
}
