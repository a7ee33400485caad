/** Raw stages and descriptors for tests. Those that use it need the judge `llvm-mc-22`. */
import { execFileSync } from "node:child_process";
import { gcn } from "../../../../frontends/gcn/mod.ts";
import type { Guest } from "../../../../ir/graphics/guest.ts";
import { ElfFile } from "../../../../isa/elf.ts";
import { defaultHost } from "../../../../pipeline/host.ts";
import { dominance } from "../../../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../../../pipeline/invariants/well_formed.ts";
import { judge } from "../../../judges.ts";
import { runChecked } from "../../../programs.ts";
import { majorOf, respell } from "../dialect.ts";

/** The code in an object file. */
export function textOf(object: Uint8Array): Uint8Array {
  return new ElfFile(new Uint8Array(object)).sections.find(({ name }) => name === ".text")!.bytes.slice();
}

/** Raw code for waves of 64, from gfx1030's assembly or the processor's own. */
export function rawCode(body: string, arch = "gfx1030", end = "s_endpgm"): Uint8Array {
  const flags = ["-triple=amdgcn", `-mcpu=${arch}`, "-mattr=+wavefrontsize64", "-filetype=obj"];
  return textOf(execFileSync(judge("llvm-mc-22")!, flags, { input: respell(`${body}\n${end}\n`, arch) }));
}

/** A fragment stage with a pointer in s[0:1], and the weights in v0 and v1. */
export const fragmentEnvironment = (arch: string, more = {}) => ({
  arch,
  stage: "fragment",
  waveSize: 64,
  userData: [{ holds: "guest", dwords: 2 }],
  psInputEna: 2,
  colFormat: 9,
  ...more,
});

/** Where s[0:1] points. */
export const tableAddress = 0x1000;

/** A guest whose user data points at these words. */
export function guestWith(words: readonly number[]): Guest {
  return { userData: [tableAddress, 0], load: (address) => words[(address - tableAddress) / 4] };
}

/** Lifts raw code, checks the IR, and runs some passes on it. */
export function liftRaw(bytes: Uint8Array, environment: object, guest?: Guest, passes = []) {
  const context = { host: defaultHost, warn() {} };
  const module = gcn().open({ name: "test.bin", bytes, environment, guest }).load(["main"], context);
  for (const invariant of [wellFormed, dominance]) {
    const [problem] = invariant.check(module.functions[0], { ...context, module });
    if (problem) throw new Error(`the lifted IR breaks ${invariant.name}: ${problem.message}`);
  }
  runChecked(module, passes, defaultHost);
  return module.functions[0];
}

/** A T#'s types, from 8 on. */
export const dimensions = ["1d", "2d", "3d", "cube", "1darray", "2darray", "2dmsaa", "2darraymsaa"];

/** A T#'s format as gfx7 to gfx9 have it (the data's and the numbers'), then gfx10's and gfx11's. From Mesa's register files. */
const imageFormats = {
  R8G8B8A8_UNORM: [10, 0, 56, 42],
  R8G8B8A8_UINT: [10, 4, 60, 46],
  R8G8B8A8_SINT: [10, 5, 61, 47],
  R16_SINT: [2, 5, 12, 12],
  R32_UINT: [4, 4, 20, 20],
  R32_SINT: [4, 5, 21, 21],
  R32_SFLOAT: [4, 7, 22, 22],
  R32G32B32A32_UINT: [14, 4, 75, 61],
};

/** A T# whose first word tells it from others. */
export function imageDescriptor(arch: string, id: number, dimension = "2d", format = "R8G8B8A8_UNORM", levels = 1) {
  const major = majorOf(arch), [data, number, gfx10, gfx11] = imageFormats[format];
  const field = major < 10 ? data | number << 6 : major === 10 ? gfx10 : gfx11;
  return [id, field << 20, 0, (8 + dimensions.indexOf(dimension) << 28 | levels - 1 << 16 | 0xfac) >>> 0, 0, 0, 0, 0];
}
