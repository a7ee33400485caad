/**
 * Builds the npm package with dnt, into `npm/`. This script has not been run: `npm pack` is the tested way.
 *
 *     deno run -A scripts/build_npm.ts
 */
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import process from "node:process";

/** The part of dnt that is used. Its name is kept from the type checker, so that nothing else needs JSR. */
interface Dnt {
  build(options: object): Promise<void>;
}

interface Manifest {
  readonly exports: Record<string, { readonly default: string }>;
  readonly devDependencies: Record<string, string>;
  readonly [key: string]: unknown;
}

const dntName = "jsr:@deno/dnt", { build }: Dnt = await import(dntName);
const manifest: Manifest = JSON.parse(readFileSync("package.json", "utf8"));
const { name, version, description, keywords, license, engines, dependencies } = manifest;

// dnt follows imports only, so it has to be told of the scripts that threads and processes start from. It would also
// give the command a second `#!` line, if that were listed as a `bin`.
const scripts = ["cli/main", "cli/worker", "driver/workers/child", "driver/workers/watchdog", "executors/vulkan/child"];
const entryPoints = [
  ...Object.entries(manifest.exports).map(([name, files]) => ({
    name,
    path: files.default.replace("./dist/", "./").replace(/\.js$/, ".ts"),
  })),
  ...scripts.map((script) => ({ name: `./internal/${script}`, path: `./${script}.ts` })),
];

rmSync("npm", { recursive: true, force: true });
await build({
  entryPoints,
  outDir: "npm",
  shims: {},
  test: false,
  typeCheck: false,
  scriptModule: false,
  compilerOptions: { target: "ES2022", lib: ["ESNext"], sourceMap: true },
  package: {
    ...{ name, version, description, keywords, license, engines, dependencies },
    type: "module",
    bin: { crosslane: "esm/cli/main.js" },
    devDependencies: { "@types/node": manifest.devDependencies["@types/node"] },
  },
  postBuild(): void {
    // The cache's fingerprint reads the dependencies from the nearest manifest.
    rmSync("npm/esm/package.json");
    for (const file of ["LICENSE", "README.md"]) copyFileSync(file, `npm/${file}`);
    const env = { ...process.env, CROSSLANE_DIST: "npm/esm" };
    execFileSync("npx", ["rolldown", "-c", "rolldown.config.ts"], { env, stdio: "inherit" });
  },
});
