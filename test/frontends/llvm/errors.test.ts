import { readFileSync } from "node:fs";
import process from "node:process";
import { describe, expect, test } from "vitest";
import { maxNesting } from "../../../frontends/llvm/limits.ts";
import { check, CompileError, compileModule } from "../../../mod.ts";
import { Random } from "../../random.ts";
import { inFunction, refusal, reprint, source } from "./read.ts";

test("a syntax error shows its line, its column and the line's text", () =>
  expect(() => check(source(inFunction("  %b = add i32 %a 1"), "f.ll")))
    .toThrow("expected `,`, found `1`\n  --> f.ll, 2:19: %b = add i32 %a 1"));

test.each([
  ["%b = frob i32 %a", "2:6 there is no instruction `frob`"],
  ["%b = add exact i32 %a, 1", "2:10 this instruction has no flag `exact`"],
  ["%b = add i64 %a, 1", "2:14 `%a` is `i32`, but is used here as `i64`"],
  ["%b = add i64 %c, 1\n%c = add i32 %a, 1", "2:14 `%c` is `i32`, but is used here as `i64`"],
  ["%b = add i32 %nope, 1", "2:14 the function has no value named `%nope`"],
  ["br label %nowhere", "2:10 the function has no block named `%nowhere`"],
  ["br label %a", "2:10 `%a` is a value, not a block"],
  ["br i32 %a, label %x, label %y", "2:4 a condition must be `i1`, not `i32`"],
  ["%a = add i32 1, 1", "2:1 `%a` is defined twice"],
  ["%0 = add i32 1, 1", "2:1 this must be numbered %1 or higher"],
  ["%b = store i32 1, ptr %p", "2:1 this instruction gives no value, so it cannot have a name"],
  ["%b = add i32 1, 1\nnext:", "3:1 the block `%0` ends without a terminator, such as `br` or `ret`"],
  ["store i32 1.0, ptr %p", "2:11 `1.0` is not a constant of type `i32`"],
  ["store float 0.1, ptr %p", "2:13 `0.1` is not a constant of type `float`"],
  ["store i32 null, ptr %p", "2:11 `null` cannot start a constant of type `i32`"],
  ["store i32 1, ptr %p, align 3", "2:28 an alignment must be a power of two"],
  ["store i32 1, ptr addrspace(1) @f", "2:31 `@f` is `ptr addrspace(1)` here, but `ptr` at 1:13"],
  ["store [2 x i8] [i8 1], ptr %p", "2:16 this constant has too few elements for `[2 x i8]`"],
  ['store [2 x i8] c"abc", ptr %p', "2:16 this constant is `[3 x i8]`, but must be `[2 x i8]`"],
  ["store { i8 } { i8 %a }, ptr %p", "2:19 a constant cannot hold a local value"],
  ["store i8 trunc (i1 true to i8), ptr %p", "2:10 trunc cannot turn i1 into i8"],
  ["%b = extractvalue { i8 } undef, 1", "2:1 `{ i8 }` has no member 1"],
  ["call void @g(ptr byval %p)", "2:18 `byval` needs a type, as in `byval(i32)`"],
  ["call void @g() memory(all)", "2:22 `memory` cannot take `(all)`"],
  ["br label %x\nx: %b = phi i32 [ 1, %x ]", "3:4 the phi names `%x`, which does not lead to its block"],
  ["br label %x\nx: %b = phi i32 [ 1, %0 ], [ 2, %0 ]", "3:4 the phi has two different values for `%0`"],
  [
    "br label %x\nx: %b = phi i32 [ 1, %0 ]\nbr label %x",
    "3:4 the phi has no value for `%x`, which leads to its block",
  ],
  ["store ptr blockaddress(@f, %x), ptr %p", "2:28 `@f` has no block named `%x`"],
  ["#dbg_other(i32 1)", "2:1 there is no debug record `#dbg_other`"],
])("%j", (lines, expected) => expect(refusal(inFunction(lines))).toBe(expected));

test.each([
  ["define void @f() {\nret void\n", "2:9 expected `}`, found the end of the file"],
  ["declare void @f()\n@f = global i8 0", "2:1 `@f` is defined twice"],
  ["declare internal void @f()", "1:1 a function's declaration cannot be `internal`"],
  ['@g = global [1 x i8] c"a', "1:22 this string has no end"],
  ["%t = type { %u }\n%u = type [1 x %t]", "2:11 the type `%t` holds itself"],
  ["%t = type {}\n%t = type {}", "2:1 the type `%t` is defined twice"],
  ["@g = global i0 0", "1:13 an integer must have from 1 to 8388608 bits"],
  ["!0 = !{!1}", "1:8 this names a metadata node that is not defined"],
  ["!0 = !{}\n!0 = !{}", "2:1 `!0` is defined twice"],
  ["!0 = !DILoction(line: 1)", "1:6 expected a metadata node, found `!DILoction`"],
  ["attributes #0 = { nounwnid }", "1:19 expected an attribute or `}`, found `nounwnid`"],
  ["Instruction does not dominate all uses!", "1:1 expected a definition or a declaration, found `Instruction`"],
])("%j", (text, expected) => expect(refusal(text)).toBe(expected));

test("a no-break space, as pasted from a web page, is called by its name", () =>
  expect(refusal("define void @f() {\n\u00a0ret void\n}")).toContain("no-break space"));

describe("limits", () => {
  const chain = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, i) => line(i)).join("\n");
  const nests: [string, (depth: number) => string][] = [
    ["arrays", (depth) => `@g = external global ${"[1 x ".repeat(depth)}i8${"]".repeat(depth)}`],
    ["function types", (depth) => `declare void @f(${"void (".repeat(depth)}${")*".repeat(depth)})`],
    ["expressions", (depth) => `@g = global i8 ${"add (i8 1, i8 ".repeat(depth)}1${")".repeat(depth)}`],
    ["metadata", (depth) => `!0 = ${"!{".repeat(depth)}${"}".repeat(depth)}`],
    ["named types, used first", (depth) => chain(depth, (i) => `%t${i} = type { %t${i + 1} }`)],
    ["named types, defined first", (depth) => chain(depth, (i) => `%t${i + 1} = type { %t${i} }`)],
  ];

  test.each(nests)("%s", (_, nest) => {
    expect(reprint(nest(maxNesting - 3))).not.toBe("");
    expect(refusal(nest(maxNesting + 1))).toContain("nested more than 200 deep");
    expect(refusal(nest(20_000))).toContain("nested more than 200 deep");
  });

  test("aliases that double a type at each step", () =>
    expect(refusal(`%t0 = type i8\n${chain(60, (i) => `%t${i + 1} = type [1 x { %t${i}, %t${i} }]`)}`)).toContain(
      "too large",
    ));

  test("elements", () => expect(refusal("@g = global [16000001 x i8] [i8 1")).toContain("more than 16,000,000 items"));

  test("attributes", () => expect(refusal(`declare void @f() ${"cold ".repeat(1001)}`)).toContain("more than 1000"));

  test("the largest numbers in names cost nothing", () =>
    expect(reprint(`${inFunction("%4000000000 = load i8, ptr @4000000000, !x !4000000000")}\n!4000000000 = !{}`))
      .toContain("= load i8, ptr @4000000000, !x !4000000000"));
});

describe("fuzzing", () => {
  const seeds = ["old.ll", "pasted.ll", "../../backends/llvm/programs/every_form.ll"]
    .map((name) => readFileSync(new URL(name, import.meta.url), "utf8").match(/"[^"]*"|[-\w$.%@!#]+:?|\s+|./g)!);
  const words = [
    ...new Set(seeds.flat()),
    "\0",
    '"',
    "\\",
    "é",
    "-",
    "0x",
    "99999999999999999999",
    "/*",
    "void",
    "label",
  ];

  function mutant(random: Random): string {
    const tokens = random.pick(seeds).slice();
    for (let edits = 1 + random.below(2); edits > 0; edits--) {
      const at = random.below(tokens.length), kind = random.below(8), old = tokens[at];
      if (kind === 0) tokens.splice(at, 1 + random.below(6));
      else if (kind === 1) tokens.splice(at, 0, random.pick(words), " ");
      else if (kind === 2 && random.chance(0.3)) tokens.length = at + 1;
      else if (kind < 5) tokens[at] = random.pick(words);
      // A token of the same sort often leaves the syntax right, and so reaches the later checks.
      else tokens[at] = random.pick(words.filter((word) => word[0] === old[0]).concat(old));
      if (tokens.length === 0) tokens.push(" ");
    }
    return tokens.join("");
  }

  test("a damaged module is refused as the input's fault, or given back as text that reads the same", () => {
    const random = new Random(Number(process.env.FUZZ_SEED ?? 1)), outcomes = { given: 0, refused: 0 };
    for (let round = Number(process.env.FUZZ_ROUNDS ?? 600); round > 0; round--) {
      const text = mutant(random);
      let code: string;
      try {
        const result = compileModule(source(text), { from: "llvm", to: "llvm" });
        if (!result.ok) throw result.error;
        code = result.code as string;
      } catch (error) {
        expect(error instanceof CompileError && error.fault, `${error}`).toBe("input");
        outcomes.refused++;
        continue;
      }
      expect(reprint(code)).toBe(code);
      outcomes.given++;
    }
    expect(Math.min(outcomes.given, outcomes.refused)).toBeGreaterThan(50);
  });
});
