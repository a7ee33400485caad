import { expect, test } from "vitest";
import { interpret } from "../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../executors/launch.ts";
import { parseModule } from "../../ir/text/mod.ts";
import { promoteScratch } from "../../passes/promote_slots/scratch.ts";
import { Random } from "../random.ts";
import { rowKernel } from "../row_kernels.ts";
import { expectRewrite, textAfter } from "./rewriting.ts";

const kernel = (body: string) =>
  rowKernel("privateBytes=18", `%low = ult %t, 3\n%high = ult 1, %t\n${body}`, { rowBytes: 128 });

/** Guarded accesses of every width that overlap, round a loop. */
function randomBody(random: Random): string {
  const lines = Array.from({ length: 14 }, (_, i) => {
    const bytes = random.pick([1, 2, 4, 4, 8]), type = `i${8 * bytes}`;
    const place = `private ${random.below(19 - bytes)}`, rest = `align=1 ${random.pick(["", "if %low", "if %high"])}`;
    return random.chance(0.5)
      ? `%x${i}: ${type} = load global %out + ${8 * i}\nstore ${place}, %x${i} ${rest}`
      : `%x${i}: ${type} = load ${place} ${rest}\nstore global %out + ${8 * i}, %x${i}`;
  });
  return `jump ^loop\n^loop:\n%n = phi [0, ^entry], [%next, ^loop]\n${lines.join("\n")}
    %next = add %n, 1\n%again = ult %n, %t\nbranch %again, ^loop, ^end\n^end:`;
}

test("random accesses give the same with no private memory", () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = new Random(seed), before = kernel(randomBody(random)), after = textAfter([promoteScratch], before);
    const data = Array.from({ length: 128 }, () => random.word() >>> 0);
    const launch = decodeLaunch({ grid: [1], block: [4], args: [{ type: "u32[]", data }] });
    expect(after).not.toMatch(/private|slot/);
    expect(interpret(parseModule(after), launch), `seed ${seed}`).toEqual(interpret(parseModule(before), launch));
  }
});

test.each([
  "store private %t, 1 align=1",
  "store private 16, 1",
  "store private 0, 1 volatile",
  "%old = atomic add private 0, 1",
])("`%s` keeps all of it in memory", (line) => expectRewrite(promoteScratch, kernel(`store private 4, %t\n${line}`)));
