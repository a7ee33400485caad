/** Reads AMD HSA code objects of versions 3 to 6, linked or relocatable: their kernels, code, data and symbols. */
import {
  ContainerError,
  ElfFile,
  type ElfSymbol,
  FileType,
  isElf,
  SectionType,
  SpecialSection,
  SymbolType,
} from "../elf.ts";
import { Image, type LoadedSection, type Pointer, sectionAt, type Unresolved } from "./image.ts";
import { DESCRIPTOR_SIZE, type KernelDescriptor, parseKernelDescriptor } from "./kernel_descriptor.ts";
import { isMetadataNote, type KernelMetadata, readMetadata } from "./metadata.ts";
import { processorOf } from "./processor.ts";

/** A named place in a loaded section. */
export interface LoadedSymbol {
  readonly name: string;
  readonly address: number;
  /** 0 where the file does not say. */
  readonly size: number;
  readonly kind: "function" | "object" | "label";
}

/** An entry point. */
export interface Kernel {
  /** The descriptor's symbol without its `.kd`. */
  readonly name: string;
  /** Its `entry` is aligned, and inside an executable section. */
  readonly descriptor: KernelDescriptor;
  readonly descriptorAddress: number;
  /** Absent in hand-written code that has no metadata note. */
  readonly metadata: KernelMetadata | undefined;
}

/** A code object, loaded at address 0. */
export interface CodeObject {
  /** Such as `gfx1030`. */
  readonly processor: string;
  /** Whether it is built to run only with ECC on, as by `sramecc+`. */
  readonly sramEcc: boolean;
  /** 3 to 6; absent for a file that is not built for HSA, which has code but no kernels. */
  readonly version: number | undefined;
  /** Whether the addresses were chosen by this reader rather than by a linker. */
  readonly relocatable: boolean;
  /** In order of address, as are `symbols`, `pointers` and `unresolved`; see `sectionAt`. */
  readonly sections: readonly LoadedSection[];
  /** A stripped file has only its exported symbols, so a call may go where there is none. */
  readonly symbols: readonly LoadedSymbol[];
  /** In order of their entry addresses. */
  readonly kernels: readonly Kernel[];
  readonly pointers: readonly Pointer[];
  readonly unresolved: readonly Unresolved[];
  readonly undefinedSymbols: readonly string[];
}

const EM_AMDGPU = 224;
const OSABI_HSA = 64;
const DESCRIPTOR_SUFFIX = ".kd";

/** Whether the bytes begin as an ELF file for an AMD GPU does. */
export function isAmdCodeObject(bytes: Uint8Array): boolean {
  return isElf(bytes) && bytes[18] === EM_AMDGPU && bytes[19] === 0;
}

/** A copy of machine code as the words that the decoder reads. Bytes after the last whole word are left out. */
export function wordsOf(bytes: Uint8Array): Int32Array {
  const words = new Int32Array(bytes.length >>> 2);
  new Uint8Array(words.buffer).set(bytes.subarray(0, words.byteLength));
  return words;
}

/** Reads a code object, or throws `ContainerError`. */
export function readCodeObject(bytes: Uint8Array): CodeObject {
  const file = new ElfFile(bytes);
  if (file.machine !== EM_AMDGPU) {
    throw new ContainerError(`an ELF file for machine ${file.machine}, not for an AMD GPU`, 18);
  }
  if (file.type < FileType.RELOCATABLE || file.type > FileType.SHARED) {
    throw new ContainerError(`an ELF file of type ${file.type}, which is neither linked nor relocatable`, 16);
  }
  const version = file.osAbi === OSABI_HSA ? file.abiVersion + 2 : undefined;
  if (version !== undefined && (version < 3 || version > 6)) {
    throw new ContainerError(`a code object of version ${version}; versions 3 to 6 are supported`, 8);
  }
  const processor = processorOf(file.flags);
  if (processor === undefined) {
    throw new ContainerError(`unknown AMD processor number 0x${(file.flags & 0xff).toString(16)}`, 48);
  }
  if (file.sections.length === 0) throw new ContainerError("the code object has no section headers", 40);

  const image = new Image(file);
  const symbols = namedSymbols(file);
  return {
    processor,
    // Version 3 has one bit for it. Later ones have two, for unsupported, either, off and on.
    sramEcc: (version ?? 3) === 3 ? (file.flags & 0x200) !== 0 : (file.flags & 0xc00) === 0xc00,
    version,
    relocatable: file.type === FileType.RELOCATABLE,
    sections: image.sections,
    symbols: symbols.flatMap((symbol) => loadSymbol(image, symbol) ?? []).sort(byAddress),
    kernels: readKernels(file, image, symbols),
    pointers: image.pointers.sort(byAddress),
    unresolved: image.unresolved.sort(byAddress),
    undefinedSymbols: symbols.filter(({ section }) => section === SpecialSection.UNDEFINED).map(({ name }) => name),
  };
}

function byAddress(a: { address: number }, b: { address: number }): number {
  return a.address - b.address;
}

/** The full symbol table repeats the dynamic one, which is all that a stripped file has. */
function namedSymbols(file: ElfFile): ElfSymbol[] {
  const indexOf = (type: number): number => file.sections.findIndex((section) => section.type === type);
  const full = indexOf(SectionType.SYMTAB);
  const table = full >= 0 ? full : indexOf(SectionType.DYNSYM);
  return table < 0 ? [] : file.symbols(table).filter(({ name, type }) => name !== "" && type !== SymbolType.SECTION);
}

function loadSymbol(image: Image, symbol: ElfSymbol): LoadedSymbol | undefined {
  const address = image.addressOf(symbol);
  if (address === undefined) return undefined;
  const kind = symbol.type === SymbolType.FUNC ? "function" : symbol.type === SymbolType.OBJECT ? "object" : "label";
  return { name: symbol.name, address, size: symbol.size, kind };
}

function readKernels(file: ElfFile, image: Image, symbols: readonly ElfSymbol[]): Kernel[] {
  const descriptors = new Map<string, ElfSymbol>();
  for (const symbol of symbols) {
    if (image.addressOf(symbol) !== undefined) descriptors.set(symbol.name, symbol);
  }
  const described = new Map<string, KernelMetadata>();
  // Linking several objects together leaves one note from each.
  const notes = file.sections.flatMap((section) => section.type === SectionType.NOTE ? file.notes(section) : []);
  for (const note of notes.filter(isMetadataNote)) {
    for (const metadata of readMetadata(note)) {
      if (!descriptors.has(metadata.symbol)) {
        throw new ContainerError(`the metadata names \`${metadata.symbol}\`, which is not defined`, note.offset);
      }
      described.set(metadata.symbol, metadata);
    }
  }
  return [...descriptors.values()]
    .filter(({ name, type }) => described.has(name) || name.endsWith(DESCRIPTOR_SUFFIX) && type === SymbolType.OBJECT)
    .map((symbol) => readKernel(image, symbol, described.get(symbol.name)))
    .sort((a, b) => a.descriptor.entry - b.descriptor.entry);
}

function readKernel(image: Image, symbol: ElfSymbol, metadata: KernelMetadata | undefined): Kernel {
  const name = symbol.name.endsWith(DESCRIPTOR_SUFFIX) ? symbol.name.slice(0, -DESCRIPTOR_SUFFIX.length) : symbol.name;
  const descriptorAddress = image.addressOf(symbol)!;
  const section = sectionAt(image.sections, descriptorAddress);
  const bytes = section?.bytes.subarray(descriptorAddress - section.address);
  if (bytes === undefined || bytes.length < DESCRIPTOR_SIZE) {
    throw new ContainerError(`the descriptor of kernel \`${name}\` lies outside its section`, symbol.entryOffset + 8);
  }
  const descriptor = parseKernelDescriptor(bytes, descriptorAddress);
  const code = sectionAt(image.sections, descriptor.entry);
  if (!code?.executable || code.bytes.length === 0 || descriptor.entry % 4 !== 0) {
    throw new ContainerError(`the descriptor of kernel \`${name}\` does not point at code`, symbol.entryOffset + 8);
  }
  return { name, descriptor, descriptorAddress, metadata };
}
