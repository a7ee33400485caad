/** `validate` blames a pass that changes a result, and none that only uses a freedom that the IR gives it. */
import { describe, expect, test } from "vitest";
import { openSession } from "../../driver/session.ts";
import { Validation } from "../../driver/validate/mod.ts";
import { decodeLaunch } from "../../executors/launch.ts";
import { finish } from "../../pipeline/work.ts";
import {
  Builder,
  checkOptions,
  definePass,
  dominance,
  type Fn,
  Op,
  type Pass,
  run,
  type RunOptions,
  Type,
} from "../../mod.ts";
import { corpusFile, corpusLaunch } from "../conformance/corpus.ts";
import { irSource } from "../saxpy.ts";

const kernelOf = (body: string, fields = "") =>
  irSource(`kernel @k ${fields} {
  argument buffer
  %args = arguments
  %base: i64 = load constant %args
  %x = threadId x
  %bytes = shl %x, 2
  %offset: i64 = zext %bytes
  %own = add %base, %offset
  ${body}
  return
}`);

async function validate(
  source: ReturnType<typeof irSource>,
  passes: Pass[],
  type = "u32",
  more: RunOptions = {},
  rest = {},
) {
  const content = { grid: [1], block: [64], args: [{ type: `${type}[]`, length: 80, ...rest }] },
    warnings: string[] = [];
  const options = { plugins: passes, passes: passes.map(({ name }) => name), validate: true, ...more };
  const [result] = await run(source, [{ name: "l.json", content }], {
    ...options,
    onWarning: ({ title }) => warnings.push(title),
  });
  return { message: result.ok ? "" : result.error.message, warnings };
}

const editing = (run: (fn: Fn, b: Builder) => void, name = "edit") =>
  definePass({ name, run: (fn) => run(fn, new Builder(fn)) });
const scaling = (factor: number) =>
  editing((fn, b) => fn.find(Op.store).forEach((it) => it.setOperand(2, b.before(it).binary(Op.fmul, it.c, factor))));
const storing = (value: number) => editing((fn, b) => fn.find(Op.store).at(-1)!.setOperand(2, b.i32(value)));

describe("blames", () => {
  test("the first pass of several, at the store that differs first", async () => {
    const source = kernelOf('store global %own + 40, 1 at "+0x10" "first"\nstore global %base, 2 at "+0x20" "second"');
    const harmless = editing((fn, b) => b.before(fn.entry.first!).nullary(Op.laneId), "harmless");
    const both = editing((fn, b) => fn.find(Op.store).forEach((store) => store.setOperand(2, b.i32(9))), "both");
    const { message } = await validate(source, [harmless, both, storing(5)]);
    expect(message).toMatch(/^`both` changed the result\n.*\+0x10: first\n.*leaves 9 .*lane 0\n/);
    expect(message).toContain("args[0][10] is 9 (0x00000009), and was 1 (0x00000001); 65 elements differ in all");
  });

  test("a store that is gone", async () => {
    const { message } = await validate(kernelOf('store global %own, 3 at "+0x8" "lost"'), [
      editing((fn) => fn.remove(fn.find(Op.store)[0])),
    ]);
    expect(message).toMatch(/\+0x8: lost\n.*before `edit`, left 3.*which nothing writes now/s);
  });

  test("a kernel that no longer ends", async () => {
    const source = kernelOf("jump ^loop\n^loop:\n%c = eq %x, 99\nbranch %c, ^loop, ^out\n^out:");
    const { message } = await validate(source, [editing((fn) => fn.find(Op.branch)[0].setOperand(0, fn.true))]);
    expect(message).toMatch(/^`edit` made the kernel go wrong.*endless loop/s);
  });

  test("all the passes between two runs, if the IR could not be run between them", async () => {
    const move = (fn: Fn, next: Fn["entry"]["first"]) => {
      const [inst] = fn.find(Op.mul);
      fn.remove(inst);
      fn.insert(inst, fn.entry, next);
      inst.setOperand(1, fn.constant(Type.i32, 4));
    };
    const hoist = definePass({ name: "hoist", breaks: [dominance], run: (fn) => move(fn, fn.entry.first) });
    const sink = definePass({ name: "sink", establishes: [dominance], run: (fn) => move(fn, fn.find(Op.store)[0]) });
    const { message } = await validate(kernelOf("%y = mul %x, 3\nstore global %own, %y"), [hoist, sink]);
    expect(message).toMatch(/^one of `hoist`, `sink` changed the result/);
  });

  test("a pass on LLVM IR that is not lowered yet", async () => {
    const lossy = definePass({
      name: "lossy",
      after: "frontend",
      run: (fn) => fn.forEach((inst) => inst.op.name === "store" && fn.remove(inst)),
    });
    const [result] = await run(corpusFile("float/nvptx64.ll"), [corpusLaunch("float/f32_fma.json")], {
      plugins: [lossy],
      validate: true,
    });
    expect(!result.ok && result.error.message).toMatch(/^`lossy` changed the result\n.*: store float/);
  });

  test("no pass for a result that was never the expected one", async () => {
    const { message } = await validate(kernelOf("store global %own, 3"), [], "u32", {}, { expect: Array(80).fill(4) });
    expect(message).toMatch(/not the expected one.*help: no pass changed the result/s);
  });
});

test("an executor that disagrees with the IR is blamed, unless it only flushed denormals", () => {
  const consumer = { name: "device", requires: [], emit() {} }, site = { input: "k.ir", launch: "l.json", kernel: "k" };
  const session = openSession(
    kernelOf("%y: f32 = fmul 1e-30, 1e-10\nstore global %own, %y\nstore global %own + 4, 2.0"),
    checkOptions({}),
    consumer,
    { passes: [] },
  );
  const validation = new Validation(
    session,
    decodeLaunch({ grid: [1], block: [1], args: [{ type: "f32[]", length: 2, expect: [1e-40, 2] }] }),
    site,
  );
  const leaving = (value: number) =>
    finish(validation.checkExecutor(new Map([[0, new Uint8Array(Float32Array.of(0, value).buffer)]])));
  finish(validation.compile());
  leaving(2);
  expect(validation.acquittal()).toEqual([expect.stringContaining("through denormals")]);
  expect(() => leaving(1)).toThrow(/^`device` changed the result.*store global.*suspect the back end/s);
});

describe("lets pass", () => {
  const float = (op: string) => kernelOf(`%f: f32 = utof %x\n%y = ${op} %f\nstore global %own, %y`);

  test("a small error in an approximate op, but no large one, and none in an exact op", async () => {
    expect((await validate(float("sqrt"), [scaling(1 + 2 ** -22)], "f32")).message).toBe("");
    expect((await validate(float("sqrt"), [scaling(1.001)], "f32")).message).toContain("changed the result");
    expect((await validate(float("fsqrt"), [scaling(1 + 2 ** -22)], "f32")).message).toContain("changed the result");
  });

  test("another NaN, even in a buffer of integers", async () => {
    const source = kernelOf("%nan: f32 = fsqrt -1.0\n%bits: i32 = bitcast %nan\nstore global %own, %bits");
    expect((await validate(source, [storing(0x7fc00001)])).message).toBe("");
    expect((await validate(kernelOf("store global %own, -1"), [storing(-2)])).message).toContain("changed");
  });

  test.each([
    ["an undefined value", "%y = add %x, undef\nstore global %own, %y"],
    ["unwritten memory", "%y: i32 = load shared %bytes\nstore global %own, %y"],
    ["an address", "%y: i32 = trunc %own\nstore global %own, %y"],
  ])("what depends on %s", async (_, body) => {
    expect((await validate(kernelOf(body, "sharedBytes=256"), [storing(77)])).message).toBe("");
  });

  test("the order in which tickets are drawn, with a warning", async () => {
    const source = kernelOf("%ticket = atomic add global %base + 316, 1\nstore global %own, %ticket", "waveSize=64");
    const reverse = editing((fn, b) => {
      const [store] = fn.find(Op.store);
      store.setOperand(2, b.before(store).xor(store.c, 63));
    });
    expect(await validate(source, [reverse]))
      .toEqual({ message: "", warnings: [expect.stringContaining("args[0] depends on the order of threads")] });
  });

  test("a pass that mends a fault, with a warning", async () => {
    const source = kernelOf("store global %own + 4000, 1"), mend = editing((fn) => fn.remove(fn.find(Op.store)[0]));
    expect(await validate(source, [mend]))
      .toEqual({ message: "", warnings: [expect.stringMatching(/^validation starts after `edit`.*out of bounds/)] });
    expect((await validate(source, [])).message).toMatch(/^4-byte global store .* out of bounds/);
  });

  test.each([
    ["float/gfx1030.hsaco", "f32_fast_math", 16],
    ["atomics/gfx1030-w64.hsaco", "atomic_returned", 8],
    ["wave/gfx1030.hsaco", "wave_compact", 128],
    ["control/amdgcn-O0.ll", "ctl_noinline_call", 16],
  ])("the default passes on %s, %s, for %i lanes, with nothing expected", async (path, kernel, subgroupSize) => {
    const content = JSON.parse(corpusLaunch(`${path.split("/")[0]}/${kernel}.json`).content as string);
    for (const argument of content.args) for (const key of ["expect", "ulp", "abs"]) delete argument[key];
    const [result] = await run(corpusFile(path), [{ name: kernel, content }], { validate: true, subgroupSize });
    expect(result.ok || result.error.message).toBe(true);
  });
});
