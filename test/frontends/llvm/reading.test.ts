import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { llvm } from "../../../frontends/llvm/mod.ts";
import { Type } from "../../../ir/types.ts";
import { check } from "../../../mod.ts";
import type { Problem } from "../../../pipeline/refusal.ts";
import { describeWith, judge } from "../../judges.ts";
import { context, inFunction, open, read, reprint, source } from "./read.ts";

const sample = (name: string) => readFileSync(new URL(name, import.meta.url), "utf8");
const old = sample("old.ll"), pasted = sample("pasted.ll");

function run(tool: string, flags: string[], input: string) {
  const { status, stderr } = spawnSync(judge(tool)!, flags, { input, encoding: "utf8" });
  return { status, stderr };
}

describe("an older LLVM's text", () => {
  test.each([
    "%list = type { ptr, %pair }",
    "$once = comdat nodeduplicate",
    "[ptr @main, ptr null] }, comdat($once)",
    "({ [2 x ptr] }, ptr @table, i32 0, i32 0, i32 1)",
    "@half = alias i16, ptr @cell",
    "(ptr byval(%pair) align 4 %in)",
    "@make(ptr noalias sret(%pair))",
    "define cc 12 void @old(<1 x i64> %m, ptr %p)",
    "(ptr elementtype(i32) %p, ptr elementtype(i32) %p)",
    '"r,!i,~{flags}"(i32 1)',
    "#dbg_declare(ptr %pair, !6, !DIExpression(), !8)",
    "#dbg_value(ptr %out, !9, !DIExpression(DW_OP_deref, DW_OP_LLVM_fragment, 0, 8), !8)",
    "#dbg_value(!DIArgList(i32 %got, i32 %more), !10,",
    '!3 = !{ptr @main, !{ptr @cell, null}, !"end"}',
  ])("gives %s", (line) => expect(reprint(old)).toContain(line));

  test("passes the checks, and keeps no debug intrinsic", () => {
    expect(check(source(old))).toEqual({ kernels: [], violations: [], errors: [] });
    expect(reprint(old)).not.toContain("llvm.dbg.value");
  });

  test("a dropped expression in a vector is built by element", () =>
    expect(reprint(inFunction("store <2 x i64> <i64 1, i64 shl (i64 ptrtoint (ptr @f to i64), i64 2)>, ptr %p")))
      .toMatch(
        /(%\S+) = shl i64 ptrtoint \(ptr @f to i64\), 2\n.* insertelement <2 x i64> <i64 1, i64 poison>, i64 \1, i32 1/,
      ));
});

describeWith(["opt-22", "lli-22"], "LLVM 22", () => {
  test.each([["old", old], ["pasted", pasted]])("accepts the %s sample as it is given back", (_, text) => {
    expect(run("opt-22", ["-passes=verify", "-disable-output"], reprint(text))).toEqual({ status: 0, stderr: "" });
  });

  test("computes what the old sample meant", () => {
    const portable = old.replace(/^target triple.*/m, "").replace(/^define webkit_jscc[^]*?^}/m, "");
    expect(run("lli-22", [], reprint(portable)).status).toBe(42);
  });
});

describe("a pasted function", () => {
  test.each([
    "%Text = type { ptr, i64 }",
    "%Shape = type opaque",
    "$area = comdat any",
    "@name$1 = external global [4 x i8]",
    "@2 = external global i8\n@7 = external addrspace(1) global i32",
    "declare fastcc i64 @measure(ptr, ptr)",
    "declare i32 @log(ptr, ...)",
    "declare i32 @handler(...)",
    "%2 = getelementptr inbounds i8, ptr %0, i32 0\n",
  ])("gives %s", (line) => expect(reprint(pasted)).toContain(line));

  test("a member of an unknown struct takes its type from its use", () => {
    const text = inFunction("%r = call %Result @g()\n%m = extractvalue %Result %r, 1\nstore double %m, ptr %p");
    expect(read(text).functions[0].entry.first!.next!.type).toBe(Type.f64);
    expect(check(source(text)).violations).toEqual([]);
  });

  test("loses what names undefined groups and metadata", () => expect(reprint(pasted)).not.toMatch(/[#!]/));

  test("passes the checks with no warning", () => {
    const warnings: unknown[] = [];
    expect(check(source(pasted), { onWarning: (warning) => warnings.push(warning) }).violations).toEqual([]);
    expect(warnings).toEqual([]);
  });

  test("in a module, what is undeclared gets one warning", () => {
    const warnings: Problem[] = [], calls = "call void @tpyo()\ncall void @llvm.trap() #9";
    open(`target triple = "x"\n${inFunction(calls)}`).load([], context(warnings));
    expect(warnings).toMatchObject([
      { message: "the module uses `@tpyo`, `#9` without a declaration", place: { where: "3:11" } },
    ]);
  });
});

describe("the way a file is saved", () => {
  test.each([
    ["CRLF", old.replaceAll("\n", "\r\n")],
    ["CR", old.replaceAll("\n", "\r")],
    ["a BOM", `\ufeff${old}`],
    ["tabs", old.replace(/"[^"]*"| /g, (match) => match === " " ? "\t" : match)],
    ["no last line feed", old.trimEnd()],
    ["a long comment first", `${"; ¡licence!\n".repeat(9000)}/* and\nanother */${old}`],
  ])("%s changes nothing", (_, text) => {
    expect(llvm().recognizes(source(text))).toBe(true);
    expect(reprint(text)).toBe(reprint(old));
  });

  test.each([
    ["@g = global i32 0", "input", true],
    ['%"a b" = type opaque', "input", true],
    ["!0 = !{}", "input", true],
    ["defnie void @f()", "INPUT.LL", true],
    ["defnie void @f()", "input", false],
    ["#define X @", "input", false],
    ["kernel @k {\n}", "input", false],
    ["\x7fELF\0\ndefine void @f()", "input.ll", false],
  ])("%j named %s is recognised: %s", (text, name, expected) => {
    expect(llvm().recognizes(source(text, name))).toBe(expected);
  });

  test("bitcode gets advice", () =>
    expect(() => check(Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0))).toThrow(/bitcode[^]*llvm-dis/));
});

describe("constants", () => {
  test.each([
    ["i8 -1", 0xffn],
    ["i8 257", 1n],
    ["i64 -9223372036854775807", 0x8000000000000001n],
    ["i100 u0xF00000000000000001", 0xf00000000000000001n],
    ["i16 s0xF0", 0xfff0n],
    ["half 1.5", 0x3e00n],
    ["half 0x3E70000000000000", 1n],
    ["bfloat 0xR3F80", 0x3f80n],
    ["float -0.0", 0x80000000n],
    ["float 0x7FF0000020000000", 0x7f800001n],
    ["double 1.0e+00", 0x3ff0000000000000n],
    ["x86_fp80 0xK3FFF8000000000000000", 0x3fff8000000000000000n],
    ["fp128 0xL00000000000000013FFF000000000000", 0x3fff0000000000000000000000000001n],
    ["fp128 0xL01", 1n << 64n],
  ])("%s", (text, bits) => expect(read(`@g = global ${text}`).detail!.globals[0].value).toMatchObject({ bits }));

  test.each([["-1", -1, -1], ["4294967296", 0, 1], ["-4294967297", -1, -2], ["18446744073709551614", -2, -1]])(
    "the operand i64 %s",
    (text, imm, aux) =>
      expect(read(inFunction(`store i64 ${text}, ptr %p`)).functions[0].entry.first!.operand(0)).toMatchObject({
        imm,
        aux,
      }),
  );
});

test("names keep their bytes, and a quoted number is not a number", () => {
  const text = 'define i32 @"é\\0A"(i32 %0, i32 %"0") {\n%x = sub i32 %"0", %0\nret i32 %"\\78"\n}';
  expect(read(text).functions[0].name).toBe("é\n");
  expect(reprint(text)).toContain('@"\\C3\\A9\\0A"(i32 %0, i32 %"0") {\n  %x = sub i32 %"0", %0\n  ret i32 %x');
});

test("an instruction's origin is its line and column", () => {
  const { functions: [fn], origins } = read(inFunction("\t %b = add i32 %a, 1 ; more\r"));
  expect(origins(fn.entry.first!.origin, fn)).toEqual({ where: "2:3", text: "%b = add i32 %a, 1 ; more" });
});

test("a use ahead of its definition is read, and fails the check", () => {
  const { violations } = check(source(inFunction("%c = add i32 %b, 1\n%b = add i32 %a, 1")));
  expect(violations.map(({ invariant }) => invariant)).toEqual(["dominance"]);
});
