/**
 * Builds the memory image of a code object. A linked file gives its own addresses; a relocatable one is laid out and
 * patched here, as a linker would. Addresses are relative to wherever the image is finally loaded.
 */
import {
  alignUp,
  ContainerError,
  type ElfFile,
  type ElfSymbol,
  FileType,
  type Relocation,
  type Section,
  SectionFlag,
  SectionType,
  SpecialSection,
} from "../elf.ts";

/** Code or data that is loaded with the object. */
export interface LoadedSection {
  readonly name: string;
  readonly address: number;
  readonly size: number;
  readonly alignment: number;
  /** Its first contents; empty for a section of zeros. */
  readonly bytes: Uint8Array;
  /** The same before any relocation, as a disassembler shows them. */
  readonly fileBytes: Uint8Array;
  readonly writable: boolean;
  readonly executable: boolean;
}

/** A load-time relocation: the 8 bytes at `address` must be set to where `target` is loaded. */
export interface Pointer {
  readonly address: number;
  readonly target: number;
}

/** Bytes that no loader of this file alone can fill in. Code that reaches them must be refused. */
export interface Unresolved {
  readonly address: number;
  readonly size: number;
  /** Such as "the symbol `printf` is undefined". */
  readonly reason: string;
}

/** Images end below this address. */
export const IMAGE_LIMIT = 2 ** 31;

const FIRST_ADDRESS = 0x1000;
const POINTER_SIZE = 8;

interface RelocationKind {
  readonly size: 2 | 4 | 8;
  readonly value: "absolute" | "pc-relative" | "got-relative" | "base-relative" | "branch";
  readonly high?: true;
}

const R_AMDGPU_NONE = 0;
const RELOCATION_KINDS: Readonly<Record<number, RelocationKind>> = {
  1: { size: 4, value: "absolute" }, // ABS32_LO
  2: { size: 4, value: "absolute", high: true }, // ABS32_HI
  3: { size: 8, value: "absolute" }, // ABS64
  4: { size: 4, value: "pc-relative" }, // REL32
  5: { size: 8, value: "pc-relative" }, // REL64
  6: { size: 4, value: "absolute" }, // ABS32
  7: { size: 4, value: "got-relative" }, // GOTPCREL
  8: { size: 4, value: "got-relative" }, // GOTPCREL32_LO
  9: { size: 4, value: "got-relative", high: true }, // GOTPCREL32_HI
  10: { size: 4, value: "pc-relative" }, // REL32_LO
  11: { size: 4, value: "pc-relative", high: true }, // REL32_HI
  13: { size: 8, value: "base-relative" }, // RELATIVE64
  14: { size: 2, value: "branch" }, // REL16
};

/** Among things in order of address, the index of the last that is not after `address`; -1 if there is none. */
export function lastAtOrBefore(things: readonly { readonly address: number }[], address: number): number {
  let low = 0;
  for (let high = things.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (things[middle].address <= address) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The section that holds `address`, among sections in order of address. */
export function sectionAt(sections: readonly LoadedSection[], address: number): LoadedSection | undefined {
  const index = lastAtOrBefore(sections, address);
  return index >= 0 && address < sections[index].address + sections[index].size ? sections[index] : undefined;
}

/** Whether a section is code or data of the program, rather than a table or padding for the loader. */
function isLoaded(section: Section): boolean {
  return (section.flags & SectionFlag.ALLOC) !== 0 && section.size > 0 && section.name !== ".relro_padding" &&
    (section.type === SectionType.PROGBITS || section.type === SectionType.NOBITS);
}

/** The loaded sections of a file, with its relocations applied. The file's own bytes are never changed. */
export class Image {
  /** In order of address, and never overlapping. */
  readonly sections: LoadedSection[] = [];
  readonly pointers: Pointer[] = [];
  readonly unresolved: Unresolved[] = [];
  readonly #file: ElfFile;
  readonly #relocatable: boolean;
  /** By section index. */
  readonly #loaded: (LoadedSection | undefined)[] = [];
  readonly #gotSlots = new Map<ElfSymbol, number>();
  #end = FIRST_ADDRESS;

  constructor(file: ElfFile) {
    this.#file = file;
    this.#relocatable = file.type === FileType.RELOCATABLE;
    this.#place();
    const got = alignUp(this.#end, POINTER_SIZE);
    this.#end = got;
    for (const section of file.sections) this.#relocate(section);
    if (this.#end > got) {
      const bytes = new Uint8Array(this.#end - got);
      const rest = { fileBytes: new Uint8Array(0), writable: false, executable: false };
      this.sections.push({ name: ".got", address: got, size: bytes.length, alignment: POINTER_SIZE, bytes, ...rest });
    }
  }

  /** The address of a symbol, if it is in a loaded section. */
  addressOf(symbol: ElfSymbol): number | undefined {
    const section = this.#loaded[symbol.section];
    if (section === undefined) return undefined;
    return this.#relocatable ? section.address + symbol.value : symbol.value;
  }

  #place(): void {
    const indices = this.#file.sections.flatMap((section, index) => index > 0 && isLoaded(section) ? [index] : []);
    if (!this.#relocatable) {
      indices.sort((a, b) => this.#file.sections[a].address - this.#file.sections[b].address);
      this.#end = 0;
    }
    for (const index of indices) {
      const section = this.#file.sections[index];
      const { name, size, headerOffset } = section;
      const alignment = Math.max(section.alignment, 1);
      const executable = (section.flags & SectionFlag.EXECUTE) !== 0;
      if (alignment >= IMAGE_LIMIT || (alignment & alignment - 1) !== 0) {
        throw new ContainerError(`section ${name} has the impossible alignment ${alignment}`, headerOffset + 48);
      }
      const address = this.#relocatable ? alignUp(this.#end, Math.max(alignment, 4)) : section.address;
      if (address < this.#end) throw new ContainerError(`section ${name} overlaps another`, headerOffset + 16);
      if (executable && address % 4 !== 0) {
        throw new ContainerError(`the code in section ${name} is not aligned`, headerOffset + 16);
      }
      this.#end = address + size;
      if (this.#end >= IMAGE_LIMIT) {
        throw new ContainerError(`section ${name} ends past the limit of 2 GiB for a loaded image`, headerOffset + 32);
      }
      const writable = (section.flags & SectionFlag.WRITE) !== 0;
      const loaded = {
        name,
        address,
        size,
        alignment,
        bytes: new Uint8Array(section.bytes),
        fileBytes: section.bytes,
        writable,
        executable,
      };
      this.#loaded[index] = loaded;
      this.sections.push(loaded);
    }
  }

  #relocate(table: Section): void {
    if (table.type !== SectionType.RELA && table.type !== SectionType.REL) return;
    const patched = this.#loaded[table.info];
    // A linked file may keep the relocations that its linker applied; those for the loader are allocated.
    if (this.#relocatable ? patched === undefined : (table.flags & SectionFlag.ALLOC) === 0) return;
    if (table.type === SectionType.REL) {
      throw new ContainerError("relocations without addends are not used by HSA code objects", table.headerOffset + 4);
    }
    for (const relocation of this.#file.relocations(table)) {
      if (relocation.type === R_AMDGPU_NONE) continue;
      const kind = RELOCATION_KINDS[relocation.type];
      if (kind === undefined) {
        throw new ContainerError(`unknown relocation type ${relocation.type}`, relocation.entryOffset + 8);
      }
      const section = this.#relocatable ? patched : sectionAt(this.sections, relocation.offset);
      const address = relocation.offset + (this.#relocatable ? patched!.address : 0);
      if (section === undefined || address + kind.size > section.address + section.bytes.length) {
        throw new ContainerError("a relocation lies outside the loaded code and data", relocation.entryOffset);
      }
      const value = this.#resolve(relocation, kind, address);
      if (value !== undefined) write(section, address, kind, value);
    }
  }

  /** The value to write at `address`, or nothing if it was left to the loader or cannot be known. */
  #resolve(relocation: Relocation, kind: RelocationKind, address: number): number | undefined {
    const { symbol, addend } = relocation;
    if (kind.value === "base-relative") return void this.pointers.push({ address, target: addend });
    if (kind.value === "got-relative") return this.#gotSlot(symbol) + addend - address;
    if (kind.value === "absolute" && symbol.section === SpecialSection.ABSOLUTE) return symbol.value + addend;
    const target = this.addressOf(symbol);
    if (target === undefined) return this.#leave(address, kind.size, missing(symbol));
    if (kind.value === "pc-relative") return target + addend - address;
    if (kind.value === "branch") {
      const dwords = (target + addend - address - 4) / 4;
      if (dwords << 16 >> 16 === dwords) return dwords;
      throw new ContainerError(`a branch cannot reach \`${symbol.name}\``, relocation.entryOffset);
    }
    if (kind.size === POINTER_SIZE) return void this.pointers.push({ address, target: target + addend });
    return this.#leave(address, kind.size, `half the absolute address of \`${symbol.name}\` cannot be relocated`);
  }

  #gotSlot(symbol: ElfSymbol): number {
    let address = this.#gotSlots.get(symbol);
    if (address !== undefined) return address;
    address = this.#end;
    this.#end += POINTER_SIZE;
    this.#gotSlots.set(symbol, address);
    const target = this.addressOf(symbol);
    if (target === undefined) this.#leave(address, POINTER_SIZE, missing(symbol));
    else this.pointers.push({ address, target });
    return address;
  }

  #leave(address: number, size: number, reason: string): undefined {
    this.unresolved.push({ address, size, reason });
  }
}

function missing(symbol: ElfSymbol): string {
  const fault = symbol.section === SpecialSection.UNDEFINED ? "is undefined" : "is not in a loaded section";
  return `the symbol \`${symbol.name}\` ${fault}`;
}

function write(section: LoadedSection, address: number, kind: RelocationKind, value: number): void {
  const view = new DataView(section.bytes.buffer, address - section.address, kind.size);
  const high = Math.floor(value / 2 ** 32);
  if (kind.size === 2) view.setInt16(0, value, true);
  else view.setInt32(0, kind.high ? high : value, true);
  if (kind.size === 8) view.setInt32(4, high, true);
}
