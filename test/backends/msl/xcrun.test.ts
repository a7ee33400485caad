/** Apple's own compiler takes the MSL of the whole corpus. It exists only on macOS, so elsewhere this is skipped, in CI too. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import type { MslReflection } from "../../../backends/msl/mod.ts";
import { compileModule, type Source } from "../../../mod.ts";
import { builds, corpusFile, llvmBuilds, otherBuilds } from "../../conformance/corpus.ts";

const xcrun = (...words: string[]) => spawnSync("xcrun", ["--sdk", "macosx", ...words], { encoding: "utf8" });

function sassSources(): Source[] {
  const root = fileURLToPath(new URL("../../sass_corpus", import.meta.url));
  return readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => /\.bin$/.test(name)).map((
    name,
  ) => ({
    name,
    bytes: new Uint8Array(readFileSync(join(root, name))),
    environment: JSON.parse(readFileSync(join(root, name.replace(/bin$/, "json")), "utf8")),
  }));
}

if (xcrun("metal", "--version").status !== 0) {
  const reason = "`xcrun metal` on the corpus: not found; it needs macOS with Xcode's Metal toolchain";
  test(reason, (context) => {
    console.warn(`skipped: ${reason}`);
    context.skip(reason);
  });
} else {
  const sources = [...[...builds, ...otherBuilds, ...llvmBuilds].map(({ path }) => corpusFile(path)), ...sassSources()];

  test.each(sources)("`xcrun metal` takes $name", (source) => {
    const result = compileModule(source, { to: "msl", slowAtomics: true });
    if (!result.ok) throw result.error;
    const [{ languageVersion }] = result.reflection as MslReflection[],
      folder = mkdtempSync(join(tmpdir(), "crosslane-"));
    try {
      writeFileSync(join(folder, "k.metal"), result.code);
      const flags = [`-std=metal${languageVersion}`, "-Werror=unknown-pragmas"];
      const { status, stderr } = xcrun("metal", ...flags, join(folder, "k.metal"), "-o", join(folder, "k.metallib"));
      expect(status, stderr).toBe(0);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });

  test("the Swift example has no type error", () => {
    const { status, stderr } = xcrun(
      "swiftc",
      "-typecheck",
      fileURLToPath(new URL("../../../examples/metal/saxpy.swift", import.meta.url)),
    );
    expect(status, stderr).toBe(0);
  });
}
