import { describe, expect, test } from "vitest";
import { parseModule, printModule } from "../../../ir/text/mod.ts";
import { compiled, expectRefusal, expectResults, perThread, warningsOf, wordsLeft } from "../from_llvm.ts";

const kernel = (params: string, body: string) => `define amdgpu_kernel void @k(${params}) {\n${body}\nret void\n}\n`;

function expectLowering(text: string, expected: string): void {
  const lowered = compiled(text, "ir", ["inline", "scalarize", "place-slots", "dce", "merge-blocks"]);
  const normal = (ir: string) => printModule(parseModule(ir), { origins: false }).replace(/ waveSize.*\{/, " {");
  expect(normal(lowered)).toBe(normal(expected));
}

describe("text", () => {
  test("an odd integer is masked, and a constant offset moves into the access", () =>
    expectLowering(
      kernel(
        "ptr addrspace(1) %p, i32 %i",
        `
        %q = getelementptr { i8, [4 x i32] }, ptr addrspace(1) %p, i32 0, i32 1, i32 %i
        %narrow = trunc i32 %i to i20
        %sum = add i20 %narrow, 5
        %wide = zext i20 %sum to i32
        store i32 %wide, ptr addrspace(1) %q`,
      ),
      `kernel @k {
        argument buffer
        argument value
        %block = arguments
        %p: i64 = load constant %block align=16
        %i: i32 = load constant %block + 8 align=8
        %index: i64 = sext %i
        %step = shl %index, 2
        %q = add %p, %step
        %narrow = and %i, 0xfffff
        %sum = add %narrow, 5
        %wide = and %sum, 0xfffff
        store global %q + 4, %wide
        return
      }`,
    ));

  test("orderings become fences of their scope, round a volatile access", () =>
    expectLowering(
      `@s = addrspace(3) global i32 undef\n` + kernel(
        "",
        `
        store atomic i32 1, ptr addrspace(3) @s syncscope("workgroup-one-as") release, align 4
        %x = load atomic i32, ptr addrspace(3) @s syncscope("agent") acquire, align 4
        %y = atomicrmw add ptr addrspace(3) @s, i32 %x syncscope("singlethread") seq_cst
        fence syncscope("wavefront") acq_rel
        fence seq_cst`,
      ),
      `kernel @k {
        fence workgroup
        store shared 0, 1 volatile
        %x: i32 = load shared 0 volatile
        fence device
        %y = atomic add shared 0, %x
        waveSync
        fence device
        return
      }`,
    ));

  test("`unreachable` traps, and what a constant branch skips is not lowered", () =>
    expectLowering(
      `declare void @outside()\n` + kernel(
        "",
        `
        %never = icmp eq i32 1, 2
        br i1 %never, label %skipped, label %taken
      taken:
        unreachable
      skipped:
        call void @outside()`,
      ),
      "kernel @k {\n trap\n return\n}",
    ));

  test("a volatile access to shared memory asks for a wave in step", () => {
    const text = `@s = addrspace(3) global i32 undef\n${kernel("", "store volatile i32 1, ptr addrspace(3) @s")}`;
    expect(compiled(text, "ir", ["inline", "scalarize", "place-slots"])).toMatch(/lockstep/);
  });
});

test.each([
  ["", [8, 32, 8]],
  ["e-i64:32-i128:32-v96:32", [4, 16, 8]],
  ["e-p3:64:64-i64:128-i128:256-v96:256", [16, 64, 16]],
])("the data layout `%s` decides offsets and sizes", async (layout, expected) => {
  const size = (type: string, path: string) => `i32 ptrtoint (ptr getelementptr (${type}, ptr null, ${path}) to i32)`;
  const sizes = [
    size("{ i8, i64 }", "i32 0, i32 1"),
    size("{ i8, <3 x i32> }", "i32 1"),
    size("{ ptr addrspace(3), i64 }", "i32 0, i32 1"),
  ];
  const text = `target datalayout = "${layout}"\n${kernel("ptr %out", `store [3 x i32] [${sizes}], ptr %out`)}`;
  expect(await wordsLeft(text, 3)).toEqual(expected);
});

describe("arguments", () => {
  const value = (type: string, value: number | number[]) => ({ type, value });

  test("may be aggregates, vectors and odd integers", async () => {
    const text = kernel(
      "ptr %out, i1 %flag, { i16, [2 x i32] } %pair, <2 x i16> %halves, i128 %wide",
      `
      %a = sext i1 %flag to i32
      %b = extractvalue { i16, [2 x i32] } %pair, 1, 1
      %c = bitcast <2 x i16> %halves to i32
      %words = bitcast i128 %wide to <4 x i32>
      %v0 = insertelement <4 x i32> %words, i32 %a, i32 0
      %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
      %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
      store <4 x i32> %v2, ptr %out, align 4`,
    );
    const args = [value("u8", 1), value("i32", [1, 2, 3]), value("u16", [4, 1]), value("i32", [5, 6, 7, 8])];
    expect(await wordsLeft(text, 4, { args })).toEqual([-1, 3, 0x10004, 8]);
  });

  test("`byref` is read in place, and `byval` is each thread's own", async () => {
    const text = perThread(
      `%a = getelementptr i32, ptr addrspace(4) %table, i32 %t
      %x = load i32, ptr addrspace(4) %a
      %b = getelementptr i32, ptr %own, i32 %t
      store i32 %x, ptr %b
      %pair = load <2 x i32>, ptr %own, align 4
      %result = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %pair)`,
      ", ptr addrspace(4) byref([2 x i32]) %table, ptr byval([2 x i32]) %own",
    );
    const args = [value("i32", [100, 200]), value("i32", [1, 2])];
    expect(await wordsLeft(text, 2, { args, threads: 2 })).toEqual([102, 201]);
  });

  test("a pointer to shared memory is a number, and dynamic shared memory follows the static", async () => {
    const text = `@fixed = addrspace(3) global [3 x i8] undef
      @dynamic = external addrspace(3) global [0 x i32], align 16
      ${
      perThread(
        `store i8 1, ptr addrspace(3) @fixed
        store i32 77, ptr addrspace(3) @dynamic
        %result = load i32, ptr addrspace(3) %local`,
        ", ptr addrspace(3) %local",
      )
    }`;
    expect(await wordsLeft(text, 1, { args: [value("u32", 16)], sharedBytes: 4 })).toEqual([77]);
  });
});

describe("pointers", () => {
  test("AMDGPU's null stays null through a cast, and its address 0 does not become one", () =>
    expectResults(
      `@s = addrspace(3) global i32 undef
      ${
        perThread(`%first = icmp eq i32 %t, 0
        %generic = select i1 %first, ptr null, ptr addrspacecast (ptr addrspace(3) @s to ptr)
        %shared = addrspacecast ptr %generic to ptr addrspace(3)
        %back = addrspacecast ptr addrspace(3) %shared to ptr
        %null = icmp eq ptr %back, null
        %address = ptrtoint ptr addrspace(3) %shared to i32
        %result = select i1 %null, i32 %address, i32 5`)
      }`,
      [-1, 5],
    ));

  test("a vector of them takes a vector of indices", () =>
    expectResults(
      `@table = addrspace(4) constant [4 x i16] [i16 10, i16 20, i16 30, i16 40]
      ${
        perThread(
          `%all = getelementptr i16, ptr addrspace(4) getelementptr (i16, ptr addrspace(4) @table, i32 1), <2 x i8> <i8 2, i8 -1>
        %one = extractelement <2 x ptr addrspace(4)> %all, i32 %t
        %half = load i16, ptr addrspace(4) %one
        %result = zext i16 %half to i32`,
        )
      }`,
      [40, 10],
    ));

  test("one that is added to a counter keeps its own space", () =>
    expectResults(
      `@s = addrspace(3) global i32 undef
      ${
        perThread(`store i32 9, ptr addrspace(3) @s
        %first = icmp eq i32 %t, 0
        br label %loop
      loop:
        %count = phi i64 [ 0, %entry ], [ %next, %loop ]
        %next = add i64 %count, 4
        %again = icmp ult i64 %next, 4
        br i1 %again, label %loop, label %end
      end:
        %number = ptrtoint ptr addrspace(1) %out to i64
        %sum = add i64 %count, %number
        %made = inttoptr i64 %sum to ptr
        %either = select i1 %first, ptr %made, ptr addrspacecast (ptr addrspace(3) @s to ptr)
        %result = load i32, ptr %either`)
      }`,
      [0, 9],
    ));

  test("an initialiser may hold addresses, and the distances between them", () =>
    expectResults(
      `@text = constant [4 x i8] c"abcd"
      @record = constant <{ i8, ptr, i32 }> <{ i8 1, ptr getelementptr (i8, ptr @text, i32 1),
        i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @record to i64)) to i32) }>
      ${
        perThread(`%record = load <{ i8, ptr, i32 }>, ptr @record
        %absolute = extractvalue <{ i8, ptr, i32 }> %record, 1
        %distance = extractvalue <{ i8, ptr, i32 }> %record, 2
        %relative = getelementptr i8, ptr @record, i32 %distance
        %first = icmp eq i32 %t, 0
        %either = select i1 %first, ptr %absolute, ptr %relative
        %byte = load i8, ptr %either
        %result = zext i8 %byte to i32`)
      }`,
      [98, 97],
    ));
});

test("a buffer pointer reaches only what its descriptor covers", async () => {
  const text = kernel(
    "ptr addrspace(1) %out",
    `
    %base = ptrtoint ptr addrspace(1) %out to i128
    %bits = or i128 %base, u0x00027000000000140000000000000000
    %descriptor = inttoptr i128 %bits to ptr addrspace(8)
    %start = addrspacecast ptr addrspace(8) %descriptor to ptr addrspace(7)
    %fourth = getelementptr i32, ptr addrspace(7) %start, i32 3
    %past = getelementptr i32, ptr addrspace(7) %fourth, i64 3
    %beyond = getelementptr i32, ptr addrspace(1) %out, i32 6
    store i32 9, ptr addrspace(1) %beyond
    store <3 x i32> <i32 4, i32 5, i32 6>, ptr addrspace(7) %fourth, align 4
    %a = atomicrmw add ptr addrspace(7) %fourth, i32 10 monotonic
    %b = atomicrmw add ptr addrspace(7) %past, i32 10 monotonic
    %pair = cmpxchg ptr addrspace(7) %past, i32 9, i32 1 monotonic monotonic
    %swapped = extractvalue { i32, i1 } %pair, 1
    %c = select i1 %swapped, i32 100, i32 %b
    %sum = add i32 %a, %c
    %loaded = load <4 x i32>, ptr addrspace(7) %fourth, align 4
    %kept = shufflevector <4 x i32> %loaded, <4 x i32> poison, <3 x i32> <i32 0, i32 1, i32 3>
    %all = insertelement <3 x i32> %kept, i32 %sum, i32 0
    store <3 x i32> %all, ptr addrspace(7) %start, align 4`,
  );
  expect(await wordsLeft(text, 7)).toEqual([4, 5, 0, 14, 5, 0, 9]);
});

test("`memcmp` needs no definition", () =>
  expectResults(
    `@x = constant [4 x i8] c"ab\\FFa"
    @y = constant [4 x i8] c"ab\\01z"
    declare i32 @memcmp(ptr, ptr, i64)
    ${
      perThread(`%length = zext i32 %t to i64
      %order = call i32 @memcmp(ptr @x, ptr @y, i64 %length)
      %result = call i32 @llvm.scmp.i32.i32(i32 %order, i32 0)`)
    }`,
    [0, 0, 0, 1, 1],
  ));

test("an atomic update reaches the last byte of a buffer that does not end on a word", async () => {
  const text = perThread(
    `%last = getelementptr i8, ptr %bytes, i32 4
    %old = atomicrmw add ptr %last, i8 3 monotonic
    %result = zext i8 %old to i32`,
    ", ptr %bytes",
  );
  const args = [{ type: "u8[]", data: [1, 2, 3, 4, 5], expect: [1, 2, 3, 4, 8] }];
  expect(await wordsLeft(text, 1, { args })).toEqual([5]);
});

test("`freeze` gives one value to all its uses", () =>
  expectResults(
    perThread(`%frozen = freeze i32 undef
      %first = icmp eq i32 %t, 0
      %chosen = select i1 %first, i32 %frozen, i32 7
      %result = sub i32 %chosen, %frozen`),
    [0, 7],
  ));

test("empty assembly is nothing, or its tied operand", () =>
  expectResults(
    perThread(`call void asm sideeffect "", "~{memory}"()\n %result = call i32 asm "", "=v,0"(i32 %t)`),
    [0, 1],
  ));

test("so is assembly with only comments, as Mesa writes it, and with any number of results", () =>
  expectResults(
    perThread(`call void asm sideeffect "; 1\\0A\\09// s_endpgm", ""()
      %pair = call { i32, i32 } asm sideeffect "; 2", "=v,=&s,v,1,0"(i32 100, i32 5, i32 %t)
      %first = extractvalue { i32, i32 } %pair, 0
      %second = extractvalue { i32, i32 } %pair, 1
      %result = sub i32 %second, %first`),
    [5, 4],
  ));

test("PTX that reads a special register or waits at the barrier is that intrinsic", () =>
  expectResults(
    `define ptx_kernel void @k(ptr %out) {
      %t = call i32 asm sideeffect "mov.u32 $0, %laneid;", "=r"()
      call void asm sideeffect "bar.sync 0;", "~{memory}"()
      %below = call i32 asm "\\09mov.u32\\09\${0}, %lanemask_lt; // the lanes below", "=r"()
      %place = getelementptr i32, ptr %out, i32 %t
      store i32 %below, ptr %place
      ret void
    }`,
    [0, 1, 3, 7],
  ));

test("the return address, which Zig's panics ask for, is null", () =>
  expectResults(
    perThread("%caller = call ptr @llvm.returnaddress(i32 0)\n %result = ptrtoint ptr %caller to i32"),
    [0, 0],
  ));

test("a panic of Rust's traps", async () => {
  const text = `declare void @_ZN4core9panicking5panic17h0E(ptr)
    ${
    perThread(`%first = icmp eq i32 %t, 0
      br i1 %first, label %fine, label %panic
    panic:
      call void @_ZN4core9panicking5panic17h0E(ptr null)
      unreachable
    fine:
      %result = add i32 %t, 3`)
  }`;
  await expectResults(text, [3]);
  await expect(wordsLeft(text, 2, { threads: 2 })).rejects.toThrow(/trap/);
});

test("zeros as a shared variable's initialiser get a warning", () => {
  const text = `@s = addrspace(3) global i32 0\n${perThread("%result = load i32, ptr addrspace(3) @s")}`;
  expect(warningsOf(text)).toEqual(["@s has an initialiser, but shared memory starts undefined"]);
});

test.each([
  ["inline assembly", "", `call void asm "s_nop 0", ""()`],
  ["inline assembly", "", `call void asm "; a comment\\0As_endpgm", ""()`],
  ["inline assembly", "", `%y = call i32 asm "", "=v,v"(i32 %n)`],
  ["no arithmetic on fp128", "", "%y = sitofp i32 %n to fp128"],
  ["not a constant", "", "%a = alloca i32, i32 %n, addrspace(5)"],
  ["not in a supported address space", "", "store i32 1, ptr addrspace(2) null"],
  ["constant memory cannot be written", "", "store i32 1, ptr addrspace(4) null"],
  ["8, 16, 32 or 64 bits", "", "%y = atomicrmw xchg ptr %p, i128 1 monotonic"],
  ["aligned to its size", "", "%y = atomicrmw add ptr %p, i32 1 monotonic, align 2"],
  ["thread-local", "@g = thread_local global i32 0", "store i32 1, ptr @g"],
  ["@g is not defined", "@g = external global i32", "store i32 1, ptr @g"],
  ["shared memory starts undefined", "@g = addrspace(3) global i32 1", "store i32 1, ptr addrspace(3) @g"],
  ["%T has no size", "%T = type opaque", "%q = getelementptr %T, ptr %p, i32 1"],
  ["a scalable vector", "", "%v = load <vscale x 2 x i32>, ptr %p"],
  ["wider than the limit", "", "%v = zext i32 %n to i5000"],
  ["keep it in memory", "", "%v = load [100000 x i8], ptr %p"],
])("it refuses: %s", (message, header, line) => {
  expectRefusal(`${header}\n${kernel("ptr %p, i32 %n", `${line} ; here`)}`, message);
});

test.each([
  ["big-endian", `target datalayout = "E"\n${kernel("", "")}`],
  ["64-bit", `target triple = "nvptx-nvidia-cuda"\n${kernel("", "")}`],
  ["`indirectbr` cannot run on a GPU", kernel("ptr %p", "indirectbr ptr %p, [label %next] ; here\nnext:")],
])("it refuses: %s", (message, text) => expectRefusal(text, message));
