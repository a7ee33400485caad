import { describe, expect, test } from "vitest";
import { interpret } from "../../executors/interpreter/mod.ts";
import type { Module } from "../../ir/module.ts";
import { parseModule, printModule } from "../../ir/text/mod.ts";
import { linearize, linearizeWide } from "../../passes/linearize/mod.ts";
import { structurize } from "../../passes/structurize/mod.ts";
import { defaultHost } from "../../pipeline/host.ts";
import { smallKernel } from "../executors/interpreter/kernels.ts";
import { expectSameResult, runChecked } from "../programs.ts";

const print = (module: Module) => printModule(module, { origins: false });

function linearized(text: string): string {
  const module = parseModule(text);
  runChecked(module, [linearize]);
  return print(module);
}

/** What the 8 lanes of a `smallKernel` leave in its buffer, before the pass and after it. */
function results(body: string): number[][] {
  const { module, launch } = smallKernel(body, { block: [8] });
  const run = () => [...new Int32Array(interpret(module, launch, { maxSteps: 1e5 }).get(0)!.slice(0, 32).buffer)];
  const before = run();
  runChecked(module, [structurize, linearize]);
  return [before, run()];
}

describe("the shape of the output", () => {
  test("short sides run in turn under guards, and phis become selects", () => {
    expect(linearized(`kernel @k {
      ^entry:
        %lane = laneId
        %c = ult %lane, 5
        branch %c, ^then, ^else
      ^then:
        %x: i32 = load private %lane
        jump ^join
      ^else:
        store shared %lane, 1
        jump ^join
      ^join:
        %y = phi [%x, ^then], [7, ^else]
        store shared 0, %y
        return
      }`)).toMatchInlineSnapshot(`
        "kernel @k {
        ^0:
          %0 = laneId
          %1 = ult %0, 5
          %2 = not %1
          jump ^1
        ^1:
          %3: i32 = load private %0 if %1
          jump ^2
        ^2:
          store shared %0, 1 if %2
          jump ^3
        ^3:
          %4 = select %1, %3, 7
          store shared 0, %4
          return
        }
        "
      `);
  });

  test("a loop goes on while any lane is left, and holds what each lane left it with", () => {
    expect(linearized(`kernel @k {
      ^entry:
        %lane = laneId
        jump ^loop
      ^loop:
        %i = phi [0, ^entry], [%next, ^loop]
        %next = add %i, 1
        %more = ult %next, %lane
        branch %more, ^loop, ^done
      ^done:
        store shared 0, %next
        return
      }`)).toMatchInlineSnapshot(`
        "kernel @k {
        ^0:
          %0 = laneId
          jump ^1
        ^1:
          %1: i32 = phi [0, ^0], [%8, ^1]
          %2: i1 = phi [true, ^0], [%6, ^1]
          %3: i32 = phi [0, ^0], [%4, ^1]
          %4 = add %3, 1
          %5 = ult %4, %0
          %6 = and %2, %5
          %7 = any %6
          %8 = select %2, %4, %1
          branch %7, ^1, ^2
        ^2:
          store shared 0, %8
          return
        }
        "
      `);
  });

  test("a side with a barrier is skipped by a vote, and a uniform load in it needs no guard", () => {
    expect(linearized(`kernel @k {
      ^entry:
        %lane = laneId
        %c = ult %lane, 5
        branch %c, ^then, ^join
      ^then:
        barrier
        %x: i32 = load shared 0
        jump ^join
      ^join:
        %y = phi [%x, ^then], [7, ^entry]
        store shared %lane, %y
        return
      }`)).toMatchInlineSnapshot(`
        "kernel @k {
        ^0:
          %0 = laneId
          %1 = ult %0, 5
          %2 = any %1
          branch %2, ^1, ^2
        ^1:
          barrier
          %3: i32 = load shared 0
          jump ^2
        ^2:
          %4: i32 = phi [undef, ^0], [%3, ^1]
          %5 = select %1, %4, 7
          store shared %0, %5
          return
        }
        "
      `);
  });
});

test("a branch on a uniform value that only some lanes define stays a plain branch", () => {
  const text = linearized(`kernel @k {
    ^entry:
      %lane = laneId
      %c = ult %lane, 5
      branch %c, ^define, ^join
    ^define:
      %group = groupId x
      %u = eq %group, 0
      jump ^join
    ^join:
      %v = phi [%u, ^define], [undef, ^entry]
      branch %v, ^wait, ^done
    ^wait:
      barrier
      jump ^done
    ^done:
      return
    }`);
  expect(text.match(/branch|any/g)).toEqual(["branch"]);
});

describe("code that no lane enters", () => {
  const nobody = "%c = ult 100, %t\nbranch %c, ^side, ^join";

  test("does not fault on a uniform address, or trap", () => {
    const body = `${nobody}\n^side:\n%x: i32 = load global 0\ntrap\njump ^join
      ^join:\n%y = phi [%x, ^side], [3, ^entry]\nstore global %own, %y\nreturn`;
    expect(results(body)).toEqual(Array(2).fill(Array(8).fill(3)));
  });

  test("does not run an endless uniform loop", () => {
    const body = `${nobody}\n^side:\n%x: i32 = load global %p\n%again = eq %x, 0\nbranch %again, ^side, ^join
      ^join:\nstore global %own, 3\nreturn`;
    expect(results(body)).toEqual(Array(2).fill(Array(8).fill(3)));
  });
});

describe("demote", () => {
  test("takes out only the lanes of its mask", () => {
    expect(results(`
        %c = ult %t, 3
        branch %c, ^side, ^join
      ^side:
        demote
        jump ^join
      ^join:
        %left = ballot true
        store global %own, %left
        return`)).toEqual(Array(2).fill([0, 0, 0, 0xf8, 0xf8, 0xf8, 0xf8, 0xf8]));
  });

  test("that empties a mask keeps the other lanes out of what follows", () => {
    expect(results(`
        %c = ult %t, 3
        branch %c, ^side, ^join
      ^side:
        demote
        barrier
        jump ^loop
      ^loop:
        %x: i32 = load global 0
        %again = eq %x, 0
        branch %again, ^loop, ^join
      ^join:
        store global %own, 1
        return`)).toEqual(Array(2).fill([0, 0, 0, 1, 1, 1, 1, 1]));
  });
});

test.each([
  ["a vote in a wave wider than the host's", "%v = any %c", 16, true],
  ["a vote in a wave as wide as the host's", "%v = any %c", 32, false],
  ["no dependence on the wave", "", 4, false],
])("linearize-wide and a kernel with %s", (_, statement, subgroupSize, changes) => {
  const module = parseModule(`kernel @k {
      %lane = laneId
      %c = ult %lane, 5
      branch %c, ^then, ^join
    ^then:
      ${statement}
      jump ^join
    ^join:
      return
    }`);
  runChecked(module, [linearizeWide], { ...defaultHost, subgroupSize });
  expect(print(module).includes("branch")).toBe(!changes);
});

test.each([8, 32, 64, 128])("random programs keep their results in waves of %i", (waveSize) => {
  for (let seed = waveSize * 10_000; seed < waveSize * 10_000 + 40; seed++) {
    const shape = { waveSize, block: waveSize + 5, groups: 1, padding: seed % 2 ? waveSize : 1 };
    const options = { ...shape, crossLane: true, divergence: [0.3, 0.6, 0.9][seed % 3], undefinedWord: 0x5bd1e995 };
    expectSameResult(seed, [structurize, linearize], options);
  }
});
