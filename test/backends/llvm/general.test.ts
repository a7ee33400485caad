/** General modules come back as they went in, judged by `opt` and `lli`. */
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { llvm } from "../../../frontends/llvm/mod.ts";
import { Builder } from "../../../ir/builder.ts";
import { General } from "../../../ir/general/ops.ts";
import { printScalar } from "../../../ir/general/print/numbers.ts";
import type { Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { printInst, printModule } from "../../../ir/text/mod.ts";
import { Type } from "../../../ir/types.ts";
import { compileModule, type CompileOptions } from "../../../mod.ts";
import { describeWith } from "../../judges.ts";
import { Random } from "../../random.ts";
import { context, emitted, tool } from "./tools.ts";

const source = (text: string) => ({ name: "test.ll", bytes: new TextEncoder().encode(text) });
const read = (text: string): Module => llvm().open(source(text)).load([], context);
const program = (name: string) => readFileSync(new URL(`programs/${name}`, import.meta.url), "utf8");

function through(text: string, options: CompileOptions = {}): string {
  const result = compileModule(source(text), { to: "llvm", ...options });
  if (!result.ok) throw result.error;
  return result.code as string;
}

/** The text after a round trip, which a second one must not change. */
function roundTrip(text: string): string {
  const printed = through(text);
  expect(through(printed)).toBe(printed);
  return printed;
}

/** A verified module as LLVM prints it, less the order of each block's predecessors. */
function canonical(text: string): string {
  return String(tool("opt-22", ["-passes=verify", "-S"], text)).replace(/ *; preds = .*/g, "")
    .replace(/(?<== phi .*? )\[ .* \]/g, (entries) => entries.slice(2, -2).split(" ], [ ").sort().join(" | "));
}

const lli = (text: string) => String(tool("lli-22", ["-O0"], text));

describeWith(["opt-22"], "LLVM reads back the same module", () => {
  const corpus = new URL("../../corpus/", import.meta.url);
  const files = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ll"));

  test("the corpus has 30 files", () => expect(files).toHaveLength(30));

  test.each(files)("%s", (path) => {
    const text = readFileSync(new URL(path, corpus), "utf8");
    expect(canonical(through(text))).toBe(canonical(text));
  });

  test("every form", () => {
    const text = program("every_form.ll");
    expect(canonical(roundTrip(text))).toBe(canonical(text));
  });

  test("numbered functions and globals in any order", () => {
    const text = "declare void @0()\n@a = global ptr @2\n@1 = global ptr @0\ndeclare void @2()\n@3 = global ptr @1";
    expect(canonical(roundTrip(text))).toBe(canonical(text));
  });

  test("random bits of floats and integers", () => {
    const random = new Random(1),
      sparse = () => random.word() & random.word() << random.below(32) | (random.chance(0.2) ? 0x7ff80000 : 0);
    const rows = Array.from({ length: 3000 }, (_, i) => {
      const [type, name, bits] =
        ([[Type.f32, "float", 32], [Type.f64, "double", 64], [Type.i64, "i64", 64]] as const)[i % 3];
      const [low, high] = bits === 32
        ? [sparse(), 0]
        : [random.chance(0.5) ? 0 : sparse(), sparse() >> random.below(2) * 14];
      const exact = BigInt.asIntN(bits, BigInt(high) << 32n | BigInt(low >>> 0));
      return [
        `@g${i} = global i${bits} bitcast (${name} ${printScalar(type, low, high)} to i${bits})`,
        `@g${i} = global i${bits} ${exact}`,
      ];
    });
    expect(canonical(rows.map(([printed]) => printed).join("\n"))).toBe(
      canonical(rows.map(([, exact]) => exact).join("\n")),
    );
  });
});

describeWith(["clang-14", "clang-22", "lli-22", "opt-22"], "programs print the same after a round trip", () => {
  describe.each([["features.c", "-xc"], ["features.cpp", "-xc++ -std=c++17"]])("%s", (name, language) => {
    const clang = (version: string, flags: string) =>
      String(tool(version, `${language} ${flags} -w -S -emit-llvm -o - -`.split(" "), program(name)));
    let expected: string | undefined;

    test.each(
      ["clang-14", "clang-22"].flatMap((version) => [[version, "-O0 -g"], [version, "-O2"]]),
    )(
      "%s %s",
      (version, flags) => {
        const text = clang(version, flags), printed = roundTrip(text);
        expected ??= lli(clang("clang-22", "-O0"));
        expect(expected.split("\n").length).toBeGreaterThan(8);
        expect(lli(printed)).toBe(expected);
        if (version === "clang-22") expect(canonical(printed)).toBe(canonical(text));
      },
    );
  });
});

describeWith(["opt-22", "lli-22"], "after a pass", () => {
  const counting = `
    @targets = constant [2 x ptr] [ptr blockaddress(@main, %5), ptr blockaddress(@main, %7)]
    define i32 @main() {
      %1 = add i32 1, 2
      %2 = add i32 3, 4
      %3 = getelementptr ptr, ptr @targets, i32 1
      %4 = load ptr, ptr %3
      indirectbr ptr %4, [label %5, label %7]
    5:
      %6 = add i32 %1, 1
      ret i32 %6
    7:
      %8 = sub i32 %2, 7
      ret i32 %8
    }`;

  test("numbers stay where values were only removed", () => {
    const module = read(counting), [fn] = module.functions;
    fn.replace(fn.entry.first!, fn.constant(Type.i32, 3));
    const text = emitted(module);
    expect(text).toContain("%8 = sub i32 %2, 7");
    expect(lli(text)).toBe("");
  });

  test("numbers that no longer rise are given anew, in a blockaddress too", () => {
    const module = read(counting), [fn] = module.functions, moved = fn.blocks[2].first!;
    fn.remove(moved);
    fn.insert(moved, fn.entry, fn.entry.last);
    const text = emitted(module);
    expect(text).toContain("[ptr blockaddress(@main, %6), ptr blockaddress(@main, %8)]");
    expect(text).toContain("%5 = sub i32 %2, 7");
    expect(lli(text)).toBe("");
  });

  test("new and repeated names take none that the source has", () => {
    const module = read("define i32 @f(i32 %x) {\nentry:\n%a = add i32 %x, 1\n%a.1 = add i32 %a, 2\nret i32 %a.1\n}");
    const [fn] = module.functions, first = fn.entry.first!, b = new Builder(fn).before(first.next!);
    const copy = b.general(General.add, Type.i32, [first, first], first.detail!), unnamed = b.sub(copy, first);
    fn.entry.last!.setOperand(0, unnamed);
    const text = emitted(module);
    expect(text).toContain(`%a.2 = add i32 %a, %a\n  %v.${unnamed.id} = sub i32 %a.2, %a\n  %a.1 = add i32 %a, 2`);
    expect(canonical(text)).toContain("ret i32 %v.");
  });

  test.each(["lower-calls", "lower-calls,inline", "lower-switch"])("%s gives a module that verifies", (passes) => {
    const text = readFileSync(new URL("../../corpus/control/amdgcn-O0.ll", import.meta.url), "utf8");
    expect(canonical(through(text, { passes: passes.split(",") }))).toContain("@ctl_noinline_call");
  });
});

describe("in messages", () => {
  const text =
    `define void @f(i8 %"a b") {\nentry:\n  switch i8 %"a b", label %end [\n    i8 -1, label %end\n  ]\n\nend:\n  ret void\n}\n`;

  test("a module prints as LLVM IR", () => expect(printModule(read(text))).toBe(text));

  test("an instruction takes one line", () =>
    expect(printInst(read(text).functions[0].entry.last!)).toBe(`switch i8 %"a b", label %end [ i8 -1, label %end ]`));

  test("a broken instruction is still printed", () => {
    const inst = read(text).functions[0].entry.last!;
    inst.list!.length = 0;
    inst.block!.successors.length = 0;
    expect(printInst(inst)).toBe("switch void ?, label ? [ ]");
  });
});

describe("what LLVM 22 cannot say is refused", () => {
  test("an initialiser that only an older LLVM has", () =>
    expect(() => through("@w = extern_weak global i8\n@g = global i1 icmp ne (i8* @w, i8* null)"))
      .toThrow(/@g has a constant `icmp`/));

  test("a core op in a general function", () => {
    const module = read("define void @f() {\nret void\n}"), [fn] = module.functions;
    new Builder(fn).before(fn.entry.last!).nullary(Op.laneId);
    expect(() => emitted(module)).toThrow(/LLVM has no `laneId`/);
  });
});

test("a pasted function that needs an undefined type's layout is given back, with one warning", () => {
  const result = compileModule(source("define void @f() {\n%a = alloca [2 x %T]\n%b = alloca %T\nret void\n}"), {
    to: "llvm",
  });
  expect(result.ok && result.code).toContain("%b = alloca %T");
  expect(result.warnings.map(({ title }) => title)).toEqual([
    expect.stringContaining("the layout of %T"),
  ]);
});
