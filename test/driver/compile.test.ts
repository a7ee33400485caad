import * as Effect from "effect/Effect";
import { describe, expect, test } from "vitest";
import {
  check,
  compile,
  compileEffect,
  CompileError,
  compileModule,
  type CompileOptions,
  defineInvariant,
  definePass,
  disassemble,
  Refusal,
  UsageError,
} from "../../mod.ts";
import { Random } from "../random.ts";
import { irSource, saxpy, storingKernel, thrownBy } from "../saxpy.ts";

const three = irSource(storingKernel("a") + storingKernel("b") + storingKernel("c"));
const onlyA = definePass({
  name: "only-a",
  run(fn) {
    if (fn.name !== "a") throw new Refusal(`not ${fn.name}`);
  },
});
const picky = { to: "ir", passes: ["only-a"], plugins: [onlyA] };

function stepsOf(options: CompileOptions): string[] {
  const steps: string[] = [];
  compile(saxpy, { ...options, onStep: ({ name }) => steps.push(name) });
  return steps;
}

test("bare bytes compile to SPIR-V, the same by a call and by an effect", async () => {
  const [result] = compile(saxpy.bytes);
  if (!result.ok) throw result.error;
  expect([...result.code.slice(0, 4)]).toEqual([0x03, 0x02, 0x23, 0x07]);
  expect(result.kernel).toBe("saxpy");
  expect(await Effect.runPromise(compileEffect(saxpy.bytes))).toEqual([result]);
});

test("the default passes depend on the back end, and `passes` replaces them", () => {
  expect(stepsOf({ to: "spirv" })).toEqual(expect.arrayContaining(["dce", "structurize", "fit-wave"]));
  expect(stepsOf({ to: "ir" })).toContain("dce");
  expect(stepsOf({ to: "ir" })).not.toContain("structurize");
  expect(stepsOf({ to: "llvm" })).toContain("structurize");
  expect(stepsOf({ to: "llvm" })).not.toContain("fit-wave");
  expect(stepsOf({ to: "ir", passes: ["cse", "dce"] })).toEqual(["gcn", "cse", "dce", "ir"]);
  expect(stepsOf({ to: "ir", passes: [] })).toEqual(["gcn", "ir"]);
});

test("`default` stands for the default passes, which follow a mere repair only where they are needed", () => {
  const defaults = stepsOf({ to: "spirv" }).slice(1);
  expect(defaults).not.toContain("promote-slots");
  expect(stepsOf({ to: "spirv", passes: ["cse", "default"] })).toEqual(["gcn", "cse", ...defaults]);
  expect(stepsOf({ to: "spirv", passes: ["repair-dominance"] })).toEqual(["gcn", "repair-dominance", ...defaults]);
  expect(stepsOf({ to: "ir", passes: ["repair-dominance"] })).toEqual(["gcn", "repair-dominance", "ir"]);
});

test("IR with a stack slot is sound, and is at fault only before a step that needs its address", () => {
  const source = irSource(
    "kernel @k {\n%t = threadIndex\n%s = slot 64 align=4\n%p = add %s, %t\nstore private %p, 1:i8\nreturn\n}",
  );
  expect(check(source).violations).toEqual([]);
  expect(compile(source, { to: "ir", passes: ["cse"] })).toMatchObject([{ code: expect.stringContaining("slot 64") }]);
  expect(compile(source, { to: "spirv" })).toMatchObject([{ ok: true }]);
  expect(compile(source, { to: "ir", passes: ["lower-generic"] }))
    .toMatchObject([{ error: { fault: "input", message: expect.stringContaining("`place-slots`") } }]);
});

test("both forms of IR are recognised by their content", () => {
  for (const to of ["ir", "ir-msgpack"]) {
    const [stored] = compile(saxpy, { to });
    if (!stored.ok) throw stored.error;
    const bytes = typeof stored.code === "string" ? new TextEncoder().encode(stored.code) : stored.code;
    expect(compile(bytes)).toMatchObject([{ kernel: "saxpy", ok: true }]);
  }
});

test("one kernel's failure does not stop the others", () => {
  const results = compile(three, { ...picky, kernels: ["b", "nope", "a", "a"] });
  expect(results.map((result) => [result.kernel, result.ok || result.error.diagnostic.title])).toEqual([
    ["b", "not b"],
    ["nope", "there is no kernel named `nope`"],
    ["a", true],
  ]);
});

test("a module has every kernel, or else names each one that failed", () => {
  expect(compileModule(three, { to: "ir" })).toMatchObject({
    ok: true,
    reflection: [{ name: "a" }, { name: "b" }, { name: "c" }],
  });
  const result = compileModule(three, picky);
  expect(result.ok || [...result.failures.keys()]).toEqual(["b", "c"]);
});

describe("wrong options are refused before anything runs", () => {
  test.each<[object, RegExp]>([
    [{ passes: ["dce"] }, /`spirv` requires `structured`.*run `structurize` before `spirv`/s],
    [{ passes: ["dce"] }, /`spirv` requires `unique-ballots`.*run `ballot-cse`/s],
    [{ passes: ["structurize", "merge-blocks"] }, /`structured`, which `merge-blocks` breaks/],
    [{ passes: ["dec"] }, /no pass named `dec`.*`dce`/s],
    [{ to: "dxil" }, /no back end named `dxil`.*`spirv`, `msl`/s],
    [{ from: "cobol" }, /no front end named `cobol`.*`gcn`, `sass`, `llvm`, `ir`/s],
    [{ subgroupSize: 48 }, /^the subgroup size must be one of: 4, 8, 16, 32, 64, 128$/],
    [{ denormals: "fast" }, /denormals mode must be one of: host, exact/],
    [{ verify: "never" }, /each, ends/],
    [{ passes: "dce" }, /^the option `passes` is wrong: expected array/],
    [{ to: "ir", printAfter: ["structurize"] }, /`structurize`, which is not in the pipeline/],
    [{ plugins: [definePass({ name: "dce", run() {} })] }, /more than one pass is named `dce`/],
    [{ plugins: [{ kind: "pass", name: "bare" }] }, /a plugin or an invariant/],
  ])("%j", (options, message) => {
    const error = thrownBy(() => compile(saxpy, { ...options, onStep: () => expect.unreachable() }));
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
  });
});

describe("bad input", () => {
  /** Every error that an input gives, thrown or as a kernel's result. */
  function errorsOf(bytes: Uint8Array): CompileError[] {
    try {
      return compile({ name: "bad.hsaco", bytes }).flatMap((result) => result.ok ? [] : [result.error]);
    } catch (thrown) {
      if (thrown instanceof CompileError) return [thrown];
      throw thrown;
    }
  }
  const located = { fault: "input", message: expect.stringContaining("--> bad.hsaco") };

  test("empty, unrelated and truncated files are the input's fault", () => {
    const cuts = [0, 3, 20, 64, 1000, saxpy.bytes.length - 1].map((length) => saxpy.bytes.slice(0, length));
    for (const bytes of [...cuts, new TextEncoder().encode("Dear diary")]) {
      expect(errorsOf(bytes)).toMatchObject([located]);
    }
  });

  test("damage anywhere is never taken for a plugin's bug", () => {
    const random = new Random(1);
    for (let round = 0; round < 300; round++) {
      const bytes = saxpy.bytes.slice();
      for (let flips = 0; flips < 8; flips++) bytes[random.below(bytes.length)] ^= 1 << random.below(8);
      for (const { fault, message } of errorsOf(bytes)) expect({ fault, message }).toEqual(located);
    }
  });
});

describe("check", () => {
  test("finds nothing in good code", () => {
    expect(check(saxpy)).toEqual({ kernels: ["saxpy"], violations: [], errors: [] });
  });

  test("lists every violation, in functions that nothing calls too", () => {
    const early = "^a:\n  %x = add %y, 1\n  %y = threadId x\n  return\n}\n";
    const { violations } = check(irSource(`kernel @k {\n${early}kernel @l {\n${early}function @f() {\n${early}`));
    expect(violations.map(({ invariant, within }) => `${invariant} in ${within}`))
      .toEqual(["dominance in kernel k", "dominance in kernel l", "dominance in function f"]);
  });

  test("a malformed function hides its own other faults, and no other's", () => {
    const early = "%x = add %y, 1\n%y = threadId x\nreturn\n}\n";
    const { violations } = check(irSource(`kernel @k {\nfadd 1, 2\n${early}kernel @l {\n${early}`));
    expect(violations.map(({ invariant, within }) => `${invariant} in ${within}`))
      .toEqual(["well-formed in kernel k", "dominance in kernel l"]);
  });

  test("takes the user's invariants", () => {
    const never = defineInvariant({ name: "never", summary: "", check: () => [{ message: "no" }] });
    expect(check(saxpy, { plugins: [never] }).violations).toMatchObject([{ invariant: "never", message: "no" }]);
  });
});

test("disassembly is of machine code only", () => {
  expect(disassemble(saxpy, { kernels: ["saxpy"] })).toContain("v_fmac_f32_e32 v3, s1, v2");
  expect(() => disassemble(saxpy, { kernels: ["axpy"] })).toThrow("the input has `saxpy`");
  expect(() => disassemble(three)).toThrow("no machine code");
});
