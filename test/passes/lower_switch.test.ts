import { expect, test } from "vitest";
import { compiled, expectResults, perThread } from "./from_llvm.ts";

/** A switch on `%key` whose cases lead to blocks that give their own number, or straight to the phi, which gives -1. */
function switchOn(type: string, cases: (readonly [value: number | bigint, arm: number])[]): string {
  const arms = [...new Set(cases.map(([, arm]) => arm))].filter((arm) => arm >= 0);
  const labels = cases.map(([value, arm]) => `${type} ${value}, label %${arm < 0 ? "end" : `arm${arm}`}`);
  const direct = cases.filter(([, arm]) => arm < 0).map(() => "[ -1, %entry ]");
  return `switch ${type} %key, label %end [ ${labels.join("\n")} ]
    ${arms.map((arm) => `arm${arm}:\n br label %end`).join("\n")}
    end:
    %result = phi i32 ${["[ -1, %entry ]", ...direct, ...arms.map((arm) => `[ ${arm}, %arm${arm} ]`)].join(", ")}`;
}

const compares = (text: string) =>
  compiled(text, "llvm", ["lower-switch"]).match(/icmp .*/g)?.map((line) => line.replace(/icmp (\w+).*,/, "$1")) ?? [];

test("neighbouring cases with one target are one range, and those of the default cost nothing", () => {
  const text = perThread(switchOn("i32", [[3, 0], [1, 0], [2, 0], [4, -1], [7, 1]]), ", i32 %key");
  expect(compares(text)).toEqual(["uge 1", "ule 3", "eq 7"]);
});

test("a switch with no case of its own is a jump", () => {
  expect(compares(perThread(switchOn("i32", [[1, -1]]), ", i32 %key"))).toEqual([]);
});

test.each([[8, 0n], [24, 0n], [32, 1n << 31n], [64, 1n << 32n], [64, 0n], [128, 1n << 64n]])(
  "cases of i%i round %s are found",
  (bits, middle) => {
    const arms = [0, 0, -1, 1, 2, 2, 2, 2, 3, -1, 4, 0], type = `i${bits}`;
    const cases = arms.map((arm, i) => [BigInt.asIntN(bits, middle + BigInt(i - 6)), arm] as const);
    const key = `%wide = zext i32 %t to i256
      %moved = add i256 %wide, ${middle - 7n}
      %key = trunc i256 %moved to ${type}\n`;
    return expectResults(perThread(key + switchOn(type, cases)), [-1, ...arms, -1]);
  },
);

test("a switch may lead back to its own block", () =>
  expectResults(
    perThread(`br label %loop
    loop:
      %n = phi i32 [ %t, %entry ], [ %result, %loop ], [ %result, %loop ]
      %result = add i32 %n, 2
      switch i32 %n, label %end [ i32 0, label %loop i32 2, label %loop ]
    end:`),
    [6, 3, 6, 5],
  ));

test("3,000 sparse cases take fewer than two compares each", async () => {
  const cases = Array.from({ length: 3000 }, (_, i) => [i * 3, i % 500] as const);
  const text = perThread(`%key = mul i32 %t, 2999\n${switchOn("i32", cases)}`);
  expect(compares(text).length).toBeLessThan(2 * cases.length);
  await expectResults(text, [0, -1, -1, 499]);
});
