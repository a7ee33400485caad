/** Every op of the IR, with its operands in every shape, on every target: it assembles, and gives the IR's result. */
import process from "node:process";
import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { ops } from "../../../ir/ops.ts";
import { describeWith } from "../../judges.ts";
import { type Case, casesOf, launchFor, moduleFor, threads } from "./shapes.ts";
import { build, expectAssembles, targets } from "./tools.ts";

const casesInKernel = 400;

/** The targets take turns at the cases. Five has no factor in common with the number of shapes. */
function kernelsFor(waveSize: number, turn: number): Case[][] {
  const all = ops.flatMap((op) => casesOf(op, waveSize)).filter((each, index, list) =>
    process.env.CROSSLANE_THOROUGH || index % 5 === turn || list[index - 1]?.op !== each.op
  );
  return Array.from(
    { length: Math.ceil(all.length / casesInKernel) },
    (_, i) => all.slice(i * casesInKernel, (i + 1) * casesInKernel),
  );
}

/** An approximate op may be a few units off, and any float op may give another NaN. */
function agrees({ op, label }: Case, actual: bigint, expected: bigint): boolean {
  const [, width] = /(?:-> | )f(\d+)(?: in .*)?$/.exec(label) ?? [];
  if (actual === expected || width === undefined) return actual === expected;
  const infinity = { 16: 0x7c00n, 32: 0x7f800000n, 64: 0x7ffn << 52n }[width]!;
  const isNan = (bits: bigint) => BigInt.asUintN(Number(width) - 1, bits) > infinity;
  return (isNan(actual) && isNan(expected)) || (op.approximate && actual - expected <= 4n && expected - actual <= 4n);
}

describeWith(["llvm-mc-22"], "every op in every shape", () => {
  test.each(targets.map((target) => ({ target, waveSize: target === "gfx900" || target === "gfx1100" ? 64 : 32 })))(
    "on $target in waves of $waveSize",
    ({ target, waveSize }) => {
      const wrong: string[] = [];
      for (const cases of kernelsFor(waveSize, targets.indexOf(target))) {
        const module = moduleFor(cases, waveSize), launch = launchFor(cases.length);
        const expected = new BigUint64Array(interpret(module, launch).get(1)!.buffer), built = build(module, target);
        expectAssembles(built.text(), target, waveSize);
        new BigUint64Array(built.run(launch).get(1)!.buffer).forEach((actual, cell) => {
          const each = cases[Math.floor(cell / threads)];
          if (agrees(each, actual, expected[cell])) return;
          wrong.push(
            `${each.label}: thread ${cell % threads} has ${actual.toString(16)}, not ${expected[cell].toString(16)}`,
          );
        });
      }
      expect(wrong.slice(0, 20)).toEqual([]);
    },
    300_000,
  );
});
