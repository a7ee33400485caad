/** Takes the code objects for one processor out of an input, which may be one itself or hold many. */
import { type BundledCode, bundledCode, targetServes } from "../../isa/amd/bundle.ts";
import { type CodeObject, isAmdCodeObject, readCodeObject } from "../../isa/amd/code_object.ts";
import { ContainerError, isElf } from "../../isa/elf.ts";
import { listNames } from "../../pipeline/diagnostic.ts";
import type { Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";

/** The code for the first target that serves `arch`; with no `arch`, for the only target. */
function choose(bytes: Uint8Array, arch: string | undefined): BundledCode[] {
  const byTarget = new Map<string, BundledCode[]>();
  for (const code of bundledCode(bytes)) {
    const { target } = code;
    if (!byTarget.has(target)) byTarget.set(target, []);
    if (arch === undefined ? byTarget.size > 1 : !targetServes(target, arch)) continue;
    // A view would keep the other processors' expanded code alive.
    byTarget.get(target)!.push(code.compressed ? { ...code, bytes: code.bytes.slice() } : code);
  }
  const targets = [...byTarget.keys()].sort();
  if (targets.length === 0) {
    throw new Refusal(isElf(bytes) ? "this ELF file holds no code for an AMD GPU" : "the bundle has no AMD code");
  }
  const present = listNames(targets, Infinity);
  if (arch === undefined && targets.length > 1) {
    throw new Refusal({ message: `the input has code for ${present}`, help: "choose one with `--arch`" });
  }
  const serving = targets.filter((target) => targetServes(target, arch ?? target));
  if (serving.length === 0) throw new Refusal(`the input has no code for \`${arch}\`, only for ${present}`);
  // Builds that differ in a feature hold the same kernels. One that leaves the feature out may hold others.
  const [first] = serving;
  return serving.filter((target) => targetServes(target, first)).flatMap((target) => byTarget.get(target)!);
}

function readBundled({ bytes, offset, compressed, target }: BundledCode): CodeObject {
  if (!isElf(bytes)) {
    const hint = "if it is LLVM bitcode, as `-fgpu-rdc` leaves it, link the program first";
    throw new ContainerError(`the code for ${target} is not a code object; ${hint}`, offset);
  }
  try {
    return readCodeObject(bytes);
  } catch (error) {
    if (!(error instanceof ContainerError)) throw error;
    throw new ContainerError(`in the code for ${target}: ${error.message}`, offset + (compressed ? 0 : error.offset));
  }
}

/** At least one code object. Throws a `Refusal` or a `ContainerError`. */
export function codeObjectsOf({ bytes, arch }: Source): CodeObject[] {
  if (!isAmdCodeObject(bytes)) return choose(bytes, arch).map(readBundled);
  const object = readCodeObject(bytes), { processor } = object;
  if (!targetServes(processor, arch ?? processor)) {
    throw new Refusal(`the code object is for ${processor}, not ${arch}`);
  }
  return [object];
}
