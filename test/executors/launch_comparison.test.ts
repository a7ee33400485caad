import { expect, test } from "vitest";
import { decodeLaunch } from "../../executors/launch.ts";
import { compareBuffers, formatBuffer } from "../../executors/launch_comparison.ts";

function compare(argument: object) {
  const launch = decodeLaunch({ grid: [1], block: [1], args: [argument] });
  return compareBuffers(launch, new Map([[0, launch.args[0].bytes]]));
}

test.each([
  ["f32", 1, 1, {}, true],
  ["f32", 1, null, {}, true],
  ["f32", "-0", 0, {}, false],
  ["f32", "-0", 0, { ulp: 1 }, true],
  ["f32", "0xffc00123", "nan", {}, true],
  ["f32", "inf", "nan", {}, false],
  ["f32", "0x7fc00001", "0x7fc00000", { ulp: 4 }, false],
  ["f32", "nan", 1, { abs: 1e30 }, false],
  ["f32", "0x3f800002", 1, { ulp: 2 }, true],
  ["f32", "0x3f7ffffd", 1, { ulp: 2 }, false],
  ["f32", "0x80000001", "0x00000001", { ulp: 2 }, true],
  ["f32", "inf", "0x7f7fffff", { ulp: 1 }, false],
  ["f32", 1.25, 1, { ulp: 1, abs: 0.25 }, true],
  ["f32", 1.5, 1, { abs: 0.25 }, false],
  ["f16", "0x3c01", 1, { ulp: 1 }, true],
  ["f64", "0x3fefffffffffffff", 1, { ulp: 1 }, true],
  ["f64", "0x3ff0000100000000", 1, { ulp: 1 }, false],
  ["i32", -1, 1, { abs: 2 }, true],
  ["u32", 4294967295, 1, { abs: 2 }, false],
  ["u64", "0x8000000000000001", "0x8000000000000000", {}, false],
])("%s %s against %s with %j matches: %s", (type, got, wanted, tolerance, matches) => {
  expect(compare({ type: `${type}[]`, data: [got], expect: [wanted], ...tolerance }).length === 0).toBe(matches);
});

test("the first mismatches are listed, and all are counted", () => {
  const [mismatch] = compare({ type: "f32[]", length: 8, fill: 0.1, expect: [0.1, 2, "nan", 2, 2, 2, 2, 2], ulp: 1 });
  expect(mismatch.count).toBe(7);
  expect(mismatch.message.split("\n")).toHaveLength(6);
  expect(mismatch.message.split("\n").slice(0, 3)).toEqual([
    "args[0]: 7 of 8 elements differ beyond ulp 1",
    "  [1] is 0.1 (0x3dcccccd), expected 2 (0x40000000)",
    "  [2] is 0.1 (0x3dcccccd), expected nan",
  ]);
});

test("elements are printed by their type", () => {
  const bytes = Uint8Array.of(0, 0, 0, 0x80, 0, 0, 0x80, 0xff);
  expect(formatBuffer("f32", bytes)).toEqual(["-0", "-inf"]);
  expect(formatBuffer("i32", bytes)).toEqual(["-2147483648", "-8388608"]);
  expect(formatBuffer("u64", bytes)).toEqual([String(0xff80000080000000n)]);
});
