/** The fingerprint of the compiler and of plugin files. */
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { fingerprint, ownCode } from "../../../driver/cache/fingerprint.ts";
import { scanImports } from "../../../driver/cache/imports.ts";
import { root } from "../../saxpy.ts";
import { plant, scratchFolders } from "../workload.ts";

const fresh = scratchFolders();
const of = (files: Record<string, string>) => fingerprint([`${plant(fresh(), files)}/plugin.js`], Infinity);

function reach(entry: string): Set<string> {
  const loaded = new Set([entry]);
  for (const file of loaded) {
    if (!file.endsWith(".ts")) continue;
    const code = readFileSync(root + file, "utf8").replace(/^import type [^;]*;/gm, "").replace(/import\(/g, "(");
    for (const name of scanImports(code).specifiers) {
      loaded.add(name.startsWith(".") ? posix.join(posix.dirname(file), name) : name);
    }
  }
  return loaded;
}

test("it covers every file that a worker loads", () => {
  const files = [...reach("driver/workers/child.ts")].filter((name) => name.endsWith(".ts"));
  expect(files).toContain("backends/spirv/mod.ts");
  expect(files.filter((name) => !ownCode.includes(name.split("/")[0]))).toEqual([]);
});

test("a batch's own process loads neither the compiler nor Effect's runtime", () => {
  const loaded = [...reach("cli/execute.ts"), ...reach("cli/commands/batch.ts")];
  expect(loaded).toContain("driver/workers/pool.ts");
  expect(loaded.filter((name) => /^(mod\.ts|ir\/|frontends\/|effect\/Effect)/.test(name))).toEqual([]);
});

test("it follows a plugin's imports, wherever the files lie", () => {
  const files = {
    "plugin.js": `import "./lib/a.js"; import x from "pkg/sub"; import "node:path"; import "${root}mod.ts";`,
    "lib/a.js": 'export * from "../plugin.js"; const data = await import("./data.json", { with: { type: "json" } });',
    "lib/data.json": "1",
    "node_modules/pkg/package.json": '{ "dependencies": { "inner": "1" } }',
    "node_modules/pkg/sub.js": "",
    "node_modules/inner/index.js": "",
  };
  const original = of(files);
  expect(original).toEqual({ digest: expect.any(String) });
  expect(of({ ...files, "unrelated.js": "" })).toEqual(original);
  const edited = Object.entries(files).map(([name, text]) => of({ ...files, [name]: `${text} ` }));
  expect(new Set([original, ...edited].map((it) => "digest" in it && it.digest)).size).toBe(7);
});

test.each([
  ['import { readFileSync } from "node:fs";', "imports `node:fs`"],
  ['import "https://example.invalid/x.js";', "imports `https:"],
  ['import "mapped";', "cannot be found"],
  ["await import(`./${name}.js`);", "uses `import(...)`"],
  ['await import("./" + name);', "uses `import(...)`"],
  ["const level = process.env.LEVEL;", "uses `process.env`"],
  ['globalThis.Deno?.readTextFileSync("x");', "uses `Deno?.readTextFileSync`"],
])("a plugin with %s has none", (text, obstacle) => {
  expect(of({ "plugin.js": text })).toEqual({ obstacle: expect.stringContaining(obstacle) });
});

test("code that changed after the process began has none", () => {
  const since = Date.now() - 100, path = `${plant(fresh(), { "plugin.js": "" })}/plugin.js`;
  expect(fingerprint([path], since)).toEqual({ obstacle: expect.stringContaining("changed while it was loaded") });
});

test("the scan sees imports of every form, and passes over prose", () => {
  const text = `/** Taken from "a book". We process it.
      import "./gone.js" */
    // import "./old.js";
    import a,{b}from'./1.js';import"./2.js";export * as c from /* why */ "./3.js";
    import type { T } from "./types.ts";
    const d = require("./4.js"), e = await import(\n\`./5.js\`), f = Array.from("text"), g = { "from": "x" };
    const quote = /"/; import "./6.js"; warn("it comes from \`elsewhere\`");`;
  expect(scanImports(text)).toEqual({ specifiers: [1, 2, 3, 4, 5, 6].map((n) => `./${n}.js`), opaque: undefined });
});
