import { expect, test } from "vitest";
import { loops } from "../ir/analyses/loops.ts";
import { Op } from "../ir/ops.ts";
import { definePass } from "../pipeline/plugin.ts";
import { expectSameResult, randomProgram } from "./programs.ts";

const seeds = Array.from({ length: 60 }, (_, seed) => seed);
const everything = { crossLane: true, repeatedBallots: true, deadCode: true, endlessLoop: true, padding: 32 };

test("random programs are well-formed, end, and depend on no undefined value", () => {
  const nothing = definePass({ name: "nothing", run() {} });
  for (const seed of seeds) expectSameResult(seed, [nothing], { ...seed % 2 ? everything : {}, undefinedWord: -1 });
});

test("irreducible loops come only when they are allowed", () => {
  const count = (irreducible: boolean) =>
    seeds.filter((seed) =>
      loops(randomProgram(seed, { irreducible }).module.functions[0]).all.some((loop) => loop.irreducible)
    ).length;
  expect(count(false)).toBe(0);
  expect(count(true)).toBeGreaterThan(5);
});

test("a pass that changes the result is caught", () => {
  const wrong = definePass({
    name: "wrong",
    run: (fn) => fn.forEach((inst) => inst.op === Op.store && inst.imm === 0 && fn.remove(inst)),
  });
  expect(() => expectSameResult(1, [wrong], { memory: false })).toThrow("first changed byte of args[3]");
});
