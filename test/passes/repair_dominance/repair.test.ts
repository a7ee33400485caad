import { describe, expect, test } from "vitest";
import { repairDominance } from "../../../mod.ts";
import { describeWith } from "../../judges.ts";
import { expectRewrite } from "../rewriting.ts";
import { expectValid, outcome } from "./outcome.ts";

const repeat = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");
const define = (body: string) =>
  `declare i32 @g()\ndeclare void @use(i32)\ndefine void @f(i1 %c, i32 %x) {\n${body}\n}`;
const afterArm = (arm: string, join: string) =>
  define(
    `entry:\n%slot = alloca i32\nbr i1 %c, label %arm, label %join\narm:\n${arm}\nbr label %join\njoin:\n${join}\nret void`,
  );
const occurrences = (text: string | undefined, word: string) => text!.split(word).length - 1;

test("it says what it did for each value, operands included", () => {
  const arm = "%h = call i32 @g()\n%v = load i32, ptr %slot\n%sum = add i32 %h, %v";
  expect(outcome(afterArm(arm, "call void @use(i32 %sum)"))).toMatchObject({
    notes: ["%v is loaded again for the call in block `join`", "%sum is recomputed for the call in block `join`"],
    warnings: [
      "%h is merged with a phi for the call in block `join`, and is poison on the paths where it never ran; " +
      "it is not recomputed because the call may have side effects",
    ],
  });
});

test("a refusal names the value that is needed, and the one that is missing", () => {
  const body = "entry:\nbr i1 %c, label %a, label %b\na:\n%h = call i32 @g()\n%k = add i32 %h, 1\nret void\n" +
    "b:\ncall void @use(i32 %k)\nret void";
  expect(outcome(define(body)).error).toMatch(
    /^cannot repair %h, defined by the call at 7:1 in block `a`: the call in block `b` needs %k, .* no path leads there/,
  );
});

test("uses share the copy of a pure value, but each loads for itself", () => {
  const use = "%twice = add i32 %p, %v\nstore i32 %twice, ptr %slot\n%again = add i32 %p, %v";
  const { code } = outcome(afterArm("%p = mul i32 %x, 3\n%v = load i32, ptr %slot", use));
  expect([occurrences(code, "mul"), occurrences(code, "load")]).toEqual([2, 3]);
});

test.each(["convergent nounwind willreturn memory(none)", "nounwind memory(none)", "nounwind willreturn memory(read)"])(
  "a call of a function that is %s is not repeated",
  (attributes) => {
    const text = afterArm("%h = call i32 @k()", "call void @use(i32 %h)") + `\ndeclare i32 @k() ${attributes}`;
    expect(occurrences(outcome(text).code, "call i32 @k")).toBe(1);
  },
);

describeWith(["opt-22"], "where no copy may stand", () => {
  test("before a pad, a pure value is merged", () => {
    const { code, warnings } = outcome(`declare void @g()\ndeclare i32 @__CxxFrameHandler3(...)
      define void @f(i1 %c, i32 %x) personality ptr @__CxxFrameHandler3 {
      entry:  br i1 %c, label %arm, label %try
      arm:    %p = add i32 %x, 1  br label %try
      try:    invoke void @g() to label %done unwind label %pad
      pad:    %t = cleanuppad within none [i32 %p]  cleanupret from %t unwind to caller
      done:   ret void }`);
    expectValid(code);
    expect(warnings).toEqual([expect.stringContaining("nothing may stand before the cleanuppad")]);
  });
});

describe("size", () => {
  test("a chain of 30,000 values that each use the last twice is copied once", () => {
    const chain = repeat(30_000, (i) => `%v${i + 1} = mul i32 %v${i}, %v${i}`);
    const { code } = outcome(afterArm(`%v0 = load i32, ptr %slot\n${chain}`, "call void @use(i32 %v30000)"));
    expect(occurrences(code, "mul")).toBe(60_000);
  });

  test("10,000 guarded calls in a row get a phi each", () => {
    const rungs = repeat(
      10_000,
      (i) =>
        `br i1 %c, label %a${i}, label %j${i}\na${i}:\n%h${i} = call i32 @g()\nbr label %j${i}\nj${i}:\ncall void @use(i32 %h${i})`,
    );
    expect(occurrences(outcome(define(`${rungs}\nret void`)).code, "phi")).toBe(10_000);
  });
});

test("core IR: pure ops and private loads are recomputed, and the rest is merged", () => {
  const kernel = (join: string) =>
    `kernel @k privateBytes=8 sharedBytes=8 {
      ^entry: %t = threadIndex\n %c = ult %t, 3\n branch %c, ^arm, ^join
      ^arm:   %own: i32 = load private 4\n %sum = add %own, %t\n %far: i32 = load shared 0\n %low = first %t\n jump ^join
      ^join:  ${join}\n return\n}`;
  expectRewrite(
    repairDominance,
    kernel("%a = xor %sum, %far\n store shared %low, %a"),
    kernel(`%l = phi [undef, ^entry], [%low, ^arm]\n %f = phi [undef, ^entry], [%far, ^arm]
      %o: i32 = load private 4\n %s = add %o, %t\n %a = xor %s, %f\n store shared %l, %a`),
  );
});
