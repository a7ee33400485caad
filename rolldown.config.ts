/** The second half of the build, after `tsc`: the scripts that the installed command starts from (see cli/bundle.ts). */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { type CodeSplittingGroup, defineConfig, type Plugin } from "rolldown";
import { type Invocation, parseCommandLine } from "./cli/arguments.ts";
import { bundleFolder, deferredPrefix, loadBundle } from "./cli/bundle.ts";

const dist = resolve(process.env.CROSSLANE_DIST ?? "dist");

/** Leaves each module its own address, by which it finds the scripts of its child processes. */
const keepAddresses: Plugin = {
  name: "keep-addresses",
  transform(code, path) {
    if (!path.startsWith(dist) || !code.includes("import.meta.url")) return null;
    const own = JSON.stringify(relative(dist, path).replaceAll(sep, "/"));
    return code.replaceAll("import.meta.url", `new URL(${own}, buildRoot).href`);
  },
};

/**
 * The parts that most commands never call, each of which loads at its first use. A plugin's declaration, and whatever
 * else is read as the core loads, stays outside.
 */
const deferred: Readonly<Record<string, RegExp>> = {
  unpack: /node_modules\/(fflate|fzstd)\//,
  gfx7: /generations\/gfx7_opcodes/,
  gfx8: /generations\/gfx8_opcodes/,
  gfx10: /generations\/gfx10_opcodes/,
  gfx11: /generations\/gfx11_opcodes/,
  sass: /(isa\/sass\/|frontends\/sass\/(?!mod\.js))/,
  llvm: /frontends\/llvm\/(?!mod\.js)|passes\/scalarize\/(?!mod\.js)/,
  amdgpu: /backends\/amdgpu\/(?!mod\.js|checks\/legal|mir\/target)|isa\/amd\/(encoder|legality|\w+_writer)/,
  msl: /backends\/msl\/(?!mod\.js)/,
};

/** The rest of the compiler is one script, within which V8 sees each name as a constant. */
const core = /\/(ir|isa|pipeline|frontends|passes|backends)\/|node_modules\/(effect|msgpackr)\//;

function group(name: string, pattern: RegExp): CodeSplittingGroup {
  return { name, test: (path) => pattern.test(path.replace(dist, "").replaceAll(sep, "/")) };
}

const groups = [
  ...Object.entries(deferred).map(([name, pattern]) => group(deferredPrefix + name, pattern)),
  group("core", core),
];

/** Compiles the example first, so that the cache has the functions that a compile calls. */
const cacheCode: Plugin = {
  name: "cache-code",
  async writeBundle() {
    const { scripts, execute } = loadBundle(pathToFileURL(dist + sep));
    const folder = mkdtempSync(join(tmpdir(), "crosslane-")), silent = { out() {}, err() {} };
    const line = ["compile", "examples/saxpy/saxpy.hsaco", "--to", "spirv", "-o", join(folder, "out.spv")];
    const status = await execute(parseCommandLine(line) as Invocation, silent);
    rmSync(folder, { recursive: true });
    if (status !== 0) throw new Error("the bundle cannot compile the example");
    const early = [...scripts.values()].map(String).filter((path) => /deferred_(?!gfx10)\w+\.cjs/.test(path));
    if (early.length > 0) throw new Error(`the example should not need ${early}`);
    for (const [script, cache] of scripts) writeFileSync(cache, script.createCachedData());
  },
};

/** The licences of the packages that the bundle holds. */
const notices = ["effect", "fast-png", "fflate", "fzstd", "iobuffer", "msgpackr"]
  .map((name) => `/*! ${name}\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}*/`).join("\n");

const compiler = defineConfig({
  input: join(dist, "cli/execute.js"),
  platform: "node",
  external: ["koffi", "msgpackr-extract"],
  plugins: [keepAddresses, cacheCode],
  preserveEntrySignatures: "allow-extension",
  treeshake: { moduleSideEffects: false },
  output: {
    dir: join(dist, bundleFolder),
    cleanDir: true,
    entryFileNames: "[name].cjs",
    chunkFileNames: "[name].cjs",
    exports: "named",
    codeSplitting: { groups, includeDependenciesRecursively: false },
    format: "cjs",
    dynamicImportInCjs: false,
    minify: true,
    postFooter: ({ isEntry }) => isEntry ? notices : "",
  },
});

/** The command's first script, as CommonJS: Node's loader of modules would take a fifth of a small compile. */
const launcher = defineConfig({
  input: join(dist, "cli/main.js"),
  platform: "node",
  output: { file: join(dist, "cli/main.cjs"), format: "cjs" },
});

export default [compiler, launcher];
