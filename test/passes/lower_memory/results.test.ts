import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { alignAccesses } from "../../../passes/align_accesses.ts";
import { lowerGeneric } from "../../../passes/lower_generic.ts";
import { lowerMemory } from "../../../passes/lower_memory/mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { structured } from "../../../pipeline/invariants/structured.ts";
import { expectSameResult, runChecked } from "../../programs.ts";
import { accessProgram } from "./programs.ts";

test.each([
  ["lower-generic", [lowerGeneric]],
  ["align-accesses", [alignAccesses]],
  ["lower-memory", [lowerGeneric, lowerMemory]],
  ["all three", [lowerGeneric, alignAccesses, lowerMemory]],
])("%s keeps the result of any mix of accesses", (_name, passes) => {
  for (let seed = 0; seed < 50; seed++) {
    const { module, launch } = accessProgram(seed), before = interpret(module, launch);
    const host = { ...defaultHost, floatAtomicAdd: seed % 2 === 0 };
    runChecked(module, passes, host, `seed ${seed}: `);
    expect(structured.check(module.functions[0], { host, module, warn() {} })).toEqual([]);
    expect(interpret(module, launch), `seed ${seed}`).toEqual(before);
  }
});

test("they keep the result on any graph", () => {
  for (let seed = 0; seed < 40; seed++) {
    expectSameResult(seed, [lowerGeneric, alignAccesses, lowerMemory], {
      crossLane: true,
      deadCode: true,
      padding: 32,
    });
  }
});
