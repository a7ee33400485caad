/** `crosslane/testing` fails where it should, and says why on a small case. */
import { expect, test } from "vitest";
import { Builder, definePass, dominance, noCalls, Op, scalar, structured } from "../../mod.ts";
import { applyPasses, assertKeepsContract, assertKeepsResult, assertRewrites } from "../../testing/mod.ts";
import { copyReturns, unsignedShift } from "../driver/planted.ts";
import { thrownBy } from "../saxpy.ts";

const shifting = (op: string, name = "y") =>
  `function @f(%x: i32) -> i32 {\n%${name} = ${op} %x, 3\nreturn %${name}\n}`;
const instructionsShown = ({ message }: Error) => message.split("is:\n")[1].match(/^ {2}(?!argument )/gm)!.length;

test("a rewrite is compared whatever the names, and a mismatch has both texts", () => {
  assertRewrites(unsignedShift, shifting("ashr"), shifting("lshr", "other"));
  expect(thrownBy(() => assertRewrites(unsignedShift, shifting("ashr")))).toMatchObject({
    message: expect.stringContaining("from line 3 on"),
    actual: expect.stringContaining("lshr"),
    expected: expect.stringContaining("ashr"),
  });
});

test("the text is held to what the pass requires, and the pass to its contract", () => {
  const calling = "function @f() {\ncall @f()\nreturn\n}";
  expect(() => applyPasses(definePass({ name: "p", requires: [noCalls], run() {} }), calling))
    .toThrow("the input violates the invariant `no-calls`");
  expect(() => applyPasses(definePass({ name: "p", establishes: [noCalls], run() {} }), calling))
    .toThrow("`p` claims to establish the invariant `no-calls`");
});

test("LLVM IR goes in and comes out", () => {
  expect(applyPasses([], "define i32 @f(i32 %x) {\n  ret i32 %x\n}\n")).toContain("ret i32 %x");
});

test("a changed result comes with its seed and a small program", () => {
  const error = thrownBy(() => assertKeepsResult(unsignedShift, { programs: { blocks: 2, memory: false } }));
  expect(error.message).toMatch(/^seed \d+, after `fold`: `unsigned-shift` changed the result.*ashr.*with the launch/s);
  expect(instructionsShown(error)).toBeLessThanOrEqual(20);
});

test("an invariant that a pass breaks unawares is found, unless it declares that", () => {
  const run = copyReturns.run!,
    error = thrownBy(() => assertKeepsContract(definePass({ name: "p", requires: [dominance], run })));
  expect(error.message).toContain("`p` broke the invariant `structured`");
  expect(instructionsShown(error)).toBeLessThanOrEqual(20);
  const honest = definePass({ name: "p", requires: [dominance], breaks: [structured], run });
  expect(assertKeepsContract(honest, { seeds: 8 })).toBeGreaterThan(0);
});

test("programs are given what a pass requires, and those that it changes are counted", () => {
  const idle = definePass({ name: "idle", requires: [structured, scalar], run() {} });
  const busy = definePass({ name: "busy", run: (fn) => void new Builder(fn).atEnd(fn.entry).nullary(Op.laneId) });
  expect([idle, busy].map((pass) => assertKeepsResult(pass, { seeds: 3 }))).toEqual([0, 3]);
});
