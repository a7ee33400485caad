/** Batches as real processes, and what goes wrong around them. After each mishap, a run gives the right bytes. */
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { setTimeout } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { verifyCache } from "../../driver/host.ts";
import { filesIn, havoc, library, numbered, passModule, plant, scratchFolders, treeOf } from "../driver/workload.ts";
import { root, saxpy, storingKernel } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";
import { build, denoPath, launch } from "./runtimes.ts";

const thorough = Boolean(process.env.CROSSLANE_THOROUGH), fresh = scratchFolders(), built = fresh();
const commands = {
  Deno: [denoPath(), "run", "-A", `${root}cli/main.ts`],
  Node: ["node", `${built}/dist/cli/main.cjs`],
};
type Runtime = keyof typeof commands;
const both: Runtime[] = ["Deno", "Node"];
/** What does not depend on the runtime is tried on one of them, unless there is time for both. */
const on = (runtime: Runtime) => thorough ? both : [runtime];

const inputs = plant(fresh(), {
  ...Object.fromEntries(numbered(60).map((name, index) => [`${index % 3}/${name}.ir`, storingKernel(name, index)])),
  "library.ir": library(...numbered(50)),
  "saxpy.hsaco": saxpy.bytes,
  "unknown.bin": new Uint8Array([0, 0, 0xff, 0xbf, 0, 0, 0x81, 0xbf]),
  "unknown.json": '{ "arch": "gfx1030", "waveSize": 32, "userData": [] }',
});
let right: Record<string, string>;

beforeAll(async () => {
  build(built, "--noCheck", "--declaration", "false");
  const folder = fresh();
  for (const name of filesIn(inputs)) await crosslane(`compile ${inputs}/${name} --to spirv -o ${folder}/${name}/`);
  right = treeOf(folder);
  expect(Object.keys(right).length).toBe(2 * 111);
});

function start(runtime: Runtime, cache: string, flags = "-j 1", from = inputs, output = fresh()) {
  const args = ["batch", from, "--to", "spirv", "-o", output, "--json", ...flags.split(" ")];
  const { child, ended } = launch([...commands[runtime], ...args], from, { CROSSLANE_CACHE_DIR: cache });
  const lines = (text: string) => text.split("\n").slice(0, -1).map((line) => JSON.parse(line));
  return { child, ended: ended.then((it) => ({ ...it, records: lines(it.stdout), tree: treeOf(output) })) };
}

/** Runs the usual batch, expects the right bytes, and gives the number of inputs that came from the cache. */
async function expectRight(runtime: Runtime, cache: string, flags?: string, output?: string) {
  const { status, records, tree } = await start(runtime, cache, flags, inputs, output).ended;
  expect([status, records.length, tree]).toEqual([1, 63, right]);
  expect(records.filter(({ ok }) => !ok)).toMatchObject([{ error: expect.stringMatching(/BFFF0000[^]*\+0x0/) }]);
  return records.filter(({ cached }) => cached).length;
}

/** Whether a process has ended, though it may not have been reaped. */
function hasEnded(pid: number): boolean {
  try {
    return / Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return true;
  }
}

describe.each(both)("under %s", (runtime) => {
  const cache = fresh();

  test("K3: two batches on one cache and one output, and then a warm one", async () => {
    const output = fresh(), pair = [0, 1].map(() => start(runtime, cache, "-j 1", inputs, output).ended);
    for (const { records } of await Promise.all(pair)) expect(records.filter(({ ok }) => ok).length).toBe(62);
    expect(treeOf(output)).toEqual(right);
    expect(await verifyCache({ cacheDir: cache })).toMatchObject({ entries: 65, damaged: [] });
    expect(await expectRight(runtime, cache)).toBe(62);
  });

  /** Runs an input for each mishap, and one with a kernel on either side of the last. */
  async function expectAlone(causes: Record<string, string>, limit: string) {
    const names = Object.keys(causes), last = names.at(-1)!;
    const from = plant(fresh(), {
      ...Object.fromEntries(names.map((name) => [`${name}.ir`, library(name)])),
      [`${last}.ir`]: library("before", last, "chatter"),
      "havoc.js": havoc,
    });
    const flags = `-j 1 --plugin havoc.js --passes havoc,default ${limit}`;
    const { status, records, tree, stderr } = await start(runtime, cache, flags, from).ended;
    for (const name of names) {
      expect(records.find(({ input }) => input.endsWith(`/${name}.ir`)).error).toMatch(
        new RegExp(`^the stage \`havoc\` .*${causes[name]}.*\n  --> .*/${name}.ir, kernel ${name}\nhelp: .*$`),
      );
    }
    expect([status, Object.keys(tree).filter((name) => name.endsWith(".spv"))])
      .toEqual([1, [`${last}.ir/before.spv`, `${last}.ir/chatter.spv`]]);
    expect(stderr).toMatch(/^warning: the cache is not used, because .*havoc.js uses `process.pid`$/m);
  }

  test.runIf(on("Deno").includes(runtime))("a kernel that hangs fails alone, naming its input and stage", async () => {
    await expectAlone({ spin: "within 2 s" }, "--time-limit 2");
  });

  test("a kernel that runs out of memory or crashes fails alone", async () => {
    const usual = runtime === "Deno" ? { bytes: "memory", kill: "SIGKILL" } : { heap: "memory" };
    const all = { bytes: "memory", exit: "status 0", heap: "memory", kill: "SIGKILL" };
    await expectAlone(thorough ? all : usual, "--memory-limit 48M");
  });

  test.each([["SIGINT", 130], ...thorough || runtime === "Deno" ? [["SIGKILL", null] as const] : []] as const)(
    "%s ends a batch whose plugin loops for ever, and its worker",
    async (signal, expected) => {
      const from = plant(fresh(), { "a.ir": library("a"), "b.ir": library("spin"), "havoc.js": havoc });
      const { child, ended } = start(runtime, cache, "-j 1 --no-cache --plugin havoc.js --passes havoc,default", from);
      const worker = Number(String(await once(child.stderr, "data")).match(/^spinning (\d+)/)![1]);
      // A terminal interrupts the whole group. A kill reaches the parent alone.
      process.kill(signal === "SIGINT" ? -child.pid! : child.pid!, signal);
      const { status, tree, stderr } = await ended;
      expect([status, Object.keys(tree), stderr]).toEqual([
        expected,
        ["a.ir/a.json", "a.ir/a.spv"],
        `spinning ${worker}\n`,
      ]);
      while (!hasEnded(worker)) await setTimeout(20);
    },
  );
});

test.each(on("Deno"))("K3: sixteen workers under %s", async (runtime) => {
  await expectRight(runtime, fresh(), "-j 16");
});

test.each(on("Deno"))("K1: stopped at random moments, and then every cache file damaged, under %s", async (runtime) => {
  const cache = fresh(), output = fresh();
  for (let round = 0, seed = 5; round < (thorough ? 6 : 2); round++, seed = seed * 37 % 101) {
    const { child, ended } = start(runtime, cache, "-j 1", inputs, output), interrupt = round === 0;
    await once(child.stdout, "data");
    await Promise.race([setTimeout(seed), ended]);
    if (child.exitCode === null) process.kill(-child.pid!, interrupt ? "SIGINT" : "SIGKILL");
    const whole = Object.entries((await ended).tree).filter(([name]) => interrupt || !name.endsWith(".tmp"));
    expect(right).toMatchObject(Object.fromEntries(whole));
    expect((await verifyCache({ cacheDir: cache })).damaged).toEqual([]);
  }
  await expectRight(runtime, cache, "-j 2", output);

  filesIn(cache).forEach((name, index) => {
    const bytes = readFileSync(`${cache}/${name}`), flipped = bytes.map((byte, at) => at === index ? byte ^ 4 : byte);
    writeFileSync(`${cache}/${name}`, ["", bytes.subarray(0, bytes.length >> 1), flipped, "foreign"][index % 4]);
  });
  expect(await expectRight(runtime, cache)).toBe(0);
  expect(await verifyCache({ cacheDir: cache })).toMatchObject({ entries: 65, damaged: [] });
});

test.each(on("Deno"))("folders that cannot be written, under %s", async (runtime) => {
  const output = plant(fresh(), { "saxpy.hsaco": "in the way" });
  const { records, stderr, tree } = await start(runtime, `${inputs}/library.ir/cache`, "-j 1", inputs, output).ended;
  expect(stderr.match(/^warning: cannot write to the cache/gm)).toHaveLength(1);
  expect(records.filter(({ ok }) => !ok)).toMatchObject([{ error: expect.stringContaining("cannot write") }, {}]);
  const others = Object.entries(right).filter(([name]) => !name.startsWith("saxpy"));
  expect(tree).toEqual({ ...Object.fromEntries(others), "saxpy.hsaco": "in the way" });
});

test("K2: a plugin's import or the compiler itself edited between two runs", async () => {
  const cache = fresh(), api = JSON.stringify(`${built}/dist/mod.js`);
  const from = plant(fresh(), {
    "a.ir": library("a"),
    "plugin.mjs": passModule(
      "choose",
      "if (wanted) fn.remove(fn.find(Op.store)[0]);",
      `import { Op } from ${api}; import { wanted } from "./setting.mjs";`,
    ),
  });
  async function run(wanted: boolean) {
    plant(from, { "setting.mjs": `export const wanted = ${wanted};` });
    const { records, tree } = await start("Node", cache, "--plugin plugin.mjs --passes choose,default", from).ended;
    expect(records).toMatchObject([{ ok: true }]);
    return { cached: records[0].cached, code: tree["a.ir/a.spv"] };
  }
  const first = await run(false), edited = await run(true);
  expect([edited.cached, edited.code === first.code]).toEqual([false, false]);
  expect(await run(false)).toEqual({ ...first, cached: true });
  appendFileSync(`${built}/dist/passes/dce.js`, "\n");
  expect(await run(false)).toEqual({ ...first, cached: false });
});

test.runIf(thorough)("an input is given up after three kernels have each cost a worker", async () => {
  const from = plant(fresh(), { "a.ir": library("kill1", "kill2", "kill3", "kill4"), "havoc.js": havoc });
  const { stderr } = await start("Deno", fresh(), "-j 1 --plugin havoc.js --passes havoc,default", from).ended;
  expect(stderr).toMatch(/crashed its worker \(SIGKILL\) \(3 kernels in 1 input\)[^]*^error: not tried/m);
});
