/** The text, the reflection and the refusals. */
import { expect, test } from "vitest";
import { compile } from "../../../mod.ts";
import { corpusFile } from "../../conformance/corpus.ts";
import { emitMsl } from "../../msl.ts";
import { rowKernel } from "../../row_kernels.ts";

test("a kernel is nested statements and expressions, with only the helpers that it uses", () => {
  const { code, reflection } = emitMsl(rowKernel(
    "block=64,1,1",
    `
    %x: f32 = load global %out
    %small = flt %x, 0.5
    branch %small, ^scale, ^done
  ^scale:
    %y = fmul %x, 2.5
    %z = fadd %y, %x
    store global %out + 4, %z
    jump ^done
  ^done:`,
    { name: "scale" },
  ));
  expect(code).toBe(`#include <metal_stdlib>
#pragma METAL fp math_mode(safe)
#pragma METAL fp contract(off)
using namespace metal;

static ulong join_words(uint low, uint high) {
  return (ulong(high) << 32) | low;
}

template <typename T>
static device T* device_ptr(ulong address) {
  return reinterpret_cast<device T*>(address);
}

[[max_total_threads_per_threadgroup(64)]]
kernel void scale_kernel(
    constant uint* arguments [[buffer(0)]],
    uint thread_index [[thread_index_in_threadgroup]]) {
  ulong v0 = join_words(arguments[0], arguments[1]) + ulong(thread_index << 5);
  float v1 = as_type<float>(*device_ptr<uint>(v0));
  if (v1 < 0.5f) {
    *device_ptr<uint>(v0 + 4u) = as_type<uint>(v1 * 2.5f + v1);
  }
}
`);
  expect(reflection).toEqual([{
    format: "crosslane-msl",
    version: 1,
    name: "scale",
    entryPoint: "scale_kernel",
    languageVersion: "3.0",
    gpuFamily: "apple7",
    simdWidth: null,
    buffers: [{ index: 0, holds: "arguments" }],
    threadgroupMemory: null,
    threadgroupSize: [64, 1, 1],
    maxThreadgroupSize: 64,
    padding: 1,
    threadsPerLane: 1,
    maxThreads: 1024,
    block: [64, 1, 1],
    sharedBytes: 0,
    privateBytes: 0,
    argumentBytes: 8,
    arguments: [{ offset: 0, bytes: 8, holds: "buffer" }],
    data: null,
  }]);
});

test.each([
  ["3.0", "%x: i32 = load global %out volatile"],
  ["3.0", "fence workgroup\n barrier\n fence workgroup"],
  ["3.0", "waveSync"],
  ["3.2", "store global %out, 1:i8 volatile"],
  ["3.2", "fence workgroup"],
  ["3.2", "fence device"],
])("MSL %s is the lowest that will do for %s", (version, body) => {
  expect(emitMsl(rowKernel("", body)).reflection[0].languageVersion).toBe(version);
});

test("a device fence makes the plain accesses coherent", () => {
  expect(emitMsl(rowKernel("", "store global %out, 1\n fence device")).code).toContain("*coherent_ptr<uint>(");
});

test("the reflection has a wave of 64 on 32 threads, its threadgroup memory, and its 64-bit atomics", () => {
  const body = "%x = first %t\n store shared %row, %x\n %y = atomic umin global %base, %wide";
  expect(emitMsl(rowKernel("waveSize=64 padding=64 block=100,1,1 sharedBytes=20", body)).reflection[0]).toMatchObject({
    simdWidth: 32,
    threadsPerLane: 2,
    threadgroupSize: [64, 1, 1],
    threadgroupMemory: { index: 0, bytes: 32 },
    buffers: [{ index: 0, holds: "arguments" }, { index: 1, holds: "shape" }],
    gpuFamily: "apple9",
  });
});

test("an emulation is written once, however often it is used", () => {
  const { code } = emitMsl(rowKernel(
    "",
    `
    %x: f64 = load global %out
    %y = fmul %x, %x
    %z = fmul %y, %x
    store global %out, %z`,
  ));
  expect(code.match(/^static \w+ soft_\w+/gm)).toEqual(["static ulong soft_fmul_f64"]);
  expect(code).toContain("soft_fmul_f64(soft_fmul_f64(");
});

test("only the kernels with 64-bit atomics are refused, each at its instruction", () => {
  const results = compile(corpusFile("atomics/gfx1030.hsaco"), { to: "msl" }),
    refused = results.filter(({ ok }) => !ok);
  expect(results).toHaveLength(8);
  expect(refused.map(({ kernel }) => kernel).sort())
    .toEqual(["atomic_cas_loop", "atomic_global64", "atomic_returned", "atomic_shared64"]);
  for (const result of refused) {
    const message = !result.ok && result.error.message;
    expect(message).toContain("no 64-bit atomic");
    expect(message).toMatch(/\+0x[0-9a-f]+: (global|ds)_\w+[^]*--slow-atomics/);
  }
});

test.each([
  ["sharedBytes=32772", "", "32772 bytes of shared memory, and Metal allows 32768"],
  ["block=2048,1,1 maxThreads=2048", "", "needs 2048 threads"],
  ["", "%x = atomic umax global %base, %wide\n store global %out, %x", "no 64-bit atomic `umax` on global"],
  ["", "%x = atomic umax shared %row, %wide", "no 64-bit atomic `umax` on shared"],
])("refuses %s %s", (fields, body, message) => {
  expect(() => emitMsl(rowKernel(fields, body))).toThrow(message);
});
