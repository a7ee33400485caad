/** The flags for authors of plugins: options, places, `--validate` and `reduce`. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseCommandLine } from "../../cli/arguments.ts";
import { execute } from "../../cli/execute.ts";
import { plant, scratchFolders } from "../driver/workload.ts";
import { root, saxpy, saxpyLaunchPath, storingKernel } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";

const fresh = scratchFolders(), from = `import * as x from ${JSON.stringify(`${root}mod.ts`)};\n`;

beforeAll(() => {
  process.chdir(fresh());
  plant(".", {
    "k.hsaco": saxpy.bytes,
    "k.json": readFileSync(saxpyLaunchPath),
    "in/a.ir": storingKernel("a"),
    "stamp.ts": `${from}export const stamp = x.definePass({
      name: "stamp",
      options: { value: x.option.integer(1, "What to store.", { min: 0 }) },
      run(fn, _, { value }) { for (const store of fn.find(x.Op.store)) store.setOperand(2, fn.constant(x.Type.i32, value)); },
    });`,
    "late.ts": `${from}export default x.definePass({ name: "late", after: "fold#3", run() {} });`,
    "bare.ts": "export const mine = { name: 'mine', run() {} };",
  });
});
afterAll(() => process.chdir(root));

/** For a command line with a space in one of its words. */
async function withWords(...words: string[]) {
  let stdout = "", stderr = "";
  const terminal = { out: (text: string) => stdout += text, err: (text: string) => stderr += text };
  return { status: await execute(parseCommandLine(words) as never, terminal), stdout, stderr };
}

test("`plugins` shows options, and a malformed export is named", async () => {
  expect((await crosslane("plugins --plugin stamp.ts")).stdout)
    .toContain("option value: an integer from 0 up, by default 1. What to store.");
  expect(await crosslane("plugins --plugin bare.ts")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/the export `mine` .*make it with `definePass`\n {2}--> bare.ts/),
  });
});

test("`plugins` shows a declared place in each pipeline that has it", async () => {
  const { stdout } = await crosslane("plugins --plugin late.ts");
  expect(stdout).toMatch(/runs after: fold#3.*gcn to spirv [^\n]*fold,late,cse.*gcn to ir +\(cannot put `late`/s);
});

test.each([
  ["--option stamp", "must name a plugin and its option"],
  ["--option stamp.value=-1", "must be an integer from 0 up"],
  ["--after stamp", "must name a step and a pass"],
  ["--before dec=stamp", "there is no such place"],
  ["--assume tidy", "no invariant named `tidy`"],
])("`%s` is wrong usage", async (flags, message) => {
  expect(await crosslane(`compile absent --to ir --plugin stamp.ts ${flags}`))
    .toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("options and places reach a batch's workers, and its cache keys", async () => {
  const line = "batch in --to ir -o out --jobs 1 --cache-dir cache --json --plugin stamp.ts --after dce=stamp";
  // Code that changed in the second before a worker started is not cached.
  await new Promise((resume) => setTimeout(resume, 1100));
  const seen = [];
  for (const value of [41, 42, 41]) {
    const { records: [{ cached }], stderr } = await crosslane(`${line} --option stamp.value=${value}`);
    seen.push([cached, /store global %\d+, (\d+)/.exec(readFileSync("out/a.ir/a.ir", "utf8"))![1], stderr]);
  }
  expect(seen).toEqual([[false, "41", ""], [false, "42", ""], [true, "41", ""]]);
});

test("`--validate` names the pass, and the command that `reduce` prints fails alike", async () => {
  const flags = "--plugin stamp.ts --after cse=stamp --option stamp.value=5",
    blame = /^error: `stamp` changed the result/;
  expect(await crosslane(`run k.hsaco k.json --on interpreter --validate ${flags}`))
    .toMatchObject({ status: 1, stderr: expect.stringMatching(blame) });
  const { status, records: [record] } = await crosslane(`reduce k.hsaco k.json ${flags} --json`);
  expect([status, record]).toMatchObject([0, { file: "k.reduced.ir", launch: "k.reduced.launch.json" }]);
  expect(record.command).toContain("--passes stamp --option stamp.value=5");
  expect(await crosslane(record.command.replace("crosslane", "")))
    .toMatchObject({ status: 1, stderr: expect.stringMatching(blame) });
});

test("`reduce --test` keeps what a command rejects in the same way", async () => {
  writeFileSync("judge.sh", 'grep -q "= fma" "$1" && exit 3\ngrep -q "= mul" "$1" && exit 4\nexit 0\n');
  const { status, stdout } = await withWords("reduce", "k.hsaco", "--test", "sh judge.sh", "-o", "it's small.ir");
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/reduced to 2,.*\n {2}sh judge.sh 'it'\\''s small.ir'\n$/),
  ]);
  expect(readFileSync("it's small.ir", "utf8")).toContain("= fma");
});

test("with `--to` the command is given the output, and `--match` says what it must print", async () => {
  const flags = ["--to", "llvm", "--test", "cat {}; false", "--match", "llvm.fma", "-o", "m.ir"];
  const { stdout } = await withWords("reduce", "k.hsaco", ...flags);
  expect(stdout).toContain("crosslane compile m.ir --to llvm -o m.out.ll && cat m.out.ll; false");
  expect(readFileSync("m.ir", "utf8")).toMatch(/= fma/);
});

test.each([
  ["reduce k.hsaco -o none.ir", 1, "nothing fails"],
  ["reduce k.hsaco -o none.ir --test ./absent", 2, "the test cannot be run"],
  ["reduce k.hsaco -o none.ir --on vulkan", 2, "`--on` needs a launch"],
  ["reduce k.hsaco k.json k.json", 2, "has no use for"],
])("`%s` writes nothing", async (line, status, message) => {
  expect(await crosslane(line)).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(existsSync("none.ir")).toBe(false);
});
