/** The corpus gives the results that hardware gave, through MSL on the CPU. `CROSSLANE_THOROUGH=1` runs all of it. */
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { MslReflection } from "../../backends/msl/mod.ts";
import { parseLaunch } from "../../executors/launch.ts";
import { compareBuffers } from "../../executors/launch_comparison.ts";
import { compile, run, type Source } from "../../mod.ts";
import { describeWith } from "../judges.ts";
import { useMslCpu } from "../msl.ts";
import { wordsOf } from "../vulkan.ts";
import { builds, corpusFile, corpusLaunch, expectAllPassed, llvmBuilds, otherBuilds, sample } from "./corpus.ts";

const sassRoot = new URL("../sass_corpus/", import.meta.url), architectures = ["sm_53", "sm_75", "sm_86"];
const sassFolders = readdirSync(sassRoot).filter((name) => !/^gfx_|\./.test(name));
const sassText = (path: string) => readFileSync(new URL(path, sassRoot), "utf8");

function sassFile(folder: string, arch: string): Source {
  const name = `${folder}/${arch}.bin`, environment = JSON.parse(sassText(`${folder}/${arch}.json`));
  return { name, bytes: new Uint8Array(readFileSync(new URL(name, sassRoot))), environment };
}

describeWith(["clang-22"], "on msl-cpu", () => {
  const cpu = useMslCpu({ flushDenormals: true });

  /** Compiles the one kernel, and runs it on a CPU that flushes denormals. */
  async function launchFlushing(source: Source, content: string, options: Parameters<typeof compile>[1]) {
    const launch = parseLaunch(content), [result] = compile(source, { to: "msl", ...options });
    if (!result.ok) throw result.error;
    return { launch, buffers: await cpu.device.run(result.code as string, result.reflection as MslReflection, launch) };
  }

  test.each(["gfx1030.hsaco", "gfx900.hsaco", "amdgcn.ll"].map((file, i) => [file, i] as const))(
    "the corpus from %s",
    async (file, i) => {
      const all = [...builds, ...otherBuilds, ...llvmBuilds].filter(({ path }) => path.endsWith(file))
        .flatMap(({ path, launches }) => launches.map((launch) => ({ path, launch })));
      expect(all.length).toBeGreaterThanOrEqual(88);
      const chosen = sample(all, 8, 3 * i);
      for (const path of new Set(chosen.map(({ path }) => path))) {
        const launches = chosen.filter((each) => each.path === path).map(({ launch }) => launch);
        expectAllPassed(
          await run(corpusFile(path), launches.map(corpusLaunch), { on: "msl-cpu", slowAtomics: true }),
          launches,
        );
      }
    },
    900_000,
  );

  test("exact denormals survive a host that flushes, and others do not", async () => {
    const { content } = corpusLaunch("float/f32_denormals.json"), kernels = [parseLaunch(content as string).kernel!];
    for (const denormals of ["exact", "host"] as const) {
      const { launch, buffers } = await launchFlushing(corpusFile("float/gfx1030.hsaco"), content as string, {
        kernels,
        denormals,
      });
      expect(compareBuffers(launch, buffers).length === 0).toBe(denormals === "exact");
    }
  });

  const sassCases = sassFolders.flatMap((folder) => architectures.map((arch) => ({ folder, arch })));

  test.each(sample(sassCases, 8))("SASS: $folder for $arch", async ({ folder, arch }) => {
    const launch = { name: folder, content: sassText(`${folder}/launch.json`) };
    const results = await run(sassFile(folder, arch), [launch], { on: "msl-cpu", slowAtomics: true });
    if (folder !== "f32_arithmetic") return expectAllPassed(results, [folder]);
    // NAK made an FMUL and an FADD of `fma(-a, scale, 0.25)`, so its code rounds twice where the recorded one did not.
    const [interpreted] = await run(sassFile(folder, arch), [launch], { on: "interpreter" });
    expect(results[0].buffers).toHaveLength(3);
    expect(results[0].buffers).toEqual(interpreted.buffers);
  });

  const unoptimized =
    "inline lower-generic order-shared structurize linearize-wide fit-wave lower-floats lower-memory bound-loops";
  const values = {
    shared_store_u8: 0x25223344,
    shared_store_u16: 0x00253344,
    shared_add_unused: 0x11223349,
    shared_exchange_unused: 5,
  };
  const faults = Object.entries(values).flatMap(([folder, value]) =>
    architectures.flatMap((arch) =>
      ["default", unoptimized].map((passes) => ({ folder, value, arch, passes, optimized: passes === "default" }))
    )
  );

  test.each(sample(faults, 5))(
    "SASS: $folder for $arch, an atomic's result sent to RZ, optimised: $optimized",
    async (each) => {
      const { folder, value, arch, passes } = each, source = sassFile(folder, arch);
      const atomics = [...sassText(`${folder}/${arch}.txt`).matchAll(/^ +([0-9a-f]+) .* = atom\./gm)];
      expect(atomics).toHaveLength(folder.endsWith("unused") ? 1 : 0);
      for (const [, offset] of atomics) source.bytes[parseInt(offset, 16) + (arch === "sm_53" ? 0 : 2)] = 0xff;
      const { buffers } = await launchFlushing(source, sassText(`${folder}/launch.json`), {
        passes: passes.split(" "),
      });
      expect(wordsOf(buffers, 0)).toEqual([value]);
    },
  );
});
