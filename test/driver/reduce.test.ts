/** Each planted bug is blamed on its pass, and shrinks from a corpus kernel to a few instructions. */
import { describe, expect, test } from "vitest";
import {
  compile,
  defineBackend,
  definePass,
  noCalls,
  Op,
  type Pass,
  reduce,
  type Reduction,
  run,
  structured,
} from "../../mod.ts";
import { corpusFile, corpusLaunch } from "../conformance/corpus.ts";
import { irSource, saxpy, storingKernel } from "../saxpy.ts";
import * as planted from "./planted.ts";

const linesOf = (text: string) => text.split("\n").filter((line) => /^ {2}(?!argument )/.test(line));

async function failureOf({ text, extension, launch, options }: Reduction, plugins: Pass[]) {
  const source = { name: `small${extension}`, bytes: new TextEncoder().encode(text) };
  const [result] = launch === undefined
    ? compile(source, { ...options, plugins })
    : await run(source, [{ name: "small.json", content: launch }], { ...options, plugins, validate: true });
  return result.ok ? undefined : result.error.diagnostic;
}

describe("a planted bug", () => {
  test.each(
    [
      ["blindCse", "shared/gfx1030.hsaco", "shared_dynamic", "dominance"],
      ["eagerDce", "atomics/gfx900.hsaco", "atomic_shared32", "effects-preserved"],
      ["dropZext", "shared/gfx1100.hsaco", "shared_dynamic", "well-formed"],
      ["copyReturns", "shared/gfx1030.hsaco", "shared_barrier_loop", "structured"],
      ["repeatBallots", "wave/gfx1030.hsaco", "wave_ballot_any_all", "unique-ballots"],
      ["unsignedShift", "shared/gfx1030.hsaco", "shared_store_u16", "same-result"],
      ["splitFma", "float/gfx1030.hsaco", "f16_arithmetic", "same-result"],
      ["localVotes", "wave/nvptx64.ll", "wave_ballot_any_all", "same-result"],
      ["forwardStores", "shared/gfx1030.hsaco", "shared_wide", "same-result"],
      ["doubleOffsets", "float/gfx1030.hsaco", "f32_from_int", "same-result"],
      ["crashOnConstants", "shared/gfx1030.hsaco", "shared_dynamic", undefined],
    ] as const,
  )("%s in %s, %s", async (bug, path, kernel, invariant) => {
    const plugins = [planted[bug]], blamed = { plugin: planted[bug].name, invariant };
    const source = corpusFile(path), launch = corpusLaunch(`${path.split("/")[0]}/${kernel}.json`);
    const [result] = await run(source, [launch], { plugins, subgroupSize: 32, validate: true });
    const diagnostic = result.ok ? undefined : result.error.diagnostic;
    expect({ plugin: diagnostic?.plugin, invariant: diagnostic?.invariant }).toEqual(blamed);

    const small = await reduce(source, { plugins, subgroupSize: 32, launch });
    expect(small.originally).toBeGreaterThan(40);
    expect(linesOf(small.text)).toHaveLength(small.instructions);
    expect(small.instructions, small.text).toBeLessThanOrEqual(20);
    expect(small.options.passes).toEqual([blamed.plugin]);
    expect(small.launch !== undefined).toBe(invariant === "same-result");
    const again = await failureOf(small, plugins);
    expect({ plugin: again?.plugin, invariant: again?.invariant }).toEqual(blamed);
  });
});

test("a back end's crash keeps the invariants that it counts on", async () => {
  const picky = defineBackend({
    name: "picky",
    extension: ".txt",
    requires: [structured, noCalls],
    emit: ({ functions: [fn] }) => ({ code: fn.find(Op.fma).map((inst) => inst.d.id).join(), reflection: [] }),
  });
  const small = await reduce(saxpy, { plugins: [picky], to: "picky" });
  expect(small.options).toMatchObject({ to: "picky", passes: [], assume: ["structured", "no-calls"] });
  expect(linesOf(small.text)).toEqual([expect.stringMatching(/fma .*v_fmac_f32/), expect.stringContaining("return")]);
});

test("a crash before LLVM IR is lowered gives LLVM IR", async () => {
  const early = definePass({
    name: "early",
    after: "frontend",
    run: (fn) =>
      fn.forEach((inst) => {
        if (inst.op.name === "atomicrmw") throw new Error("no atomics");
      }),
  });
  const small = await reduce(corpusFile("atomics/nvptx64.ll"), { plugins: [early], kernels: ["atomic_global32"] });
  expect(small).toMatchObject({ extension: ".ll", instructions: 2, text: expect.stringContaining("atomicrmw") });
  expect(await failureOf(small, [early])).toMatchObject({ title: "`early` threw Error: no atomics" });
});

test("a violation in the input itself", async () => {
  const broken =
    "kernel @bad {\n%t = threadId x\n%u = mul %t, 3\n%x = add %y, %u\n%y = threadId y\nbarrier\nreturn\n}\n";
  const small = await reduce(irSource(storingKernel("good") + broken), { to: "ir" });
  expect([small.instructions, small.error?.diagnostic.invariant]).toEqual([3, "dominance"]);
});

test("a test of one's own loses the other kernels", async () => {
  const source = irSource(["a", "b", "c", "d"].map((name, index) => storingKernel(name, 1000 + index)).join(""));
  const small = await reduce(source, { rejects: (text) => text.includes("1002") });
  expect(small.text.match(/kernel @\w/g)).toEqual(["kernel @c"]);
  expect(small.instructions).toBe(2);
});

test("what cannot be reduced is refused", async () => {
  await expect(reduce(saxpy)).rejects.toThrow("nothing fails");
  await expect(reduce(saxpy, { rejects: () => false })).rejects.toThrow("the test accepts");
  const environment = { arch: "gfx1030", waveSize: 32, userData: [] };
  await expect(reduce({ name: "raw", bytes: Uint8Array.of(0, 0, 0xff, 0xbf), environment }))
    .rejects.toThrow(/unknown opcode.*only a failure in a pass/s);
});
