/** `batch` and `cache`, with the command in this process and its workers in their own. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import process from "node:process";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ProgressBar, progressLine } from "../../cli/progress.ts";
import { formatSize, parseSize } from "../../cli/sizes.ts";
import { readCandidate } from "../../driver/batch/candidates.ts";
import { PluginSet } from "../../mod.ts";
import { filesIn, library, numbered, plant, scratchFolders, treeOf } from "../driver/workload.ts";
import { root, saxpy, saxpyLaunchPath } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";

const fresh = scratchFolders(), environment = '{ "arch": "gfx1030", "waveSize": 32, "userData": [] }';
const words = (...values: number[]) => new Uint8Array(new Uint32Array(values).buffer);
const [nop, end, unknown] = [0xbf800000, 0xbf810000, 0xbfff0000];

describe("a folder of everything", () => {
  const line = "batch in --to spirv -o in/out --cache-dir in/cache --jobs 1";
  const inputs = ["a.hsaco", "a.ir", "bad1.bin", "bad2.bin", "cut.hsaco", "link/a.ir", "raw.bin", "sub/a.ir"];
  let cold: Awaited<ReturnType<typeof crosslane>>;

  beforeAll(async () => {
    process.chdir(fresh());
    plant("in", {
      "a.hsaco": saxpy.bytes,
      "a.json": readFileSync(saxpyLaunchPath),
      "a.ir": library("k", "K", "../up"),
      "sub/a.ir": library(...numbered(35)),
      "raw.bin": words(end),
      "raw.json": environment,
      "raw.txt": "s_endpgm",
      "bad1.bin": words(unknown, unknown, end),
      "bad1.json": environment,
      "bad2.bin": words(nop, unknown, end),
      "bad2.json": environment,
      "cut.hsaco": saxpy.bytes.subarray(0, 200),
      "picture.png": words(0x474e5089, 0),
      "empty": "",
    });
    for (const [target, name] of [["sub", "link"], ["..", "sub/up"], ["gone", "dangling"]]) {
      symlinkSync(target, `in/${name}`);
    }
    execFileSync("mkfifo", ["in/pipe.ir"]);
    cold = await crosslane(`${line} --json`);
  });
  afterAll(() => process.chdir(root));

  test("has a line for each input, in order", () => {
    expect(cold.status).toBe(1);
    expect(cold.records.map(({ input, ok }) => [input, ok])).toEqual(
      inputs.map((name) => [`in/${name}`, !/^(bad|cut)/.test(name)]),
    );
    expect(cold.records[0]).toMatchObject({ cached: false, folder: "in/out/a.hsaco", kernels: 1 });
  });

  test("K3: an unknown opcode is named with its offset, and summed up once", () => {
    expect(cold.records[3].error).toMatch(/BFFF0000[^]*bad2\.bin, kernel main, \+0x4/);
    expect(cold.stderr.match(/^error: .*/gm)).toEqual([
      expect.stringMatching(/unknown opcode.* \(2 inputs\)$/),
      expect.stringMatching(/\(1 input\)$/),
    ]);
  });

  test("fills each folder as `compile` does", async () => {
    for (const { input, folder } of cold.records.filter(({ ok }) => ok)) {
      const alone = fresh();
      await crosslane(`compile ${input} --to spirv -o ${alone}/`);
      expect(treeOf(folder)).toEqual(treeOf(alone));
    }
  });

  test("is warm the second time, with the same warnings, and rewrites only what is wrong", async () => {
    const before = treeOf("in/out"), { ino } = statSync("in/out/a.hsaco/saxpy.spv");
    plant("in/out", { "a.ir/k.spv": "wrong", ".crosslane-1-ab-0.tmp": "half" });
    const warm = await crosslane(line);
    expect(warm.stdout).toMatch(/^8 inputs in .*: 0 compiled, 5 cached, 3 failed; 75 kernels in .*; 8 other files/);
    expect([warm.stderr, treeOf("in/out")]).toEqual([cold.stderr, before]);
    expect(statSync("in/out/a.hsaco/saxpy.spv").ino).toBe(ino);
  });

  test("`cache` counts, verifies and clears it", async () => {
    const cache = (action: string) => crosslane(`cache ${action} --cache-dir in/cache --json`);
    expect(await cache("stats")).toMatchObject({ status: 0, records: [{ entries: 6 }] });
    writeFileSync(`in/cache/${filesIn("in/cache")[0]}`, "");
    expect(await cache("verify")).toMatchObject({ status: 1, records: [{ ok: false, entries: 5 }] });
    expect(await cache("verify")).toMatchObject({ status: 0, records: [{ ok: true }] });
    expect([(await cache("clear")).status, filesIn("in/cache"), (await cache("purge")).status]).toEqual([0, [], 2]);
  });

  test("the cache keeps to its limit", async () => {
    await crosslane(`${line} --cache-limit 8K`);
    const [{ bytes }] = (await crosslane("cache stats --cache-dir in/cache --json")).records;
    expect(bytes).toSatisfy((it: number) => it > 0 && it <= 8192);
  });

  test.each([
    ["in -o x --to wasm", 2, "no back end named `wasm`"],
    ["in/sub -o y --to spirv --passes dce", 2, "the pipeline is incomplete"],
    ["in -o x --to ir --jobs 0", 2, "the number of jobs"],
    ["in -o x --to ir --time-limit soon", 2, "the time limit"],
    ["in -o x --to ir --memory-limit 1K", 2, "the memory limit"],
    ["in -o in --to ir", 2, "among the inputs"],
    ["absent -o x --to ir", 1, "no such file"],
    ["in/a.ir -o x --to ir", 1, "not a folder"],
    ["in -o x --to ir --plugin absent.js", 1, "no such file"],
  ])("batch %s is refused", async (flags, status, text) => {
    expect(await crosslane(`batch --no-cache ${flags}`)).toMatchObject({
      status,
      stderr: expect.stringContaining(text),
    });
    expect(existsSync("x")).toBe(false);
  });
});

test.each([
  ["README.md", "# Shaders", { arch: "gfx1030" }, false],
  ["launch.json", "{}", { env: "env.json" }, false],
  ["picture.png", words(0x474e5089, 0), { arch: "gfx1030" }, false],
  ["code.bin", words(end), {}, false],
  ["code.bin", words(end), { arch: "gfx1030" }, true],
  ["code", words(end), { env: "env.json" }, true],
  ["garbage.hsaco", "garbage", {}, true],
  ["program", readFileSync("/bin/sh"), {}, false],
  ["unnamed", saxpy.bytes, {}, true],
])("case %#: whether %s is an input", (name, content, hints: { arch?: string; env?: string }, expected) => {
  const folder = plant(fresh(), { [name]: content, "env.json": environment });
  const input = { path: `${folder}/${name}`, folder, arch: hints.arch, env: hints.env && `${folder}/${hints.env}` };
  expect(readCandidate(input, new PluginSet()) !== undefined).toBe(expected);
});

describe("beside other files", () => {
  const verdict = (name: string, files: Record<string, string | Uint8Array>) => {
    const folder = plant(fresh(), files);
    return readCandidate({ path: `${folder}/${name}`, folder }, new PluginSet()) !== undefined;
  };

  test.each([
    ["a.bin", { "a.bin": "", "a.json": environment }, true],
    ["a.bin", { "a.bin": "" }, false],
    ["a.txt", { "a.txt": "", "a.json": environment }, false],
    ["a.raw", { "a.raw": words(end), "a.json": environment }, true],
    ["a.spv", { "a.spv": words(0x07230203), "a.bin": words(end), "a.json": environment }, false],
    ["a.png", { "a.png": words(0x474e5089, 0), "a.json": "{ // a sprite sheet" }, false],
    ["lost\ufffd.txt", {}, false],
  ])("case %#: whether %s is an input", (name, files, expected) => expect(verdict(name, files)).toBe(expected));

  test.each([
    ["a.bin", { "a.bin": words(end), "a.json": "{" }, "not valid JSON"],
    ["a.raw", { "a.raw": words(end), "a.json": environment.slice(0, -1) }, "not valid JSON"],
    ["gone.hsaco", {}, "no such file"],
    ["lost\ufffd.bin", {}, "not UTF-8"],
  ])("case %#: %s fails", (name, files, text) => expect(() => verdict(name, files)).toThrow(text));
});

test("the progress bar has a rate and the time left, and gives way to other lines", () => {
  expect(progressLine(250.5, 1000, 10)).toBe("[######------------------] 250/1000 files, 10.0/s, 1:15 left");
  expect(progressLine(0, 7300, 1)).toMatch(/ 2:01:40 left$/);
  for (const [columns, expected] of [[6, "\r\x1b[K[####\r\x1b[Kline\n"], [undefined, "line\n"]] as const) {
    let shown = "";
    const write = (text: string) => shown += text, bar = new ProgressBar({ out: write, err: write, columns });
    bar.update(1, 2);
    bar.out("line\n");
    bar.end();
    expect(shown).toBe(expected);
  }
});

test("sizes are read and written", () => {
  expect(["7", "2k", "1.5MiB", "1GB", "-1", "lots"].map(parseSize)).toEqual([7, 2048, 3 << 19, 1 << 30, NaN, NaN]);
  expect([0, 1023, 3 << 19].map(formatSize)).toEqual(["0 bytes", "1023 bytes", "1.5 MiB"]);
});
