/** The command line's contract, with commands carried out in this process. */
import {
  closeSync,
  fstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { commands, flags } from "../../cli/grammar.ts";
import { root, saxpy, saxpyLaunchPath, storingKernel } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";

const listing = (folder = ".") => readdirSync(folder).sort();
/** `s_endpgm` */
const rawCode = new Uint8Array([0x00, 0x00, 0x81, 0xbf]);
const misordered = "kernel @bad {\n^a:\n  %x = add %y, 1\n  %y = threadId x\n  return\n}\n";

function writePlugin(body: string): void {
  writeFileSync("plugin.ts", `import * as x from ${JSON.stringify(`${root}mod.ts`)};\n${body}`);
}

let folder: string;
beforeEach(() => {
  process.chdir(folder = mkdtempSync(`${tmpdir()}/crosslane-cli-`));
  writeFileSync("k.hsaco", saxpy.bytes);
  writeFileSync("k.json", readFileSync(saxpyLaunchPath));
  writeFileSync("mixed.ir", storingKernel("a") + misordered + storingKernel("c"));
});
afterEach(() => {
  process.chdir(root);
  rmSync(folder, { recursive: true });
});

describe("usage", () => {
  test("help and the version are on stdout", async () => {
    const { version } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
    expect(await crosslane("--version")).toMatchObject({ status: 0, stdout: `crosslane ${version}\n` });
    expect(await crosslane("--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("disasm INPUT") });
    expect(await crosslane("run -h")).toMatchObject({ status: 0, stdout: expect.stringContaining("--on EXECUTOR") });
  });

  test("the manual has every command and flag", () => {
    const manual = readFileSync(`${root}docs/cli.md`, "utf8");
    const words = [
      ...Object.keys(commands).map((name) => `\`${name}`),
      ...Object.keys(flags).map((name) => `--${name}`),
    ];
    expect(words.filter((word) => !manual.includes(word))).toEqual([]);
  });

  test.each([
    ["", "Usage: crosslane"],
    ["batch . --to spirv", "needs `--output`"],
    ["bake .", "the commands are compile, run, "],
    ["compile --to ir", "needs INPUT"],
    ["compile k.hsaco", "needs `--to`"],
    ["compile k.hsaco k.hsaco --to ir", "no use for `k.hsaco`"],
    ["compile k.hsaco --to", "needs a value"],
    ["compile k.hsaco --kernel --to ir", "needs a value"],
    ["compile k.hsaco --to ir --fast", "no flag `--fast`"],
    ["compile k.hsaco --to ir --time-passes=yes", "takes no value"],
    ["compile absent --to dxil", "choose from `spirv`, `msl`"],
    ["compile k.hsaco --to spirv", "binary"],
    ["compile k.hsaco --to spirv -o .", "give `-o ./`"],
    ["compile k.hsaco --to spirv --passes dce -o out/", "`structurize`"],
    ["compile k.hsaco --to ir --passes none,dce", "`none`"],
    ["compile k.hsaco --to ir --subgroup-size wide", "4, 8, 16, 32, 64, 128"],
    ["compile k.hsaco --to ir --denormals fast", "host"],
    ["run k.hsaco --on interpreter", "needs LAUNCH"],
    ["run k.hsaco k.json --on cuda", "interpreter, vulkan"],
    ["run k.hsaco k.json --on vulkan --passes dce", "`structurize`"],
    ["check k.hsaco -o out", "no flag `-o`"],
  ])("`%s` is status 2", async (line, message) => {
    expect(await crosslane(line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(listing()).toEqual(["k.hsaco", "k.json", "mixed.ir"]);
  });
});

describe("compile", () => {
  test("into a folder, past a failing kernel", async () => {
    const { status, records } = await crosslane("compile mixed.ir --to spirv -o out/deep/ --json");
    expect([status, records]).toEqual([1, [
      { kernel: "a", ok: true, file: "out/deep/a.spv" },
      { kernel: "bad", ok: false, error: expect.stringContaining("--> mixed.ir, kernel bad, 11:3") },
      { kernel: "c", ok: true, file: "out/deep/c.spv" },
    ]]);
    expect(listing("out/deep")).toEqual(["a.json", "a.spv", "c.json", "c.spv"]);
  });

  test("past a file that cannot be written", async () => {
    mkdirSync("out/a.json", { recursive: true });
    const { records } = await crosslane("compile mixed.ir --to ir -o out/ --kernel a --kernel c --json");
    expect(records).toMatchObject([{ ok: false, error: expect.stringContaining("out/a.json") }, { ok: true }]);
    expect(listing("out")).toEqual(["a.json", "c.ir", "c.json"]);
  });

  test("to one module, with its reflection beside it", async () => {
    expect(await crosslane("compile k.hsaco --to spirv -o k.spv")).toMatchObject({
      status: 0,
      stdout: "",
      stderr: expect.stringMatching(/^warning: k\.hsaco, kernel saxpy, .*denormals.*\n$/),
    });
    expect(readFileSync("k.spv").readUint32LE()).toBe(0x07230203);
    expect(JSON.parse(readFileSync("k.spv.json", "utf8"))).toHaveLength(1);
    expect(readFileSync("k.json")).toEqual(readFileSync(saxpyLaunchPath));
  });

  test("a module that fails leaves the old file as it was", async () => {
    writeFileSync("old.spv", "old");
    const { status, records } = await crosslane("compile mixed.ir --to spirv -o old.spv --json");
    expect([status, records.map(({ ok }) => ok)]).toEqual([1, [true, false, true]]);
    expect([readFileSync("old.spv", "utf8"), listing().length]).toEqual(["old", 4]);
  });

  test("text goes to stdout, and diagnostics never do", async () => {
    const plain = await crosslane("compile k.hsaco --to ir --print-after dce --time-passes");
    expect(plain.stdout).toMatch(/^kernel @saxpy/);
    expect(plain.stderr).toMatch(/^; after dce.*\nkernel @saxpy[^]* ms .*% {2}dce\n[^]*100\.0% {2}total\n$/);
    expect((await crosslane("compile k.hsaco --to ir --json")).records).toEqual([
      { kernel: "saxpy", ok: true, code: plain.stdout },
    ]);
  });

  test("a device is written to, not replaced", async () => {
    expect((await crosslane("compile k.hsaco --to spirv -o /dev/null")).status).toBe(0);
    expect(statSync("/dev/null").isCharacterDevice()).toBe(true);
  });

  test("so is a descriptor, even one that leads to a file", async () => {
    const descriptor = openSync("held", "w");
    expect((await crosslane(`compile k.hsaco --to spirv -o /dev/fd/${descriptor}`)).status).toBe(0);
    expect(fstatSync(descriptor).size).toBeGreaterThan(0);
    closeSync(descriptor);
  });

  test("the input is never overwritten", async () => {
    expect(await crosslane("compile k.hsaco --to ir -o ./k.hsaco"))
      .toMatchObject({ status: 1, stderr: expect.stringContaining("would replace this input") });
    expect(new Uint8Array(readFileSync("k.hsaco"))).toEqual(saxpy.bytes);
  });

  test("kernel names stay in the folder, apart, short, and off the terminal", async () => {
    const names = [
      "../up",
      "/abs",
      "..",
      "a/b",
      "a_b",
      "Twin",
      "twin",
      "nul",
      "x".repeat(300),
      "x".repeat(301),
      "\x1b[2J\x9b",
    ];
    writeFileSync("odd.ir", names.map((name) => storingKernel(name)).join(""));
    const { status, stdout, records } = await crosslane("compile odd.ir --to ir -o out/ --json");
    expect([status, records.map(({ kernel }) => kernel)]).toEqual([0, names]);
    expect(new Set(listing("out").map((name) => name.toLowerCase())).size).toBe(2 * names.length);
    expect(listing("out")).toEqual(expect.arrayContaining(["a_b.ir", "Twin.ir"]));
    expect(listing()).toEqual(["k.hsaco", "k.json", "mixed.ir", "odd.ir", "out"]);
    const { stderr } = await crosslane("compile odd.ir --to ir --kernel nope");
    expect(stderr).toContain("`\\u001b[2J\\u009b`");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  });
});

describe("run", () => {
  test("every launch has its line, with the buffers that have no `expect`", async () => {
    writeFileSync("wrong.json", readFileSync("k.json", "utf8").replace("8.5", "9"));
    const { status, records } = await crosslane("run k.hsaco absent.json wrong.json k.json --on interpreter --json");
    const buffers = { 2: "0000803f0000004000004040000080400000a0400000c0400000e04000000041" };
    expect([status, records]).toEqual([1, [
      { launch: "absent.json", ok: false, error: expect.stringContaining("no such file"), buffers: {} },
      { launch: "wrong.json", ok: false, error: expect.stringContaining("expected 9"), buffers },
      { launch: "k.json", ok: true, buffers },
    ]]);
  });

  test("even when the input cannot be read, which is said once", async () => {
    const { status, records, stderr } = await crosslane("run absent k.json k.json --on interpreter --json");
    expect([status, records.map(({ ok }) => ok), stderr.match(/^error:/gm)!.length]).toEqual([1, [false, false], 1]);
  });

  test("what a kernel wrote is printed in full, and what it left alone is cut short", async () => {
    const buffers = [{ type: "f32[]", length: 10, fill: "iota" }, { type: "f32[]", length: 10 }];
    const args = [{ type: "u32", value: 10 }, { type: "f32", value: 2 }, ...buffers];
    writeFileSync("open.json", JSON.stringify({ grid: [1], block: [10], args }));
    expect((await crosslane("run k.hsaco open.json --on interpreter")).stdout.split("\n").slice(1, -2)).toEqual([
      "  args[2]: f32[10], unchanged, starting with",
      "    [0] 0 1 2 3 4 5 6 7",
      "  args[3]: f32[10]",
      "    [0] 0 2 4 6 8 10 12 14",
      "    [8] 16 18",
    ]);
  });

  test("for people", async () => {
    expect(await crosslane("run k.hsaco k.json --on interpreter")).toMatchObject({
      status: 0,
      stdout: "ok    k.json\n  args[2]: f32[8], unchanged\n    [0] 1 2 3 4 5 6 7 8\n1 of 1 launch passed\n",
      stderr: "",
    });
  });
});

test("check has a line for each violation", async () => {
  expect(await crosslane("check k.hsaco --json")).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(await crosslane("check mixed.ir --json")).toMatchObject({
    status: 1,
    records: [{
      invariant: "dominance",
      message: expect.stringContaining("mixed.ir, kernel bad, 11:3: %x = add %y, 1"),
    }],
  });
});

describe("bad input is status 1, and named", () => {
  test.each(["compile @ --to spirv -o out/", "run @ k.json --on interpreter", "check @", "disasm @"])(
    "%s",
    async (line) => {
      writeFileSync("empty", "");
      writeFileSync("cut", saxpy.bytes.subarray(0, 900));
      mkdirSync("folder");
      for (const input of ["absent", "empty", "cut", "folder", "k.json", "/dev/zero"]) {
        expect(await crosslane(line.replace("@", input)))
          .toMatchObject({ status: 1, stderr: expect.stringMatching(new RegExp(`^error: .*\n {2}--> ${input}`)) });
      }
      expect(await crosslane(`${line.replace("@", "k.hsaco")} --kernel nope`))
        .toMatchObject({ status: 1, stderr: expect.stringContaining("the input has `saxpy`") });
      expect(listing()).not.toContain("out");
    },
  );
});

test("raw code is known by `--arch`, by `--env`, or by the environment beside it", async () => {
  writeFileSync("raw.bin", rawCode);
  writeFileSync("env.json", '\uFEFF{ "arch": "gfx1030", "waveSize": 32, "userData": [] }\r\n');
  const listed = { status: 0, stdout: expect.stringContaining("s_endpgm") };
  expect(await crosslane("disasm raw.bin")).toMatchObject({ status: 1, stderr: expect.stringContaining("--arch") });
  expect(await crosslane("disasm raw.bin --arch gfx1030")).toMatchObject(listed);
  expect(await crosslane("disasm raw.bin --env env.json")).toMatchObject(listed);
  writeFileSync("raw.json", readFileSync("env.json"));
  expect(await crosslane("disasm raw.bin")).toMatchObject(listed);
  expect((await crosslane("compile raw.bin --to spirv -o out/ --json")).records).toMatchObject([{ ok: true }]);
  for (const wrong of ["{", "[]", "null", '{ "arch": 7 }', '{ "arch": "gfx1030", "waveSize": 7 }']) {
    writeFileSync("raw.json", wrong);
    expect(await crosslane("check raw.bin")).toMatchObject({ status: 1, stderr: expect.stringContaining("raw.json") });
  }
});

describe("plugins", () => {
  test("are listed with their contracts", async () => {
    expect((await crosslane("plugins")).stdout).toMatch(/structurize .*\n(.*\n)? +establishes: structured/);
    expect((await crosslane("plugins --json")).records).toContainEqual(
      expect.objectContaining({ name: "dce", kind: "pass", promises: ["effects-preserved"] }),
    );
  });

  test("come from a file, and warn once for each kernel", async () => {
    writePlugin(`export const nag = x.definePass({ name: "nag", run: (_, { warn }) => warn({ message: "hm" }) });`);
    expect(await crosslane("run k.hsaco k.json k.json --on interpreter --plugin plugin.ts --passes nag,nag"))
      .toMatchObject({ status: 0, stderr: "warning: k.hsaco, kernel saxpy: hm\n" });
    expect((await crosslane("compile k.hsaco --to ir --plugin plugin.ts")).stderr)
      .toBe("warning: the pass `nag` will not run; name it in `--passes`\n");
  });

  test.each([["export const one = 1;", "exports no plugin"], [
    "throw new Error('no');",
    "cannot load the plugin: Error: no",
  ]])(
    "a file with `%s` is refused",
    async (body, message) => {
      writePlugin(body);
      expect(await crosslane("plugins --plugin plugin.ts")).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(message),
      });
    },
  );
});
