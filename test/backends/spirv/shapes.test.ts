/** The forms that are printed for a driver's sake give what the interpreter does. */
import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../../executors/launch.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { describeWith } from "../../judges.ts";
import { disassemble, emitValid, useLavapipe, wordsOf } from "../../vulkan.ts";

const kernelOf = (body: string) =>
  `kernel @k {
    argument buffer
  ^entry:
    %block = arguments
    %base: i64 = load constant %block
    %t = threadIndex
    %at = shl %t, 4
    %wide: i64 = zext %at
    %p = add %base, %wide
    ${body}
    return
  }`;

/** A loop with a test in the middle. The latch's flag is a phi, or the test itself. */
const loopWithBreak = (sides: string, again: string) =>
  kernelOf(`jump ^loop
  ^loop:
    %n: i32 = phi [0, ^entry], [%next, ^latch]
    %going = ult %n, %t
    %stop = not %going
    branch ${sides}
  ^body:
    %more = add %n, 2
    %small = ult %more, 7
    jump ^latch
  ^latch:
    %next: i32 = phi [%n, ^loop], [%more, ^body]
    %flag: i1 = phi [false, ^loop], [%small, ^body]
    %twice = add %next, %next
    branch ${again}
  ^end:
    store global %p, %twice
    store global %p + 4, %n`);

const vectors = kernelOf(`
  ${
  [0, 4, 8, 12].map((at) => `%v${at} = add %at, ${at + 1}\nstore shared %at + ${at}, %v${at} align=${at & -at || 16}`)
    .join("\n")
}
  barrier
  %from = xor %at, 16
  ${[0, 4, 8, 12].map((at) => `%w${at}: i32 = load shared %from + ${at} align=${at & -at || 16}`).join("\n")}
  ${[0, 4, 8, 12].map((at) => `store global %p + ${at}, %w${at}`).join("\n")}`);

describeWith(["lavapipe", "spirv-val", "spirv-dis"], "on lavapipe", () => {
  const lavapipe = useLavapipe(8);
  async function expectAsInterpreted(text: string, sharedBytes = 0) {
    const launch = decodeLaunch({
      grid: [1],
      block: [12],
      sharedBytes,
      args: [{ type: "u32[]", length: 48, fill: 9 }],
    });
    expect(wordsOf(await lavapipe.run(text, launch), 0)).toEqual(wordsOf(interpret(parseModule(text), launch), 0));
  }

  test.each([
    ["%going, ^body, ^latch", "%flag, ^loop, ^end"],
    ["%stop, ^latch, ^body", "%going, ^loop, ^end"],
    ["%going, ^body, ^latch", "%stop, ^end, ^loop"],
  ])("a loop that branches on %s and %s has a break", async (sides, again) => {
    const text = disassemble(emitValid(loopWithBreak(sides, again)).code), [, exit] = /OpLoopMerge (%\w+)/.exec(text)!;
    expect(text.match(new RegExp(`OpBranch.* ${exit}\\b`, "g"))).toHaveLength(2);
    await expectAsInterpreted(loopWithBreak(sides, again));
  });

  test.each([0, 8, 48, 56])("vectors stop at the end of %i bytes of shared memory", (bytes) => {
    return expectAsInterpreted(vectors, bytes);
  });
});
