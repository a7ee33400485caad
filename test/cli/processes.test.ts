/** What only a real process shows, from the source under Deno and from the tsc build under Node. */
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeWith, lavapipe } from "../judges.ts";
import { root, saxpyLaunchPath, saxpyPath, storingKernel } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";
import { build, denoPath, launch } from "./runtimes.ts";

const folder = mkdtempSync(`${tmpdir()}/crosslane-process-`);

beforeAll(() => {
  build(folder);
  writeFileSync(`${folder}/store.ir`, storingKernel("k"));
  writeFileSync(`${folder}/compressed`, compressedBundle());
  writeFileSync(`${folder}/big.json`, '{ "grid": [1], "block": [1], "args": [{ "type": "u32[]", "length": 500000 }] }');
});
afterAll(() => rmSync(folder, { recursive: true }));

/** The example's code object in a compressed offload bundle. */
function compressedBundle(): Buffer {
  const code = readFileSync(saxpyPath), id = "hipv4-amdgcn-amd-amdhsa--gfx1030";
  const fields = Buffer.from(BigUint64Array.from([1, 56 + id.length, code.length, id.length], BigInt).buffer);
  const plain = Buffer.concat([Buffer.from("__CLANG_OFFLOAD_BUNDLE__"), fields, Buffer.from(id), code]);
  const data = deflateSync(plain), header = Buffer.from("CCOB\x02".padEnd(24, "\0"));
  header.writeUInt32LE(24 + data.length, 8);
  header.writeUInt32LE(plain.length, 12);
  return Buffer.concat([header, data]);
}

test.each([
  `${root}test/corpus/shared/gfx700.hsaco --to msl`,
  `${root}test/corpus/shared/gfx900.hsaco --to ir`,
  `${root}test/corpus/shared/gfx1200.hsaco --to llvm`,
  `${root}test/corpus/shared/amdgcn.ll --to amdgpu --target gfx1100`,
  `${root}test/sass_corpus/app_sgemm/sm_86.bin --to msl`,
  `${folder}/compressed --to ir`,
])("the parts of the bundle that load on demand do what the source does: %#", async (line) => {
  const { status, stdout, stderr } = await crosslane(`compile ${line}`);
  expect(status).toBe(0);
  const { ended } = launch(["node", "dist/cli/main.cjs", "compile", ...line.split(" ")], folder);
  expect(await ended).toEqual({ status, stdout, stderr });
});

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

  test("Ctrl-C ends the compile of a small file, which has no thread of its own", async () => {
    const { child, ended } = start(
      `compile ${root}test/corpus/apps/gfx900.hsaco --to spirv -o stopped/`.split(" "),
    );
    // The first kernel with floats gives a warning.
    child.stderr.once("data", () => process.kill(child.pid!, "SIGINT"));
    expect(await ended).toMatchObject({ status: 130, stdout: "" });
    expect(readdirSync(folder)).not.toContain("stopped");
  });

  test("SIGTERM ends a compile that waits for the reader of what it prints", async () => {
    const { child, ended } = start(
      `compile ${root}test/corpus/apps/gfx900.hsaco --to spirv -o stopped/ --print-after all`.split(" "),
    );
    await once(child.stderr, "data");
    child.stderr.pause();
    await setTimeout(500);
    process.kill(child.pid!, "SIGTERM");
    expect(await once(child, "exit")).toEqual([143, null]);
    child.stderr.resume();
    await ended;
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
