/** The corpus as cases: each code object with the launches that it should pass. */
import { readdirSync, readFileSync } from "node:fs";
import process from "node:process";
import { expect } from "vitest";
import type { LaunchResult, LaunchSource } from "../../mod.ts";

const root = new URL("../corpus/", import.meta.url);

/** A file of the corpus. */
export function corpusFile(path: string) {
  return { name: path, bytes: new Uint8Array(readFileSync(new URL(path, root))) };
}

/** A launch of the corpus. */
export function corpusLaunch(path: string): LaunchSource {
  return { name: path, content: readFileSync(new URL(path, root), "utf8") };
}

/** The launch whose code clang got wrong, and which has a build of its own: see the corpus's README. */
export const miscompiled = "control/ctl_irreducible.json";

const families = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory()).map(({ name }) =>
  name
);

/** Every code object for gfx1030, with the paths of its launches. */
export const builds = ["gfx1030.hsaco", "gfx1030-w64.hsaco"].flatMap((file) => [
  ...families.map((family) => ({
    path: `${family}/${file}`,
    launches: readdirSync(new URL(`${family}/`, root)).map((name) => `${family}/${name}`).filter((path) =>
      path.endsWith(".json") && path !== miscompiled
    ),
  })),
  { path: `control/sound/${file}`, launches: [miscompiled] },
]);

const launchesOf = (family: string) =>
  readdirSync(new URL(`${family}/`, root)).filter((name) => name.endsWith(".json")).map((name) => `${family}/${name}`);

/** The code objects of the other generations. */
export const otherBuilds = ["gfx700", "gfx803", "gfx900", "gfx1100", "gfx1200"].flatMap((processor) =>
  families.map((family) => ({
    path: `${family}/${processor}.hsaco`,
    launches: launchesOf(family).filter((path) => path !== miscompiled),
  }))
);

/** Each family's source, with all of its launches. */
export const sources = families.map((family) => ({
  family,
  source: new URL(`${family}/kernels.cu`, root),
  launches: launchesOf(family),
}));

/** Every `stride`th of these cases, or all of them under `CROSSLANE_THOROUGH`. */
export function sample<Case>(cases: readonly Case[], stride: number, first = 0): Case[] {
  return cases.filter((_, index) => process.env.CROSSLANE_THOROUGH || index % stride === first);
}

/** Every file of LLVM IR, with the paths of its launches. */
export const llvmBuilds = families.flatMap((family) =>
  ["amdgcn.ll", "amdgcn-O0.ll", "nvptx64.ll"].map((file) => ({
    path: `${family}/${file}`,
    launches: launchesOf(family),
  }))
);

/** Expects each launch to have given its recorded result. */
export function expectAllPassed(results: readonly LaunchResult[], launches: readonly string[]): void {
  expect(results.map((result) => result.ok ? result.launch : result.error.message)).toEqual(launches);
}
