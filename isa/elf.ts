/** Reads little-endian ELF64 files. Every offset and size is checked against the file before it is used. */

/** A file that is empty, truncated, damaged or of another kind. */
export class ContainerError extends Error {
  override readonly name = "ContainerError";
  /** The file offset of the field at fault. */
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}

/** The values of `ElfFile.type`. */
export const FileType = { RELOCATABLE: 1, EXECUTABLE: 2, SHARED: 3 } as const;
/** The values of `Section.type`. */
export const SectionType = {
  NULL: 0,
  PROGBITS: 1,
  SYMTAB: 2,
  RELA: 4,
  NOTE: 7,
  NOBITS: 8,
  REL: 9,
  DYNSYM: 11,
} as const;
/** The bits of `Section.flags`. */
export const SectionFlag = { WRITE: 1, ALLOC: 2, EXECUTE: 4 } as const;
/** The values of `ElfSymbol.type`. */
export const SymbolType = { NOTYPE: 0, OBJECT: 1, FUNC: 2, SECTION: 3, FILE: 4 } as const;
/** The values of `ElfSymbol.section` that are not the index of one. */
export const SpecialSection = { UNDEFINED: 0, FIRST_RESERVED: 0xff00, ABSOLUTE: 0xfff1 } as const;

const HEADER_SIZE = 64;
const SECTION_HEADER_SIZE = 64;
const SEGMENT_HEADER_SIZE = 56;
const SYMBOL_SIZE = 24;
const RELOCATION_SIZE = 24;
const NOTE_HEADER_SIZE = 12;
const EXTENDED_INDEX = 0xffff;
const MAX_NAME_BYTES = 65536;

/** A section header, with the bytes that it describes. */
export interface Section {
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly address: number;
  readonly offset: number;
  readonly size: number;
  readonly link: number;
  readonly info: number;
  readonly alignment: number;
  /** A view of the file; empty for `NOBITS`. */
  readonly bytes: Uint8Array;
  readonly headerOffset: number;
}

/** A program header. */
export interface Segment {
  readonly type: number;
  readonly flags: number;
  readonly offset: number;
  readonly address: number;
  readonly memorySize: number;
  readonly bytes: Uint8Array;
}

/** An entry of a symbol table. */
export interface ElfSymbol {
  readonly name: string;
  readonly type: number;
  readonly section: number;
  /** An address; in a relocatable file, an offset into `section`. */
  readonly value: number;
  readonly size: number;
  readonly entryOffset: number;
}

/** A relocation with an addend. */
export interface Relocation {
  /** An address; in a relocatable file, an offset into the section being patched. */
  readonly offset: number;
  readonly type: number;
  readonly symbol: ElfSymbol;
  readonly addend: number;
  readonly entryOffset: number;
}

/** An entry of a note section. */
export interface Note {
  readonly owner: string;
  readonly type: number;
  readonly bytes: Uint8Array;
  /** The file offset of `bytes`. */
  readonly offset: number;
}

/** Whether the bytes begin as an ELF file does. */
export function isElf(bytes: Uint8Array): boolean {
  return bytes[0] === 0x7f && bytes[1] === 0x45 && bytes[2] === 0x4c && bytes[3] === 0x46;
}

const utf8 = new TextDecoder();

/** An ELF file. The headers are read at once, and the tables on request. All methods throw `ContainerError`. */
export class ElfFile {
  readonly osAbi: number;
  readonly abiVersion: number;
  readonly type: number;
  readonly machine: number;
  readonly flags: number;
  readonly segments: readonly Segment[];
  readonly sections: readonly Section[];
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #symbols: (readonly ElfSymbol[] | undefined)[] = [];

  constructor(bytes: Uint8Array) {
    if (bytes.length === 0) throw new ContainerError("the file is empty", 0);
    if (!isElf(bytes)) throw new ContainerError("not an ELF file", 0);
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#range(0, HEADER_SIZE, "the ELF header", 0);
    if (bytes[4] !== 2) throw new ContainerError("not a 64-bit ELF file", 4);
    if (bytes[5] !== 1) throw new ContainerError("not a little-endian ELF file", 5);
    this.osAbi = bytes[7];
    this.abiVersion = bytes[8];
    this.type = this.#u16(16);
    this.machine = this.#u16(18);
    this.flags = this.#u32(48);
    this.segments = this.#readSegments();
    this.sections = this.#readSections();
  }

  /** The entries of the symbol table that is section `index`. */
  symbols(index: number): readonly ElfSymbol[] {
    return this.#symbols[index] ??= this.#readSymbols(this.sections[index]);
  }

  /** The entries of a `RELA` section. */
  relocations(section: Section): Relocation[] {
    const table = this.section(section.link, section.headerOffset + 40);
    if (table.type !== SectionType.SYMTAB && table.type !== SectionType.DYNSYM) {
      throw new ContainerError(`section ${section.name} names no symbol table`, section.headerOffset + 40);
    }
    const symbols = this.symbols(section.link);
    return this.#entries(section, RELOCATION_SIZE, (at) => {
      const symbol = symbols[this.#u32(at + 12)];
      if (symbol === undefined) throw new ContainerError("a relocation names a symbol that does not exist", at + 12);
      return { offset: this.#u64(at), type: this.#u32(at + 8), symbol, addend: this.#i64(at + 16), entryOffset: at };
    });
  }

  /** The entries of a note section. */
  notes(section: Section): Note[] {
    const notes: Note[] = [];
    const end = section.offset + section.size;
    for (let at = section.offset; at < end;) {
      const name = at + NOTE_HEADER_SIZE;
      const offset = name > end ? name : name + alignUp(this.#u32(at), 4);
      if (offset > end || offset + this.#u32(at + 4) > end) {
        throw new ContainerError(`a note runs past the end of section ${section.name}`, at);
      }
      const bytes = this.#bytes.subarray(offset, offset + this.#u32(at + 4));
      const owner = utf8.decode(this.#bytes.subarray(name, offset)).split("\0", 1)[0];
      notes.push({ owner, type: this.#u32(at + 8), bytes, offset });
      at = offset + alignUp(bytes.length, 4);
    }
    return notes;
  }

  /** The section whose index was read at the file offset `field`. */
  section(index: number, field: number): Section {
    if (index >= this.sections.length) throw new ContainerError(`there is no section ${index}`, field);
    return this.sections[index];
  }

  #readSegments(): Segment[] {
    const count = this.#u16(56);
    if (count === 0) return [];
    if (this.#u16(54) !== SEGMENT_HEADER_SIZE) throw new ContainerError("program headers have the wrong size", 54);
    const start = this.#u64(32);
    this.#range(start, count * SEGMENT_HEADER_SIZE, "the program header table", 32);
    return Array.from({ length: count }, (_, index) => {
      const at = start + index * SEGMENT_HEADER_SIZE;
      const offset = this.#u64(at + 8);
      return {
        type: this.#u32(at),
        flags: this.#u32(at + 4),
        offset,
        address: this.#u64(at + 16),
        memorySize: this.#u64(at + 40),
        bytes: this.#range(offset, this.#u64(at + 32), `segment ${index}`, at + 8),
      };
    });
  }

  #readSections(): Section[] {
    const start = this.#u64(40);
    if (start === 0) return [];
    if (this.#u16(58) !== SECTION_HEADER_SIZE) throw new ContainerError("section headers have the wrong size", 58);
    // Counts that do not fit the file header are kept in the first section header.
    this.#range(start, SECTION_HEADER_SIZE, "the section header table", 40);
    const count = this.#u16(60) || this.#u64(start + 32);
    const namesIndex = this.#u16(62) === EXTENDED_INDEX ? this.#u32(start + 40) : this.#u16(62);
    this.#range(start, count * SECTION_HEADER_SIZE, "the section header table", 40);
    if (namesIndex >= count) throw new ContainerError("the table of section names is missing", 62);

    const contents = (index: number): Uint8Array => {
      const at = start + index * SECTION_HEADER_SIZE;
      const type = this.#u32(at + 4);
      if (type === SectionType.NULL || type === SectionType.NOBITS) return new Uint8Array(0);
      return this.#range(this.#u64(at + 24), this.#u64(at + 32), `section ${index}`, at + 24);
    };
    const names = contents(namesIndex);
    let total = 0;
    return Array.from({ length: count }, (_, index) => {
      const at = start + index * SECTION_HEADER_SIZE;
      const bytes = contents(index);
      total += bytes.length;
      if (total > this.#bytes.length) throw new ContainerError("sections overlap in the file", at + 32);
      return {
        name: this.#name(names, at),
        type: this.#u32(at + 4),
        flags: this.#u32(at + 8),
        address: this.#u64(at + 16),
        offset: this.#u64(at + 24),
        size: this.#u64(at + 32),
        link: this.#u32(at + 40),
        info: this.#u32(at + 44),
        alignment: this.#u64(at + 48),
        bytes,
        headerOffset: at,
      };
    });
  }

  #readSymbols(table: Section): ElfSymbol[] {
    const names = this.section(table.link, table.headerOffset + 40).bytes;
    return this.#entries(table, SYMBOL_SIZE, (at) => {
      const section = this.#u16(at + 6);
      if (section < SpecialSection.FIRST_RESERVED) this.section(section, at + 6);
      return {
        name: this.#name(names, at),
        type: this.#bytes[at + 4] & 0xf,
        section,
        value: this.#i64(at + 8),
        size: this.#u64(at + 16),
        entryOffset: at,
      };
    });
  }

  #entries<T>(section: Section, size: number, read: (at: number) => T): T[] {
    if (section.bytes.length % size !== 0) {
      throw new ContainerError(`section ${section.name} ends in the middle of an entry`, section.headerOffset + 32);
    }
    return Array.from({ length: section.bytes.length / size }, (_, index) => read(section.offset + index * size));
  }

  /** The string whose offset into `table` is at the file offset `field`. */
  #name(table: Uint8Array, field: number): string {
    const start = this.#u32(field);
    if (start === 0) return "";
    const rest = table.subarray(start, start + MAX_NAME_BYTES);
    const length = rest.indexOf(0);
    if (length >= 0) return utf8.decode(rest.subarray(0, length));
    const fault = rest.length < MAX_NAME_BYTES ? "runs past its string table" : `has ${MAX_NAME_BYTES} bytes or more`;
    throw new ContainerError(`a name ${fault}`, field);
  }

  #range(offset: number, size: number, what: string, field: number): Uint8Array {
    if (offset + size > this.#bytes.length) {
      const message = `${what} ends at byte ${offset + size} of a file of ${this.#bytes.length}`;
      throw new ContainerError(`the file is truncated or damaged: ${message}`, field);
    }
    return this.#bytes.subarray(offset, offset + size);
  }

  #u16(at: number): number {
    return this.#view.getUint16(at, true);
  }

  #u32(at: number): number {
    return this.#view.getUint32(at, true);
  }

  // Values past 2^53 lose their low bits, and fail every range check all the same.
  #u64(at: number): number {
    return this.#u32(at) + this.#u32(at + 4) * 2 ** 32;
  }

  #i64(at: number): number {
    return this.#u32(at) + this.#view.getInt32(at + 4, true) * 2 ** 32;
  }
}

/** The first multiple of `alignment` that is not below `value`. */
export function alignUp(value: number, alignment: number): number {
  return Math.ceil(value / alignment) * alignment;
}
