/** The front end for AMD machine code: HSA code objects, the containers that hold them, and raw code with an environment. */
import * as Predicate from "effect/Predicate";
import { isBundle } from "../../isa/amd/bundle.ts";
import { type CodeObject, type Kernel, wordsOf } from "../../isa/amd/code_object.ts";
import { IMAGE_LIMIT, type LoadedSection } from "../../isa/amd/image.ts";
import { listCodeObject, listRawCode } from "../../isa/amd/listing.ts";
import { supportedProcessors, type Table, tableFor } from "../../isa/amd/table.ts";
import { ContainerError, isElf } from "../../isa/elf.ts";
import { dominance } from "../../pipeline/invariants/dominance.ts";
import { noCalls } from "../../pipeline/invariants/no_calls.ts";
import { scalar, scalarValues } from "../../pipeline/invariants/scalar.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { defineFrontend, type Frontend, type Program, type Source } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { codeObjectsOf } from "./containers.ts";
import type { Executable } from "./entry_point.ts";
import { decodeEnvironment, guestOf, rawEntryPoint } from "./environment.ts";
import { hsaEntryPoint } from "./hsa.ts";
import { load, type Wanted } from "./load.ts";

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

function openCodeObjects(source: Source, stackBytes: number): Program {
  const objects = codeObjectsOf(source);
  const byName = new Map<string, { object: CodeObject; kernel: Kernel; wanted(): Wanted }>();
  const copies = new Map<string, number>();
  for (const object of objects) {
    const symbols = object.symbols.filter(({ kind }) => kind === "function");
    const sizes = new Map(symbols.map(({ address, size }) => [address, size])), functions = new Set(sizes.keys());
    const executable = executableOf({ ...object, table: tableOf(object.processor), functions });
    for (const kernel of object.kernels) {
      functions.delete(kernel.descriptor.entry);
      // Translation units may each have a kernel of one name, and a static one may differ between them.
      let { name } = kernel;
      while (byName.has(name)) {
        copies.set(kernel.name, (copies.get(kernel.name) ?? 1) + 1);
        name = `${kernel.name}.${copies.get(kernel.name)}`;
      }
      const size = sizes.get(kernel.descriptor.entry) || Infinity;
      const chip = { generation: executable.table.generation, sramEcc: object.sramEcc };
      const wanted = (): Wanted => ({ executable, entry: hsaEntryPoint(chip, { ...kernel, name }, size, stackBytes) });
      byName.set(name, { object, kernel, wanted });
    }
  }
  return {
    kernels: [...byName.keys()],
    load: (kernels, context) => load(kernels.map((name) => byName.get(name)!.wanted()), context),
    disassemble(name) {
      if (name === undefined) return objects.map((object) => listCodeObject(object, source.name)).join("");
      const { object, kernel } = byName.get(name)!;
      return listCodeObject(object, source.name, { kernel });
    },
  };
}

function isContainer({ bytes }: Source): boolean {
  return isElf(bytes) || isBundle(bytes);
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
        const chip = { generation: table.generation, sramEcc: arch.includes(":sramecc+") };
        const entry = rawEntryPoint(chip, environment, bytes.length);
        const guest = source.guest ?? guestOf(environment, entry);
        return load(kernels.map(() => ({ executable, entry, guest })), context);
      }
      throw new Refusal({
        message: "raw code does not say how it starts",
        help: "give an environment; see docs/gcn.md",
      });
    },
    disassemble: () => listRawCode(table, bytes, environment?.waveSize ?? table.generation.waveSizes[0]),
  };
}

/** Reads AMD GCN and RDNA machine code. */
export function gcn(
  { stackBytes = 2048 }: GcnOptions = {},
): Frontend<"well-formed" | "dominance" | "scalar-values" | "scalar" | "no-calls"> {
  if (!Number.isInteger(stackBytes) || stackBytes < 0) throw new RangeError(`stackBytes cannot be ${stackBytes}`);
  return defineFrontend({
    name: "gcn",
    summary: "Reads AMD machine code: a code object, a bundle or library of them, or raw code with an environment.",
    establishes: [wellFormed, dominance, scalarValues, scalar, noCalls],
    recognizes: (source) => isContainer(source) || (archOf(source)?.startsWith("gfx") ?? false),
    open(source) {
      try {
        return isContainer(source) ? openCodeObjects(source, stackBytes) : openRawCode(source);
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
