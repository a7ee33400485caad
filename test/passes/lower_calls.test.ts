import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { describeWith, judge } from "../judges.ts";
import { compiled, expectRefusal, expectResults, perThread, warningsOf, wordsLeft } from "./from_llvm.ts";

const twice = "define i32 @twice(i32 %x) {\n %y = shl i32 %x, 1\n ret i32 %y\n}\n";
const negated = "define i32 @negated(i32 %x) {\n %y = sub i32 0, %x\n ret i32 %y\n}\n";

const throughTable = `${twice}${negated}
  @other = alias i32 (i32), ptr @negated
  @table = constant [3 x ptr] [ptr @twice, ptr @other, ptr null]
  ${
  perThread(`%slot = getelementptr ptr, ptr @table, i32 %t
    %f = load ptr, ptr %slot
    %result = call i32 %f(i32 21)`)
}`;

const sum = (body = "") => `
  define i32 @sum(i32 %n) {
    %done = icmp eq i32 %n, 0
    br i1 %done, label %base, label %step
  base:
    ${body}
    ret i32 0
  step:
    %m = sub i32 %n, 1
    %rest = call i32 @sum(i32 %m)
    %all = add i32 %rest, %n
    ret i32 %all
  }
  ${perThread("%result = call i32 @sum(i32 %limit)", ", i32 %limit")}`;

test("the calls of a function share its large slots, and its callee has others", async () => {
  const keeping = (name: string, between: string) => `
    define i32 @${name}(i32 %i, i32 %x) {
      %table = alloca [1024 x i32], addrspace(5)
      %cell = getelementptr i32, ptr addrspace(5) %table, i32 %i
      store i32 %x, ptr addrspace(5) %cell
      %more = ${between}
      %kept = load i32, ptr addrspace(5) %cell
      %sum = add i32 %kept, %more
      ret i32 %sum
    }`;
  const calls = Array.from({ length: 100 }, (_, n) => `%x${n + 1} = call i32 @outer(i32 %t, i32 %x${n})`);
  const text = `${keeping("inner", "add i32 1, 0")}${keeping("outer", "call i32 @inner(i32 %i, i32 2)")}
    ${perThread(`%x0 = add i32 %t, 0\n${calls.join("\n")}\n %result = add i32 %x100, 0`)}`;
  expect(compiled(text, "ir")).toContain(`privateBytes=${4 + 2 * 4096}`);
  await expectResults(text, [300, 301]);
});

test("what no kernel reaches is dropped, though it could not run", () => {
  const text = compiled(
    `${twice}${negated}@unused = global ptr @host
    define void @host() {\n call void asm "cpuid", ""()\n ret void\n}
    ${perThread("%result = call i32 @twice(i32 %t)")}`,
    "llvm",
    ["lower-calls"],
  );
  expect(text.match(/^(define[^@]*)?@\w+/gm)!.map((line) => line.split("@")[1])).toEqual(["k", "twice"]);
});

test("a call is followed through aliases and casts", () =>
  expectResults(
    `${twice}@a = alias i32 (i32), i32 (i32)* @twice
    @b = alias i8, i8* bitcast (i32 (i32)* @a to i8*)
    ${perThread("%result = call i32 bitcast (i8* @b to i32 (i32)*)(i32 %t)")}`,
    [0, 2, 4],
  ));

test("`invoke` is a call, and its handler is dropped", () =>
  expectResults(
    `${twice}declare i32 @personality(...)
    declare void @report()
    define i32 @guarded(i32 %x) personality ptr @personality {
      %y = invoke i32 @twice(i32 %x) to label %fine unwind label %thrown
    thrown:
      %exception = landingpad { ptr, i32 } cleanup
      call void @report()
      br label %fine
    fine:
      %z = phi i32 [ %y, %0 ], [ -1, %thrown ]
      ret i32 %z
    }
    ${perThread("%result = call i32 @guarded(i32 %t)")}`,
    [0, 2, 4],
  ));

test("a callee changes only its own copy of a `byval` argument, which has the padding too", () =>
  expectResults(
    `define void @clobber(ptr addrspace(5) sret(i32) %out, ptr addrspace(5) byval({ i8, i32 }) %p) {
      %old = load i32, ptr addrspace(5) %p
      store i32 0, ptr addrspace(5) %p
      store i32 %old, ptr addrspace(5) %out
      ret void
    }
    ${
      perThread(`%pair = alloca { i8, i32 }, addrspace(5)
      %returned = alloca i32, addrspace(5)
      store i32 1000, ptr addrspace(5) %pair
      call void @clobber(ptr addrspace(5) sret(i32) %returned, ptr addrspace(5) byval({ i8, i32 }) %pair)
      %a = load i32, ptr addrspace(5) %pair
      %b = load i32, ptr addrspace(5) %returned
      %result = add i32 %a, %b`)
    }`,
    [2000],
  ));

test.each(["amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda"])(
  "`va_arg` reads what a caller for %s passed",
  async (triple) => {
    const text = `target triple = "${triple}"
    define i32 @second(i32 %fixed, ...) {
      %list = alloca ptr
      call void @llvm.va_start(ptr %list)
      %skipped = va_arg ptr %list, i16
      %wide = va_arg ptr %list, i64
      call void @llvm.va_end(ptr %list)
      %high = lshr i64 %wide, 32
      %word = trunc i64 %high to i32
      %sum = add i32 %word, %fixed
      ret i32 %sum
    }
    define ptx_kernel void @k(ptr %out) {
      %result = call i32 (i32, ...) @second(i32 100, i16 -1, i64 u0x700000001)
      store i32 %result, ptr %out
      ret void
    }`;
    expect(await wordsLeft(text, 1)).toEqual([107]);
  },
);

describe("a call through a pointer", () => {
  test("reaches each lane's own function", () => expectResults(throughTable, [42, -21]));

  test("traps if the pointer is to none", async () => {
    await expect(wordsLeft(throughTable, 3, { threads: 3 })).rejects.toThrow(/trap/);
  });
});

describe("recursion", () => {
  const to = (value: number) => wordsLeft(sum(), 1, { args: [{ type: "i32", value }] });

  test("goes as deep as its warning says, and then traps", async () => {
    expect(warningsOf(sum())).toEqual([
      "sum may recurse, and has stack for 1024 levels; a lane that goes deeper traps",
    ]);
    expect(await to(1023)).toEqual([1023 * 512]);
    await expect(to(1024)).rejects.toThrow(/trap/);
  });

  test("may be entered at any of its functions, which keep values of any type", () => {
    const member = (name: string, other: string, base: number) => `
      define { i1, <2 x i24> } @${name}(i32 %n) {
        %done = icmp eq i32 %n, 0
        %own = bitcast i48 ${base} to <2 x i24>
        br i1 %done, label %end, label %step
      step:
        %m = sub i32 %n, 1
        %inner = call { i1, <2 x i24> } @${other}(i32 %m)
        %below = extractvalue { i1, <2 x i24> } %inner, 1
        %sum = add <2 x i24> %below, %own
        br label %end
      end:
        %value = phi <2 x i24> [ %own, %0 ], [ %sum, %step ]
        %pair = insertvalue { i1, <2 x i24> } zeroinitializer, <2 x i24> %value, 1
        ret { i1, <2 x i24> } %pair
      }\n`;
    const low = (name: string) =>
      `%${name}.pair = call { i1, <2 x i24> } @${name}(i32 %t)
      %${name}.vector = extractvalue { i1, <2 x i24> } %${name}.pair, 1
      %${name}.low = extractelement <2 x i24> %${name}.vector, i32 0
      %${name} = zext i24 %${name}.low to i32\n`;
    const kernel = perThread(`${low("one")}${low("ten")}%high = mul i32 %one, 100\n %result = add i32 %high, %ten`);
    return expectResults(member("one", "ten", 1) + member("ten", "one", 10) + kernel, [110, 1111, 1221, 2222]);
  });
});

test.each([
  ["which is recursive, reaches it", sum("call void @llvm.amdgcn.s.barrier() ; here")],
  [
    "@sinf is not defined in this module",
    `declare i32 @sinf(i32)\n${perThread("%result = call i32 @sinf(i32 %t) ; here")}`,
  ],
  ["but is called as i32 (i64)", twice + perThread("%result = call i32 @twice(i64 1) ; here")],
  ["the address of no function of type i32 ()", perThread("%result = call i32 %f() ; here", ", ptr %f")],
  [
    "this may call @outside",
    `${twice}declare i32 @outside(i32)\n` +
    perThread("%f = select i1 %c, ptr @twice, ptr @outside\n %result = call i32 %f(i32 1) ; here", ", i1 %c"),
  ],
])("it refuses: %s", (message, text) => expectRefusal(text, message));

test("it warns of what it leaves undone", () => {
  expect(warningsOf(perThread(`br label %loop
    loop:
      %fresh = alloca i32, addrspace(5)
      %again = load volatile i1, ptr addrspace(1) %out
      br i1 %again, label %loop, label %end
    end:
      %result = add i32 %t, 0`))).toEqual(["an `alloca` in a loop gives the same memory in each iteration"]);
});

describeWith(["opt-22"], "the steps of the lowering can be printed", () => {
  test.each([{ text: throughTable.replace(/ *@other = .*/, "").replace("@other", "@negated") }, { text: sum() }])(
    "module %#",
    ({ text }) => {
      for (const passes of [["lower-calls"], ["lower-calls", "inline", "lower-switch"]]) {
        const input = compiled(text, "llvm", passes);
        const { stderr } = spawnSync(judge("opt-22")!, ["-passes=verify", "-disable-output"], { input });
        expect(String(stderr)).toBe("");
      }
    },
  );
});
