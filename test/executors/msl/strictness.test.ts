/** The checker and the stand-in library refuse what Metal would, and the runner reports what goes wrong. */
import { expect, test } from "vitest";
import { checkMsl } from "../../../executors/msl/checker.ts";
import { openMslCpu } from "../../../executors/msl/mod.ts";
import { describeWith } from "../../judges.ts";
import { emitMsl, useMslCpu } from "../../msl.ts";
import { Random } from "../../random.ts";
import { rowKernel, rowsOf } from "../../row_kernels.ts";
import { wordsOf } from "../../vulkan.ts";

const preamble = `#include <metal_stdlib>
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
using namespace metal;`;

/** A kernel `k_kernel` with a body, in which `out` is the launch's buffer. */
const source = (body: string, before = "") =>
  `${preamble}
${before}
kernel void k_kernel(constant ulong* arguments [[buffer(0)]], threadgroup uint* tile [[threadgroup(0)]],
    uint t [[thread_index_in_threadgroup]]) {
  device uint* out = reinterpret_cast<device uint*>(arguments[0]);
  ${body}
}`;

const { reflection: [reflection] } = emitMsl(rowKernel("sharedBytes=16", "store shared 0, 1\n store global %out, 1"));

test.each([
  ["goto end; end: ;", "", "no `goto`"],
  ["end: ;", "", "no labels"],
  ["double x = 1;", "", "no `double`"],
  ["float x = 0.5;", "", "`0.5` has a type"],
  ["long long x;", "", "no `long long`"],
  ["uint x = 0; uint* p = &x;", "", "needs an address space"],
  ["", "static void f(const uint& x) {}", "needs an address space"],
  ["", "template <typename T> static T* f() { return nullptr; }", "needs an address space"],
  ["", "static uint f(uint x) { return f(x); }", "no recursion"],
  ["", "uint f(uint x);", "allow recursion"],
  ["", "struct A {}; struct B : A {};", "no inheritance"],
  ["", "uint counter = 0;", "must be `constant`"],
  ["static uint x = 0;", "", "no `static`"],
  ["", "static void f() { threadgroup uint x; }", "declared in the kernel"],
  ["", "void main() {}", "no `main`"],
  ["std::swap(t, t);", "", "no `std`"],
  ["", "#include <cmath>", "does not take `#include <cmath>`"],
  ["out[0] = __builtin_clz(t);", "", "is reserved"],
  ["out[0] = [=] { return t; }();", "", "no lambdas"],
  ["out[0] = int(t) % 3;", "", "negative operand"],
  ["", "kernel void g(device uint* p [[buffer(31)]]) {}", "no `buffer(31)`"],
  ["", "kernel void g(device uint* p [[buffer(1)]], device uint* q [[buffer(1)]]) {}", "are the same"],
  ["", "kernel void g(uint n) {}", "no attribute"],
  ["", "kernel uint g() { return 0; }", "returns void"],
])("the checker refuses %s%s", (body, before, message) => {
  expect(checkMsl(source(body, before)).faults[0]).toContain(message);
});

test("the checker wants both pragmas, and gives line numbers", () => {
  expect(checkMsl(source("// goto\n/* double */ out[0] = t * 2u & t;", "constant uint n = 1;")).faults).toEqual([]);
  expect(checkMsl(source("").replace("#pragma METAL fp contract(off)", "")).faults)
    .toEqual(["6: without `#pragma METAL fp contract(off)` fast math could change a result"]);
});

test("the checker ends on damaged text", () => {
  const random = new Random(1), text = source("if (t < 3) { out[t % 2u] = 1; }", "struct A { uint x; };");
  for (let i = 0; i < 2000; i++) {
    const damaged = text.slice(0, random.below(text.length)) + text.slice(random.below(text.length));
    expect(checkMsl(damaged).faults.every((fault) => /^\d+: /.test(fault))).toBe(true);
  }
});

test("a missing clang gets a clear message", async () => {
  await expect(openMslCpu({ clang: "/nowhere/clang" })).rejects.toMatchObject({
    message: "cannot run clang as /nowhere/clang: ENOENT",
    help: expect.stringContaining("install clang"),
  });
});

describeWith(["clang-22"], "the stand-in", () => {
  const cpu = useMslCpu({ timeLimitSeconds: 2 }),
    run = (body: string, threads = 1) => cpu.device.run(source(body), reflection, rowsOf(threads));
  const cell = (type: string, space = "device") =>
    `reinterpret_cast<${space} atomic_${type}*>(${space === "device" ? "out" : "tile"})`;

  test.each([
    ["device uint* p = tile;", "cannot initialize"],
    ["device uint* p = reinterpret_cast<device uint*>(tile);", "reinterpret_cast from"],
    ["arguments[0] = 1;", "read-only"],
    ["as_type<ulong>(t);", "one size"],
    ["as_type<ulong>(out);", "no pointer"],
    ["simd_shuffle(ulong(t), 0);", "no matching function"],
    ["simd_shuffle(true, 0);", "no matching function"],
    ["ulong mask = simd_ballot(true);", "no viable conversion"],
    ["min(t, 1);", "no matching function"],
    ["sqrt(1.0f);", "undeclared identifier"],
    [`atomic_fetch_add_explicit(${cell("ulong")}, 1, memory_order_relaxed);`, "no matching function"],
    [`atomic_fetch_add_explicit(${cell("float", "threadgroup")}, 1.0f, memory_order_relaxed);`, "no matching function"],
    [`ulong old = atomic_max_explicit(${cell("ulong")}, 1, memory_order_relaxed);`, "cannot initialize"],
    ["atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);", "undeclared identifier"],
  ])("does not compile %s", (body, message) => expect(run(body)).rejects.toThrow(message));

  test.each([
    ["out[0] = 0x7fffffff + int(t + 1u);", "undefined in MSL"],
    ["out[0] = uint(float(t) - 5.0f);", "undefined in MSL"],
    ["out[100000] = 1;", "outside its memory"],
    ["tile[4] = 1;", "outside its memory"],
    ["if (t == 0u) simdgroup_barrier(mem_flags::mem_none); simd_any(true);", "only some threads"],
    ["while (true) { out[0]++; }", "did not finish within 2 s"],
  ])("stops at %s", (body, message) => expect(run(body, 2)).rejects.toThrow(message));

  test("keeps iterations apart, and joins lanes after branches and loops", async () => {
    const mask = "uint(static_cast<simd_vote::vote_t>(simd_active_threads_mask()))";
    const buffers = await run(
      `
      uint i = 0;
      while (true) {
        if (t == i) {
          out[8 * t] = ${mask};
        } else if (i == 0u) {
          out[8 * t + 1] = ${mask};
        }
        if (i == t) break;
        i++;
      }
      out[8 * t + 2] = ${mask};
      out[8 * t + 3] = simd_shuffle(t, 7);`,
      3,
    );
    expect(wordsOf(buffers, 0).filter((_, i) => i % 8 < 4))
      .toEqual([1, 0, 7, 0xdeadbeef, 2, 6, 7, 0xdeadbeef, 4, 6, 7, 0xdeadbeef]);
  });

  test("refuses a launch that Metal would", async () => {
    await expect(cpu.device.run(source(""), reflection, rowsOf(1, { sharedBytes: 32768 }))).rejects.toThrow(
      "Metal allows 32768",
    );
  });
});
