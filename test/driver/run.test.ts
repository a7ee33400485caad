import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { definePass, type LaunchResult, run, type RunOptions } from "../../mod.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { irSource, saxpy, saxpyLaunchPath, storingKernel } from "../saxpy.ts";

const text = readFileSync(saxpyLaunchPath, "utf8"), good = { name: "good.json", content: text };

function changed(name: string, change: (launch: ReturnType<typeof JSON.parse>) => unknown) {
  const content = JSON.parse(text);
  change(content);
  return { name, content };
}

const verdict = (result: LaunchResult) => result.ok || result.error.message;

async function stepsOf(options: RunOptions): Promise<string[]> {
  const steps: string[] = [];
  const results = await run(saxpy, [good, good], { ...options, onStep: ({ name }) => steps.push(name) });
  expect(results.map(verdict)).toEqual([true, true]);
  return steps;
}

test("each launch has its own verdict, located in the file at fault", async () => {
  const results = await run(saxpy, [
    { name: "cut.json", content: text.slice(0, 30) },
    changed("stranger.json", (launch) => launch.kernel = "axpy"),
    changed("short.json", (launch) => launch.args.pop()),
    changed("wrong.json", (launch) => launch.args[3].expect[1] = 7),
    changed("wild.json", (launch) => launch.args[2].data.length = 2),
    good,
  ]);
  expect(results.map(verdict)).toEqual([
    expect.stringMatching(/not valid JSON.*--> cut\.json, 3:\d+/s),
    expect.stringMatching(/no kernel "axpy".*"saxpy".*--> stranger\.json, kernel/s),
    expect.stringContaining("--> short.json, args"),
    expect.stringMatching(/--> wrong\.json.*\[1\] is 6 .*expected 7/s),
    expect.stringContaining("--> saxpy.hsaco, kernel saxpy, +0x6c: global_load_dword v2, v[2:3], off"),
    true,
  ]);
});

test("the buffers come back", async () => {
  const [{ buffers }] = await run(saxpy, [changed("open.json", (launch) => delete launch.args[3].expect)]);
  expect(buffers.map(({ argument, compared }) => [argument, compared])).toEqual([[2, false], [3, false]]);
  expect([...new Float32Array(buffers[1].bytes.slice().buffer)]).toEqual([3.5, 6, 8.5, 11, 13.5, 16, 1, 1]);
});

test("a kernel is compiled once, and fitted only when a width is given", async () => {
  expect(await stepsOf({ passes: ["dce"] })).toEqual(["gcn", "dce", "interpreter"]);
  expect(await stepsOf({})).not.toContain("fit-wave");
  expect(await stepsOf({ subgroupSize: 8 })).toContain("fit-wave");
});

test("a kernel that does not compile fails its own launches only", async () => {
  const seen: string[] = [];
  const hateA = definePass({
    name: "hate-a",
    run: (fn) => void (seen.push(fn.name), fn.name === "a" && JSON.parse("")),
  });
  const launches = ["a", "b", "a"].map((kernel) => ({
    name: kernel,
    content: { kernel, grid: [1], block: [1], args: [{ type: "u32[]", length: 1, expect: [7] }] },
  }));
  const source = irSource(storingKernel("a") + storingKernel("b")), options = { passes: ["hate-a"], plugins: [hateA] };
  expect((await run(source, launches, options)).map(({ ok }) => ok)).toEqual([false, true, false]);
  expect(seen).toEqual(["a", "b"]);
  expect((await run(source, launches, { ...options, kernel: "b" })).map(({ ok }) => ok)).toEqual([true, true, true]);
});

test("an input that cannot be opened rejects with its error", async () => {
  await expect(run(new Uint8Array(), [good])).rejects.toMatchObject({ _tag: "CompileError", fault: "input" });
});

test("a signal stops a long launch", async () => {
  const long = { name: "long", content: { grid: [1 << 26], block: [1], args: [{ type: "u32[]", length: 1 }] } };
  await expect(run(irSource(storingKernel("k")), [long], { signal: AbortSignal.timeout(50) })).rejects.toThrow(
    /interrupt/i,
  );
});

describeWith(["lavapipe"], "on Vulkan", () => {
  test("the device gives the width, and cannot be told another", async () => {
    vi.stubEnv("VK_DRIVER_FILES", lavapipe);
    vi.stubEnv("LP_NATIVE_VECTOR_WIDTH", "256");
    expect(await stepsOf({ on: "vulkan", subgroupSize: 8 })).toContain("spirv");
    await expect(run(saxpy, [good], { on: "vulkan", subgroupSize: 32 })).rejects.toThrow("subgroups of 8 lanes");
  });
});
