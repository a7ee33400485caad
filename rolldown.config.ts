/** The second half of the build, after `tsc`: the bundle that the installed command starts from (see cli/bundle.ts). */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { defineConfig, type Plugin } from "rolldown";
import { type Invocation, parseCommandLine } from "./cli/arguments.ts";
import { bundlePath, codeCachePath, loadBundle } from "./cli/bundle.ts";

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

/** Compiles the example first, so that the cache has the functions that a compile calls. */
const cacheCode: Plugin = {
  name: "cache-code",
  async writeBundle() {
    const { script, execute } = loadBundle(pathToFileURL(dist + sep));
    const folder = mkdtempSync(join(tmpdir(), "crosslane-")), silent = { out() {}, err() {} };
    const line = ["compile", "examples/saxpy/saxpy.hsaco", "--to", "spirv", "-o", join(folder, "out.spv")];
    const status = await execute(parseCommandLine(line) as Invocation, silent);
    rmSync(folder, { recursive: true });
    if (status !== 0) throw new Error("the bundle cannot compile the example");
    writeFileSync(join(dist, codeCachePath), script.createCachedData());
  },
};

/** The licences of the packages that the bundle holds. */
const notices = ["effect", "fflate", "fzstd", "msgpackr"]
  .map((name) => `/*! ${name}\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}*/`).join("\n");

export default defineConfig({
  input: join(dist, "cli/execute.js"),
  platform: "node",
  external: ["koffi", "msgpackr-extract"],
  plugins: [keepAddresses, cacheCode],
  output: {
    file: join(dist, bundlePath),
    format: "cjs",
    codeSplitting: false,
    dynamicImportInCjs: false,
    minify: true,
    postFooter: notices,
  },
});
