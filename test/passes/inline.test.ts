import { expect, test } from "vitest";
import { interpret } from "../../executors/interpreter/mod.ts";
import type { Module } from "../../ir/module.ts";
import { parseModule, printModule } from "../../ir/text/mod.ts";
import { inline } from "../../passes/inline.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { randomProgram, runChecked } from "../programs.ts";

function inlined(text: string): Module {
  const module = parseModule(text);
  runChecked(module, [inline]);
  return module;
}

const print = (module: Module) => printModule(module, { origins: false });

test("returns meet in a phi, and the callee is dropped", () => {
  expect(print(inlined(`
    function @abs(%x: i32) -> i32 {
      %negative = slt %x, 0
      branch %negative, ^flip, ^keep
    ^flip:
      %y = sub 0, %x
      return %y
    ^keep:
      return %x
    }
    function @unused()
    kernel @k {
      %lane = laneId
      %y = call @abs(%lane)
      store shared 0, %y
      return
    }`))).toBe(`kernel @k {
^0:
  %0 = laneId
  jump ^1
^1:
  %1 = slt %0, 0
  branch %1, ^2, ^3
^2:
  %2 = sub 0, %0
  jump ^4
^3:
  jump ^4
^4:
  %3: i32 = phi [%2, ^2], [%0, ^3]
  store shared 0, %3
  return
}
`);
});

test("copies keep their origins", () => {
  const module = inlined(
    'kernel @k {\ncall @f()\nreturn\n}\nfunction @f() {\nbarrier at "+0x8" "s_barrier"\nreturn\n}',
  );
  expect(printModule(module)).toMatch(/barrier +at "\+0x8" "s_barrier"/);
});

test("a callee that never returns, and a call that is its own argument", () => {
  const module = inlined(`kernel @k {
      %x = call @spin()
      store shared 0, %x
      return
    ^dead:
      %y = call @same(%y)
      store shared 4, %y
      return
    }
    function @spin() -> i32 {
      jump ^again
    ^again: jump ^again
    }
    function @same(%x: i32) -> i32 {
      return %x
    }`);
  expect(print(module).match(/store.*/g)!.sort()).toEqual(["store shared 0, undef", "store shared 4, undef"]);
});

/** Functions `@f0` to `@f<depth>`, of which each calls the next some times. */
function tower(depth: number, calls: number): string {
  const level = (i: number) =>
    `function @f${i}() {\n${i < depth ? `call @f${i + 1}()\n`.repeat(calls) : "barrier\n"}return\n}`;
  return Array.from({ length: depth + 1 }, (_, i) => level(i)).join("\n");
}

const callingTower = "kernel @k {\ncall @f0()\nreturn\n}\n";

test("a module with no kernels keeps its functions", () => {
  expect(print(inlined(tower(3, 2))).split("function").slice(1).map((text) => text.split("barrier").length - 1))
    .toEqual([8, 4, 2, 1]);
});

test("calls nested 20,000 deep, and 20,000 in a row", () => {
  expect(inlined(callingTower + tower(20_000, 1)).functions[0].blocks.length).toBe(2 * 20_001 + 1);
  expect(print(inlined(callingTower + tower(1, 20_000))).match(/barrier/g)).toHaveLength(20_000);
});

test.each([
  ["f0, which is recursive", "function @f0() {\ncall @g()\nreturn\n}\nfunction @g() {\ncall @f0()\nreturn\n}", "10:1"],
  ["f0, which has no body", "function @f0()", "2:1"],
  ["would add over 4000000 instructions", tower(1100, 2), "2:1"],
  ["takes an i64 ballot, but the kernel's wave has 32", "function @f0() {\n%b: i64 = ballot true\nreturn\n}", "6:1"],
])("refuses: %s", (message, functions, where) => {
  const module = parseModule(callingTower + functions);
  expect.assertions(2);
  try {
    runChecked(module, [inline]);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    expect(error.message).toContain(message);
    expect(module.origins(error.problems[0].inst!.origin, module.functions[0])?.where).toBe(where);
  }
});

/** Some lanes call `@body` from a loop with a divergent exit, and each records who is with it afterwards. */
const caller = `
^entry:
  %arguments = arguments
  %log: i64 = load constant %arguments + 8
  %lane = threadIndex
  %rounds = urem %lane, 3
  jump ^loop
^loop:
  %round = phi [0, ^entry], [%next, ^latch]
  %sum = phi [0, ^entry], [%joined, ^latch]
  %next = add %round, 1
  %turn = urem %lane, 5
  %calls = ne %turn, %round
  branch %calls, ^call, ^latch
^call:
  %first = call @middle(%sum)
  %second = call @middle(%first)
  jump ^latch
^latch:
  %partial = phi [%sum, ^loop], [%second, ^call]
  %here = ballot true
  %joined = add %partial, %here
  %again = ult %round, %rounds
  branch %again, ^loop, ^exit
^exit:
  %wide: i64 = zext %lane
  %offset = shl %wide, 2
  %address = add %log, %offset
  store global %address, %joined
  return
}
function @middle(%sum: i32) -> i32 {
  %lane = laneId
  %early = eq %lane, 7
  branch %early, ^leave, ^stay
^leave:
  return 1
^stay:
  call @body()
  %here = ballot true
  %scaled = mul %sum, 31
  %result = add %scaled, %here
  return %result
}
`;

test("random callees give the same results, and lanes meet after a call as they did", () => {
  for (let seed = 0; seed < 60; seed++) {
    const { module: program, launch } = randomProgram(seed, {
      crossLane: true,
      memory: false,
      deadCode: true,
      groups: 1,
    });
    const [header, body] = print(program).split(/(?=^\^0:)/m);
    const text = `${header}${caller}function @body() {\n${body}`;
    expect(interpret(inlined(text), launch), `seed ${seed}`).toEqual(interpret(parseModule(text), launch));
  }
});
