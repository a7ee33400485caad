/** The docs are true: their programs and commands run, their links lead somewhere, and generated pages are fresh. */
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { afterAll, expect, test } from "vitest";
import { check } from "../../mod.ts";
import { opReference } from "../../scripts/op_reference.ts";
import { denoPath } from "../cli/runtimes.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { root } from "../saxpy.ts";

const pages = [
  "README.md",
  ...readdirSync(`${root}docs`).filter((name) => name.endsWith(".md")).map((name) => `docs/${name}`),
]
  .map((page) => ({ page, text: readFileSync(root + page, "utf8") }));

const blocks = (language: string) =>
  pages.flatMap(({ page, text }) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(({ 1: code, index }) => ({
      page,
      place: `${page}:${text.slice(0, index).split("\n").length}`,
      code,
    }))
  );

// It lies in the project, so that `crosslane` and its dependencies resolve, and looks like the project's root.
const folder = mkdtempSync(`${root}.docs-`), deno = denoPath();
for (const name of ["examples", "test"]) symlinkSync(root + name, join(folder, name));
mkdirSync(join(folder, "bin"));
writeFileSync(join(folder, "bin/crosslane"), `#!/bin/sh\nexec '${deno}' run -A '${root}cli/main.ts' "$@"`, {
  mode: 0o755,
});
afterAll(() => rmSync(folder, { recursive: true }));

function succeed(program: string, ...args: string[]): void {
  const PATH = [join(folder, "bin"), dirname(deno), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, VK_DRIVER_FILES: lavapipe, CROSSLANE_CACHE_DIR: join(folder, "cache") };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
}

/** A program whose first line is a comment with a file's name is saved under it, for later blocks to use. */
const programs = blocks("ts").map((block, index) => {
  const file = /^\/\/ ([\w.]+\.ts)\n/.exec(block.code)?.[1] ?? `block_${index}.ts`;
  writeFileSync(join(folder, file), block.code);
  return { ...block, file };
});

test("every program type-checks", () => succeed(deno, "check", "--quiet", ...programs.map(({ file }) => file)));

describeWith(["lavapipe", "clang-22", "llvm-mc-22", "ld.lld-22"], "what the docs show", () => {
  test.each(programs)("the program at $place runs", ({ file }) => succeed(deno, "run", "-A", file));

  // Those that install and test the project are what brought us here.
  test.each(blocks("sh").filter(({ code }) => !/^npm /.test(code)))(
    "the commands at $place run",
    ({ code }) => succeed("sh", "-ec", code),
  );
});

test.each(blocks("json"))(
  "the JSON at $place is an object",
  ({ code }) => expect(JSON.parse(code)).toBeTypeOf("object"),
);

test.each(blocks("llvm"))("the LLVM IR at $place is read", ({ code }) => {
  expect(check(new TextEncoder().encode(code), { from: "llvm" }).errors).toEqual([]);
});

test.each(pages)("the links of $page lead to files", ({ page, text }) => {
  const targets = [...text.replace(/^```.*?^```$/gms, "").matchAll(/\]\(([^)#]+)[^)]*\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !/^https?:/.test(target) && !existsSync(join(root, dirname(page), target))))
    .toEqual([]);
});

test("the reference of the ops is up to date", () => {
  expect(readFileSync(`${root}docs/ops.md`, "utf8"), "run scripts/op_reference.ts").toBe(opReference());
});
