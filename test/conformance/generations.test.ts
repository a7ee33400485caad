/** The corpus gives the results that hardware gave from the code of every AMD generation, optimised or not. */
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { run } from "../../mod.ts";
import { describeWith, judge } from "../judges.ts";
import { corpusFile, corpusLaunch, expectAllPassed, miscompiled, otherBuilds, sample, sources } from "./corpus.ts";

test.each(otherBuilds)("$path", async ({ path, launches }) => {
  expectAllPassed(await run(corpusFile(path), launches.map(corpusLaunch)), launches);
});

function build(source: URL, target: string, level: string) {
  const [processor, width = processor.startsWith("gfx1") ? "32" : "64"] = target.split("/");
  const flags = `-x hip -std=c++17 --cuda-device-only --no-gpu-bundle-output --offload-arch=${processor} -nogpuinc
    -nogpulib -fno-strict-aliasing ${level} -ffp-contract=off -fno-gpu-flush-denormals-to-zero -DWAVE=${width} -w -o -
    ${width === "64" ? "-mwavefrontsize64" : "-mno-wavefrontsize64"}`.split(/\s+/);
  const include = `-I${fileURLToPath(new URL("..", source))}`;
  return execFileSync(judge("clang-22")!, [...flags, include, fileURLToPath(source)], { maxBuffer: 1 << 26 });
}

describeWith(["clang-22", "ld.lld-22"], "built here", () => {
  const stored = ["gfx700", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"];
  const others = ["gfx906:sramecc+:xnack+", "gfx908", "gfx90a", "gfx1010", "gfx1010/64", "gfx1100/64", "gfx1200/64"];
  const settings = [...[...stored, ...others].map((target) => [target, "-O0"]), ...others.map((t) => [t, "-O2"])];
  const cases = settings.flatMap(([target, level]) => sources.map((family) => ({ ...family, target, level })));

  test.each(sample(cases, 11))("$family for $target at $level", async ({ source, launches: all, target, level }) => {
    const launches = all.filter((path) => level === "-O0" || path !== miscompiled);
    expectAllPassed(await run(build(source, target, level), launches.map(corpusLaunch), { verify: "ends" }), launches);
  });

  test("a callee that reads its aperture through a null pointer is given it, with a warning", async () => {
    const { source } = sources.find(({ family }) => family === "memory")!, warnings: string[] = [];
    const launches = ["memory/mem_generic_pointer.json"], onWarning = ({ title }) => warnings.push(title);
    expectAllPassed(await run(build(source, "gfx803", "-O0"), launches.map(corpusLaunch), { onWarning }), launches);
    expect(warnings).toContainEqual(expect.stringContaining("through a null pointer"));
  });
});
