/** Inputs and plugins for the tests of the cache and the workers. */
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { storingKernel } from "../saxpy.ts";

/** Gives a function that makes new folders, which go when the file's tests end. */
export function scratchFolders(): () => string {
  const top = mkdtempSync(`${tmpdir()}/crosslane-work-`);
  afterAll(() => rmSync(top, { recursive: true }));
  return () => mkdtempSync(`${top}/`);
}

/** Writes files under a folder, and gives the folder. */
export function plant(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The paths of the files under a folder, from there. */
export function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile()).sort();
}

/** Every file under a folder, with its bytes. */
export function treeOf(folder: string): Record<string, string> {
  return Object.fromEntries(filesIn(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

/** IR text with kernels of these names. */
export function library(...names: string[]): string {
  return names.map((name, index) => storingKernel(name, index)).join("");
}

/** The names `k0`, `k1` and so on. */
export function numbered(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `k${index}`);
}

/** The text of a module that exports a pass with this body, in which `fn` is the function. */
export function passModule(name: string, body: string, imports = ""): string {
  return `${imports}
export const pass = {
  kind: "pass", name: "${name}", summary: "", requires: [], establishes: [], breaks: [], promises: [],
  run(fn, context) { ${body} },
};\n`;
}

/** A pass that does to its worker what the kernel's name begins with. */
export const havoc = passModule(
  "havoc",
  `const hoard = [];
   if (fn.name.startsWith("spin")) { console.log("spinning", process.pid); for (;;); }
   if (fn.name.startsWith("heap")) for (;;) hoard.push(new Array(1e5).fill(hoard));
   if (fn.name.startsWith("bytes")) for (;;) hoard.push(new Uint8Array(1 << 22).fill(1));
   if (fn.name.startsWith("kill")) process.kill(process.pid, "SIGKILL");
   if (fn.name.startsWith("exit")) process.exit(0);
   if (fn.name.startsWith("chatter")) process.stdout.write("not a message\\n");`,
  'import process from "node:process";',
);
