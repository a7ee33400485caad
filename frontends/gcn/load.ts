/** Lifts kernels into one module, with the data of the executables that they come from. */
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Guest, GuestAnswers } from "../../ir/graphics/guest.ts";
import type { Data, Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { IMAGE_LIMIT, sectionAt } from "../../isa/amd/image.ts";
import { alignUp } from "../../isa/elf.ts";
import type { Context } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import type { EntryPoint, Executable } from "./entry_point.ts";
import { withFetchShader } from "./graphics/fetch_shader.ts";
import { Resources } from "./graphics/resources.ts";
import { liftKernel } from "./kernel.ts";
import { placeOf } from "./places.ts";

/** A kernel to lift. */
export interface Wanted {
  readonly executable: Executable;
  readonly entry: EntryPoint;
  /** Set if its addresses are a guest's. */
  readonly guest?: Guest | GuestAnswers;
}

/** The executable as module data from `base` on, each section at its own address so that distances from the code hold. */
function dataOf({ sections, pointers }: Executable, withCode: boolean, base: number): Data {
  const kept = sections.filter((section) => withCode || !section.executable), last = kept.at(-1);
  return {
    size: base + (last === undefined ? 0 : last.address + last.size),
    segments: kept.map(({ address, size, bytes, writable }) => ({ offset: base + address, size, bytes, writable })),
    relocations: pointers.filter(({ address }) => sectionAt(kept, address)).map(({ address, target }) => ({
      offset: base + address,
      target: base + target,
    })),
  };
}

function rebase(fn: Fn, base: number): void {
  const b = new Builder(fn);
  for (const old of fn.find(Op.data)) {
    b.before(old);
    fn.replace(old, b.add(b.create(Op.data, old.type, null, null, null, null, 0, 0), base));
  }
}

/** A module of these kernels. */
export function load(wanted: readonly Wanted[], context: Context): Module {
  const readers = new Map<Executable, ReturnType<typeof liftKernel>[]>();
  const byName = new Map<string, Wanted>();
  const functions = wanted.map((each) => {
    const resources = new Resources(each.guest),
      whole = withFetchShader(each, resources),
      { executable, entry } = whole;
    byName.set(entry.name, whole);
    const warn: Context["warn"] = (problem) => context.warn({ ...problem, kernel: entry.name });
    const kernel = liftKernel(executable, entry, resources, { ...context, warn });
    if (kernel.reads !== "nothing") readers.get(executable)?.push(kernel) ?? readers.set(executable, [kernel]);
    return kernel.fn;
  });
  const parts: Data[] = [];
  for (const [executable, kernels] of readers) {
    const base = alignUp(parts.at(-1)?.size ?? 0, 256);
    if (base >= IMAGE_LIMIT) throw new Refusal("the kernels have too much data for one module");
    if (base > 0) { for (const { fn } of kernels) rebase(fn, base); }
    parts.push(dataOf(executable, kernels.some(({ reads }) => reads === "code"), base));
  }
  return {
    functions,
    data: parts.length === 0 ? null : {
      size: parts.at(-1)!.size,
      segments: parts.flatMap(({ segments }) => segments),
      relocations: parts.flatMap(({ relocations }) => relocations),
    },
    origins(origin, fn) {
      const { executable, entry } = byName.get(fn.name) ?? wanted[0];
      return sectionAt(executable.sections, origin)?.executable ? placeOf(executable, entry, origin) : null;
    },
  };
}
