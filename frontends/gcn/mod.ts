/** The front end for AMD machine code: HSA code objects, and raw code with an environment. */
import * as Predicate from "effect/Predicate";
import type { Data, Module } from "../../ir/module.ts";
import { isAmdCodeObject, readCodeObject, wordsOf } from "../../isa/amd/code_object.ts";
import { IMAGE_LIMIT, type LoadedSection, sectionAt } from "../../isa/amd/image.ts";
import { listCodeObject, listRawCode } from "../../isa/amd/listing.ts";
import { supportedProcessors, type Table, tableFor } from "../../isa/amd/table.ts";
import { ContainerError, isElf } from "../../isa/elf.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { type Context, defineFrontend, type Frontend, type Program, type Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import type { EntryPoint, Executable } from "./entry_point.ts";
import { decodeEnvironment, rawEntryPoint } from "./environment.ts";
import { hsaEntryPoint } from "./hsa.ts";
import { liftKernel } from "./kernel.ts";
import { placeOf } from "./places.ts";

export type { GcnEnvironment } from "./environment.ts";

/** The front end's options. */
export interface GcnOptions {
  /** The stack to give each lane of a kernel that recurses or calls through pointers. The default is 2048 bytes. */
  readonly stackBytes?: number;
}

function tableOf(processor: string): Table {
  const table = tableFor(processor);
  if (table !== undefined) return table;
  throw new Refusal({
    message: `code for ${processor} is not supported`,
    help: `supported are ${supportedProcessors.join(", ")}`,
  });
}

function executableOf(parts: Omit<Executable, "words">): Executable {
  const words = new Map<LoadedSection, Int32Array>();
  return {
    ...parts,
    words(section) {
      if (!words.has(section)) words.set(section, wordsOf(section.bytes));
      return words.get(section)!;
    },
  };
}

/** The executable as module data, each section at its own address so that distances from the code hold. */
function dataOf({ sections, pointers }: Executable, withCode: boolean): Data {
  const kept = sections.filter((section) => withCode || !section.executable), last = kept.at(-1);
  return {
    size: last === undefined ? 0 : last.address + last.size,
    segments: kept.map(({ address, size, bytes, writable }) => ({ offset: address, size, bytes, writable })),
    relocations: pointers.filter(({ address }) => sectionAt(kept, address)).map(({ address, target }) => ({
      offset: address,
      target,
    })),
  };
}

function load(executable: Executable, entries: readonly EntryPoint[], context: Context): Module {
  const kernels = entries.map((entry) =>
    liftKernel(executable, entry, { ...context, warn: (problem) => context.warn({ ...problem, kernel: entry.name }) })
  );
  const entryOf = new Map(entries.map((entry) => [entry.name, entry]));
  return {
    functions: kernels.map(({ fn }) => fn),
    data: kernels.every(({ reads }) => reads === "nothing")
      ? null
      : dataOf(executable, kernels.some(({ reads }) => reads === "code")),
    origins: (origin, fn) =>
      sectionAt(executable.sections, origin)?.executable
        ? placeOf(executable, entryOf.get(fn.name) ?? entries[0], origin)
        : null,
  };
}

function openCodeObject(source: Source, stackBytes: number): Program {
  const object = readCodeObject(source.bytes), { processor, symbols } = object;
  if (source.arch !== undefined && source.arch !== processor) {
    throw new Refusal(`the code object is for ${processor}, not ${source.arch}`);
  }
  const byName = new Map(object.kernels.map((kernel) => [kernel.name, kernel]));
  const sizes = new Map(symbols.filter(({ kind }) => kind === "function").map(({ address, size }) => [address, size]));
  const functions = new Set(sizes.keys());
  for (const { descriptor } of object.kernels) functions.delete(descriptor.entry);
  const executable = executableOf({ ...object, table: tableOf(processor), functions });
  const entryPoint = (name: string): EntryPoint => {
    const kernel = byName.get(name)!;
    return hsaEntryPoint(kernel, sizes.get(kernel.descriptor.entry) || Infinity, stackBytes);
  };
  return {
    kernels: [...byName.keys()],
    load: (kernels, context) => load(executable, kernels.map(entryPoint), context),
    disassemble: (name) =>
      listCodeObject(object, source.name, { kernel: object.kernels.find((kernel) => kernel.name === name) }),
  };
}

function archOf({ arch, environment }: Source): string | undefined {
  return arch ??
    (Predicate.hasProperty(environment, "arch") && typeof environment.arch === "string" ? environment.arch : undefined);
}

function openRawCode(source: Source): Program {
  const { bytes } = source, arch = archOf(source);
  const environment = source.environment === undefined ? null : decodeEnvironment(source.environment);
  if (arch === undefined) {
    throw new Refusal({
      message: "this is not an AMD code object",
      help: "for raw code, give an environment with `arch`",
    });
  }
  const table = tableOf(arch);
  if (bytes.length < 4 || bytes.length >= IMAGE_LIMIT) {
    throw new Refusal(`raw code cannot be ${bytes.length} bytes long`);
  }
  if ((environment?.arch ?? arch) !== arch) {
    throw new Refusal(`the environment is for ${environment!.arch}, not ${arch}`);
  }
  const code = { name: ".text", address: 0, size: bytes.length, alignment: 4, bytes, fileBytes: bytes };
  const sections = [{ ...code, writable: false, executable: true }];
  const executable = executableOf({ table, sections, pointers: [], unresolved: [], functions: new Set() });
  return {
    kernels: [environment?.kernel ?? "main"],
    load(kernels, context) {
      if (environment !== null) {
        return load(
          executable,
          kernels.map(() => rawEntryPoint(environment, bytes.length)),
          context,
        );
      }
      throw new Refusal({
        message: "raw code does not say how it starts",
        help: "give an environment; see docs/gcn.md",
      });
    },
    disassemble: () => listRawCode(table, bytes, environment?.waveSize ?? 32),
  };
}

/** Reads AMD GCN and RDNA machine code. */
export function gcn({ stackBytes = 2048 }: GcnOptions = {}): Frontend<"well-formed" | "dominance" | "no-calls"> {
  if (!Number.isInteger(stackBytes) || stackBytes < 0) throw new RangeError(`stackBytes cannot be ${stackBytes}`);
  return defineFrontend({
    name: "gcn",
    summary: "Reads AMD machine code: a code object, or raw code with an environment.",
    establishes: [wellFormed, dominance, noCalls],
    recognizes: (source) => isAmdCodeObject(source.bytes) || (archOf(source)?.startsWith("gfx") ?? false),
    open(source) {
      try {
        return isElf(source.bytes) ? openCodeObject(source, stackBytes) : openRawCode(source);
      } catch (error) {
        if (!(error instanceof ContainerError)) throw error;
        throw new Refusal({
          message: error.message,
          place: { where: `byte 0x${error.offset.toString(16)}`, text: "" },
        });
      }
    },
  });
}
