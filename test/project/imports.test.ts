/** Holds the source tree to its layers: who may import whom, and who may touch the outside world. */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { root } from "../saxpy.ts";

/** What each folder may import besides itself. */
const mayImport: Record<string, string[]> = {
  ir: [],
  isa: [],
  pipeline: ["ir"],
  frontends: ["ir", "isa", "pipeline"],
  passes: ["ir", "pipeline"],
  backends: ["ir", "isa", "pipeline"],
  executors: ["ir"],
  driver: ["ir", "isa", "pipeline", "frontends", "passes", "backends", "executors"],
  testing: ["ir", "pipeline", "frontends", "executors", "driver"],
  cli: ["mod.ts", "driver/host.ts"],
};
const pluginFolders = ["frontends", "passes", "backends"];
const freeOfIo = ["ir", "isa", "pipeline", ...pluginFolders];

interface Import {
  /** A path from the root, or a package. */
  readonly target: string;
  readonly local: boolean;
  readonly kind: "value" | "type" | "lazy";
}

function codeOf(file: string): string {
  return readFileSync(root + file, "utf8").replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, "");
}

function importsOf(file: string): Import[] {
  const pattern = /^(?:import|export)( type\b)?(?:[^;"]*? from)? "([^"]+)";|\bimport\(\s*"([^"]+)"/gm;
  return [...codeOf(file).matchAll(pattern)].map(([, type, eager, lazy]) => {
    const specifier = eager ?? lazy, local = specifier.startsWith(".");
    const target = local ? posix.join(posix.dirname(file), specifier) : specifier;
    return { target, local, kind: lazy ? "lazy" : type ? "type" : "value" };
  });
}

const layerOf = (path: string) => path.split("/")[0];
const pluginOf = (path: string) => path.split("/").slice(0, 2).join("/");

const files = Object.keys(mayImport).flatMap((folder) =>
  readdirSync(root + folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts")).map((name) => `${folder}/${name}`)
);
const edges = files.flatMap((file) => importsOf(file).map((imported) => ({ file, ...imported })));
const those = (offends: (edge: typeof edges[number]) => boolean) =>
  edges.filter(offends).map(({ file, target }) => `${file} imports ${target}`);

test("the scan sees imports of every form", () => {
  expect(importsOf("driver/run.ts")).toEqual(expect.arrayContaining([
    { target: "effect/Effect", local: false, kind: "value" },
    { target: "driver/executors/executor.ts", local: true, kind: "type" },
    { target: "driver/executors/vulkan.ts", local: true, kind: "lazy" },
  ]));
  expect(importsOf("mod.ts")).toContainEqual({ target: "driver/compile.ts", local: true, kind: "value" });
});

test("imports go down the layers", () => {
  expect(those(({ file, target, local, kind }) => {
    const from = layerOf(file), to = layerOf(target);
    const artifactType = from === "executors" && kind === "type" && (to === "backends" || to === "pipeline");
    return local && from !== to && !mayImport[from].some((allowed) => allowed === to || allowed === target) &&
      !artifactType;
  })).toEqual([]);
});

test("no plugin imports another", () => {
  expect(
    those(({ file, target }) =>
      [file, target].every((path) => pluginFolders.includes(layerOf(path))) && pluginOf(file) !== pluginOf(target)
    ),
  ).toEqual([]);
});

test("packages are the declared ones, and effect's barrel is never loaded", () => {
  expect(
    those(({ target, local }) =>
      !local && !/^(effect\/\w+|msgpackr(\/.*)?|koffi|fast-png|fzstd|fflate\/browser|node:.*)$/.test(target)
    ),
  ).toEqual(
    [],
  );
});

test("the compiler proper does no I/O", () => {
  expect(those(({ file, target }) => freeOfIo.includes(layerOf(file)) && /^(node:|koffi)/.test(target))).toEqual([]);
  const global = /\b(Deno|process|console)\.[a-z]|(?<![.\w])(fetch|require)\(|(?<![.\w])Buffer\./;
  expect(files.filter((file) => freeOfIo.includes(layerOf(file)) && global.test(codeOf(file)))).toEqual([]);
});

test("nothing needs Deno", () => {
  expect(files.filter((file) => /(?<![.\w])Deno\.\w/.test(codeOf(file)))).toEqual([]);
});

test("importing the public API loads no executor, no native module and nothing of Node", () => {
  const loaded = new Set(["mod.ts"]);
  for (const file of loaded) {
    if (!file.endsWith(".ts")) continue;
    for (const { target, kind } of importsOf(file)) if (kind === "value") loaded.add(target);
  }
  expect([...loaded].filter((name) => /^(koffi|node:|executors\/(vulkan|interpreter))/.test(name))).toEqual([]);
  expect(loaded).toContain("backends/spirv/mod.ts");
});

test("the public API only re-exports", () => {
  expect(codeOf("mod.ts").replace(/^export (type )?\{[^}]*\} from "[^"]+";/gm, "").trim()).toBe("");
});
