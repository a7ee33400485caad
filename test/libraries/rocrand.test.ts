/** A shipped library, as Debian packs it: kernels that nobody built with crosslane in mind. */
import { readFileSync } from "node:fs";
import process from "node:process";
import { afterAll, expect, test, vi } from "vitest";
import { compileModule, gcn, run } from "../../mod.ts";
import { describeWith, judge, lavapipe } from "../judges.ts";
import { expectValid } from "../vulkan.ts";

const targets = ["gfx803", "gfx900", "gfx906", "gfx908", "gfx90a:xnack-", "gfx90a:xnack+", "gfx1030"];
const library = (arch: string) => ({ name: "librocrand.so", bytes: readFileSync(judge("librocrand")!), arch });

/** Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"). */
function philox(counter: bigint, key: readonly number[]): number[] {
  let [a, b, c, d] = [0n, 32n, 64n, 96n].map((shift) => BigInt.asUintN(32, counter >> shift));
  for (let round = 0n; round < 10n; round++) {
    const [k0, k1] = [0x9e3779b9n, 0xbb67ae85n].map((step, i) => BigInt(key[i]) + round * step);
    const [p, q] = [0xd2511f53n * a, 0xcd9e8d57n * c];
    [a, b, c, d] = [q >> 32n ^ b ^ k0, q, p >> 32n ^ d ^ k1, p].map((word) => BigInt.asUintN(32, word));
  }
  return [a, b, c, d].map(Number);
}

function philoxLaunch(counter: bigint, key: readonly number[], length: number, published: Record<number, number>) {
  const sequence = Array.from({ length: length / 4 }, (_, i) => philox(counter + BigInt(i), key)).flat();
  expect(sequence).toEqual(Object.assign(sequence.slice(), published));
  const words = [0n, 32n, 64n, 96n].map((shift) => Number(BigInt.asUintN(32, counter >> shift)));
  const engine = [...words, ...philox(counter, key), ...key, 0, 0];
  const args = [
    { type: "u32", value: engine },
    { type: "u32[]", length, expect: sequence },
    { type: "u64", value: length },
    { type: "u8", value: 0 },
  ];
  const kernel =
    "_ZN12rocrand_host6detailL15generate_kernelIj20uniform_distributionIjEEEvNS0_27philox4x32_10_device_engineEPT_mT0_";
  return { name: `key ${key}`, content: { kernel, grid: [2], block: [256], args } };
}

describeWith(["librocrand", "spirv-val", "lavapipe"], "rocRAND", () => {
  afterAll(() => void vi.unstubAllEnvs());

  test.each(targets.map((arch, place) => ({ arch, place })))("$arch becomes valid SPIR-V", ({ arch, place }) => {
    const all = gcn().open(library(arch)).kernels;
    expect(all).toHaveLength(80);
    // Between them the targets cover every kernel; `CROSSLANE_THOROUGH` asks for all of each.
    const kernels = all.filter((_, i) => process.env.CROSSLANE_THOROUGH || i % targets.length === place);
    const result = compileModule(library(arch), { kernels, verify: "ends" });
    if (!result.ok) throw result.error;
    expectValid(result.code as Uint8Array);
  });

  test.each(targets)("%s gives the published Philox sequence on Vulkan", async (arch) => {
    vi.stubEnv("VK_DRIVER_FILES", lavapipe);
    const launches = [
      // A known answer of Random123, and the 10,000th output that C++26 requires of `std::philox4x32`.
      philoxLaunch(0x03707344_13198a2e_85a308d3_243f6a88n, [0xa4093822, 0x299f31d0], 4096, {
        ...[0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
      }),
      philoxLaunch(0n, [20111115, 0], 10_000, { 9999: 1955073260 }),
    ];
    const results = await run(library(arch), launches, { on: "vulkan" });
    expect(results.map((result) => result.ok || result.error.message)).toEqual([true, true]);
  });
});
