/** What only a real process shows, from the source under Deno and from the tsc build under Node. */
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeWith, lavapipe } from "../judges.ts";
import { root, saxpyLaunchPath, saxpyPath, storingKernel } from "../saxpy.ts";
import { build, denoPath, launch } from "./runtimes.ts";

const folder = mkdtempSync(`${tmpdir()}/crosslane-process-`);

beforeAll(() => {
  build(folder);
  writeFileSync(`${folder}/store.ir`, storingKernel("k"));
  writeFileSync(`${folder}/big.json`, '{ "grid": [1], "block": [1], "args": [{ "type": "u32[]", "length": 500000 }] }');
});
afterAll(() => rmSync(folder, { recursive: true }));

describe.each([
  { runtime: "Deno", command: [denoPath(), "run", "-A", `${root}cli/main.ts`], api: `${root}mod.ts` },
  { runtime: "Node", command: ["node", `${folder}/dist/cli/main.cjs`], api: `${folder}/dist/mod.js` },
])("under $runtime", ({ runtime, command, api }) => {
  const big = ["run", "store.ir", "big.json", "--on", "interpreter", "--json"];

  const start = (args: string[], env = {}) => launch([...command, ...args], folder, env);

  test("a large output arrives whole", async () => {
    const { status, stdout, stderr } = await start(big).ended;
    expect([status, stderr, JSON.parse(stdout).buffers[0].length]).toEqual([0, "", 4_000_000]);
  });

  test("a closed pipe is quiet", async () => {
    const { child, ended } = start(big);
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await ended).toMatchObject({ status: 0, stderr: "" });
  });

  test("failures have their statuses", async () => {
    expect(await start(["check", "absent"]).ended).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: /),
    });
    expect(await start(["chekc"]).ended).toMatchObject({ status: 2, stderr: expect.stringMatching(/^error: /) });
  });

  test("Ctrl-C ends even a pass that never returns, and leaves no file", async () => {
    writeFileSync(
      `${folder}/spin_${runtime}.js`,
      `import { definePass } from ${JSON.stringify(api)};
       export const spin = definePass({ name: "spin", run() { console.log("spinning"); for (;;); } });`,
    );
    const before = readdirSync(folder);
    const { child, ended } = start(
      `compile store.ir --to ir -o out.ir --plugin spin_${runtime}.js --passes spin`.split(" "),
    );
    child.stderr.once("data", () => process.kill(child.pid!, "SIGINT"));
    expect(await ended).toEqual({ status: 130, stdout: "", stderr: "spinning\n" });
    expect(readdirSync(folder)).toEqual(before);
  });

  describeWith(["lavapipe"], "with a Vulkan driver", () => {
    test("the example runs", async () => {
      const { ended } = start(["run", saxpyPath, saxpyLaunchPath, "--on", "vulkan"], { VK_DRIVER_FILES: lavapipe });
      expect(await ended).toMatchObject({ status: 0, stdout: expect.stringContaining("1 of 1 launch passed") });
    });
  });
});
