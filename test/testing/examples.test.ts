/** The examples of plugins do their jobs. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { countTraffic } from "../../examples/plugins/count_traffic.ts";
import { flagNans } from "../../examples/plugins/flag_nans.ts";
import { guardBounds } from "../../examples/plugins/guard_bounds.ts";
import { formatBuffer, type LaunchResult, run, type RunOptions } from "../../mod.ts";
import { assertKeepsContract, assertKeepsResult } from "../../testing/mod.ts";
import { denoPath } from "../cli/runtimes.ts";
import { root, saxpy } from "../saxpy.ts";

const floats = (...data: (number | string)[]) => ({ type: "f32[]", data });

async function launch(count: number, buffers: object[], options: RunOptions) {
  const args = [{ type: "u32", value: count }, { type: "f32", value: 2 }, ...buffers];
  const [result] = await run(saxpy, [{ name: "launch", content: { grid: [1], block: [4], args } }], options);
  return result;
}

function outcome(result: LaunchResult) {
  return result.ok
    ? formatBuffer(result.buffers.at(-1)!.type, result.buffers.at(-1)!.bytes).map(Number)
    : result.error.message;
}

test.each([undefined, 8])("count-traffic counts, on %s lanes", async (subgroupSize) => {
  const buffers = [floats(1, 2, 3), floats(1, 1, 1), { type: "u64[]", length: 8 }];
  const counts = async (plugin: typeof countTraffic) =>
    outcome(await launch(3, buffers, { plugins: [plugin], subgroupSize }));
  // Four lanes read three words of arguments. The three with work to do read two addresses, x and y, and write y.
  expect(await counts(countTraffic)).toEqual([24, 12, 4 * 12 + 3 * 16, 0, 0, 0, 0, 0]);
  expect(await counts(countTraffic.with({ unit: "accesses" }))).toEqual([6, 3, 4 * 3 + 3 * 4, 0, 0, 0, 0, 0]);
  assertKeepsContract(countTraffic, { seeds: 2 });
});

test("guard-bounds gives zero for a load from outside, drops a store there, and changes nothing else", async () => {
  const buffers = [floats(1, 2), floats(5, 5, 5)];
  expect(outcome(await launch(4, buffers, {}))).toContain("out of bounds");
  expect(outcome(await launch(4, buffers, { plugins: [guardBounds.with({ bytes: [8, 12] })] }))).toEqual([7, 9, 5]);
  expect(outcome(await launch(4, buffers, { plugins: [guardBounds] }))).toContain("has 2 buffers");
  expect(assertKeepsResult(guardBounds.with({ bytes: [256, 1280, 16, 6400] }), { seeds: 4 })).toBe(4);
});

test("flag-nans names the guest instruction that makes a NaN, and no other", async () => {
  const plugins = [flagNans];
  expect(outcome(await launch(2, [floats(1, "inf"), floats(1, "-inf")], { plugins })))
    .toMatch(/reached a trap .*lane 1.*\+0x80: v_fmac_f32/s);
  expect(outcome(await launch(2, [floats(1, "nan"), floats(1, 1)], { plugins }))).toEqual([3, NaN]);
});

test("flag-nans passes its own test, and takes at most 40 lines with it", async () => {
  await import("../../examples/plugins/flag_nans_test.ts");
  const text = ["flag_nans", "flag_nans_test"].map((name) =>
    readFileSync(`${root}examples/plugins/${name}.ts`, "utf8")
  );
  expect(text.join("").trimEnd().split("\n").length).toBeLessThanOrEqual(40);
});

test("the embedded compiler needs no file, process or network", () => {
  expect(execFileSync(denoPath(), ["run", "--allow-env", "examples/embed.ts"], { cwd: root, encoding: "utf8" }))
    .toMatch(/^(\d+ bytes of SPIR-V\n)skipping the dispatch: unknown opcode.*\n\1(0 1 4 9 16 25 36 49)\n$/s);
});
