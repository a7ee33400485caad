import { spawnSync } from "node:child_process";
import process from "node:process";
import { expect, test } from "vitest";
import { check } from "../../../mod.ts";
import { describeWith, judge } from "../../judges.ts";
import { expectRuns, expectValid, llvmSource, outcome } from "./outcome.ts";
import { RandomFunction, runtime } from "./random_functions.ts";

const count = Number(process.env.CROSSLANE_SEEDS ?? 200);
const valid = (first: number) => Array.from({ length: count }, (_, i) => new RandomFunction(first + i));
const damaged = (first: number, cycles: boolean) => valid(first).map((fn) => (fn.damage(cycles), fn));

function moduleOf(functions: RandomFunction[]): string {
  const calls = functions.map(({ name }) => `call void @${name}()\ncall void @end()\n`).join("");
  return `${runtime}\n${functions.map(({ text }) => text).join("")}define i32 @main() {\n${calls}ret i32 0\n}`;
}

function expectTraces(functions: RandomFunction[], code: string | undefined): void {
  const lines = expectRuns(code).split("\n");
  functions.forEach((fn, i) => {
    const expected = fn.trace(), printed = lines[i].split(" ").slice(0, -1).map(Number);
    expect(printed.map((value, k) => expected[k] === null ? null : value), fn.text).toEqual(expected);
  });
}

describeWith(["opt-22", "lli-22"], "random functions", () => {
  test("a valid one is left untouched", () => {
    const text = moduleOf(valid(0));
    expectValid(text);
    expect(outcome(text)).toEqual({ code: outcome(text, []).code!, notes: [], warnings: [] });
  });

  test("`check` names the values that LLVM does", () => {
    const functions = damaged(10_000, false);
    // LLVM does not say which function a value is in, so each gets a name of its own.
    const rename = (words: string, fn: RandomFunction) => words.replaceAll("%v", `%${fn.name}v`);
    const text = runtime + functions.map((fn) => rename(fn.text, fn)).join("");
    const { violations } = check(llvmSource(text)), named = violations.map(({ message }) => message.split(" ")[0]);
    expect(named.toSorted()).toEqual(functions.flatMap((fn) => fn.violations.map((name) => rename(name, fn))).sort());
    expect(violations.filter(({ message }) => !message.includes("the path `b0`"))).toEqual([]);

    const { stderr } = spawnSync(judge("opt-22")!, ["-passes=verify", "-disable-output"], {
      input: text,
      maxBuffer: 1e8,
    });
    const theirs = [...`${stderr}`.matchAll(/dominate all uses!\n\s*(%\w+)/g)].map(([, name]) => name);
    expect(theirs.length).toBeGreaterThan(count / 2);
    expect(new Set(named)).toEqual(new Set(theirs));
  });

  test("a damaged one is refused just when the rules say, and otherwise does what they say", () => {
    const functions = damaged(20_000, false).filter((fn) => fn.violations.length > 0);
    const repairable = functions.filter((fn) => fn.repairable), hopeless = functions.filter((fn) => !fn.repairable);
    expect(Math.min(repairable.length, hopeless.length)).toBeGreaterThan(count / 10);
    expectTraces(repairable, outcome(moduleOf(repairable)).code);
    const { error, ...rest } = outcome(moduleOf(functions));
    expect(rest).toEqual({ notes: [], warnings: [] });
    expect(new Set(error!.match(/(?<=function )f\d+/g))).toEqual(new Set(hopeless.map(({ name }) => name)));
  });

  test("with values computed from themselves, the result verifies or is refused", () => {
    const functions = damaged(30_000, true),
      refused = outcome(moduleOf(functions)).error!.match(/(?<=function )f\d+/g)!;
    const rest = functions.filter(({ name }) => !refused.includes(name));
    expect(rest.length).toBeGreaterThan(count / 3);
    expectValid(outcome(moduleOf(rest)).code);
  });

  test("`dce` and `merge-blocks` keep what a general function does", () => {
    const functions = valid(40_000), text = moduleOf(functions), { code } = outcome(text, ["dce", "merge-blocks"]);
    expect(code!.length).toBeLessThan(0.9 * outcome(text, []).code!.length);
    expectTraces(functions, code);
  });
});
