/** Writes a linked HSA code object: what `llvm-mc` and `ld.lld -shared` make of a file of kernels. */
import { Packr } from "msgpackr/pack";
import { alignUp, FileType, SectionFlag, SectionType, SymbolType } from "../elf.ts";
import { DESCRIPTOR_SIZE } from "./kernel_descriptor.ts";
import { processorNumber } from "./processor.ts";

/** The version of the code object ABI that is written. */
export const CODE_OBJECT_VERSION = 5;

/** A function in the text. */
export interface ObjectFunction {
  readonly symbol: string;
  /** In bytes, from the start of the text. */
  readonly offset: number;
  readonly size: number;
  /** For a kernel, its descriptor, whose entry offset is yet to be filled in. */
  readonly descriptor: Uint8Array | null;
}

/** The data that the code reaches by relative addresses. */
export interface ObjectData {
  readonly bytes: Uint8Array;
  readonly writable: boolean;
  /** The 64-bit word at `offset` is to hold the address of `target`. Both count from the start of the data. */
  readonly relocations: readonly { readonly offset: number; readonly target: number }[];
}

/** What goes into a code object. */
export interface ObjectParts {
  readonly processor: string;
  readonly functions: readonly ObjectFunction[];
  readonly textBytes: number;
  /** Gives the text, once it is known how far after its start the data lies. */
  text(dataDistance: number): Uint8Array;
  readonly data: ObjectData | null;
  /** The document of the metadata note. */
  readonly metadata: object;
}

const PAGE = 4096;
const [HEADER, SEGMENT_HEADER, SECTION_HEADER, SYMBOL, RELOCATION, TAG] = [64, 56, 64, 24, 24, 16];
const [STRTAB, HASH, DYNAMIC] = [3, 5, 6];
const Tag = { HASH: 4, STRTAB: 5, SYMTAB: 6, RELA: 7, RELASZ: 8, RELAENT: 9, STRSZ: 10, SYMENT: 11 } as const;
const Segment = { LOAD: 1, DYNAMIC: 2, NOTE: 4 } as const;
const Access = { READ: 4, WRITE: 6, EXECUTE: 5 } as const;
const [EM_AMDGPU, OSABI_HSA, NT_AMDGPU_METADATA, R_AMDGPU_RELATIVE64] = [224, 64, 32, 13];
const [GLOBAL, PROTECTED, XNACK_EITHER] = [0x10, 3, 0x100];
const SEGMENTS = 5;

const utf8 = new TextEncoder();

/** A section, whose address is its offset in the file. */
interface Placed {
  readonly index: number;
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly at: number;
  readonly size: number;
  readonly alignment: number;
  readonly entrySize: number;
}

/** Names laid end to end, after the empty one. */
function stringTable(names: readonly string[]): { bytes: Uint8Array; offsets: number[] } {
  let next = 1;
  const offsets = names.map((name) => (next += name.length + 1) - name.length - 1);
  return { bytes: utf8.encode(`\0${names.join("\0")}\0`), offsets };
}

function elfHash(name: string): number {
  let hash = 0;
  for (let i = 0; i < name.length; i++) {
    hash = (hash << 4) + name.charCodeAt(i);
    hash = (hash ^ hash >>> 24 & 0xf0) & 0x0fffffff;
  }
  return hash;
}

class File {
  readonly sections: Placed[] = [];
  #end = HEADER + SEGMENTS * SEGMENT_HEADER;
  bytes = new Uint8Array(0);
  #view = new DataView(this.bytes.buffer);

  place(name: string, type: number, flags: number, size: number, alignment: number, entrySize = 0): Placed {
    const at = alignUp(this.#end, alignment);
    this.#end = at + size;
    this.sections.push({ index: this.sections.length + 1, name, type, flags, at, size, alignment, entrySize });
    return this.sections.at(-1)!;
  }

  /** Makes room for all that is placed, and gives the offset of the section headers. */
  allocate(): number {
    const headers = alignUp(this.#end, 8);
    this.bytes = new Uint8Array(headers + (this.sections.length + 1) * SECTION_HEADER);
    this.#view = new DataView(this.bytes.buffer);
    return headers;
  }

  /** Writes numbers one after another. `widths` has a digit for each, its bytes. */
  put(at: number, widths: string, ...values: number[]): void {
    values.forEach((value, index) => {
      const width = Number(widths[index]);
      if (width === 1) this.#view.setUint8(at, value);
      else if (width === 2) this.#view.setUint16(at, value, true);
      else if (width === 4) this.#view.setUint32(at, value, true);
      else this.#view.setBigInt64(at, BigInt(value), true);
      at += width;
    });
  }
}

/** The bytes of a code object. Symbols must be ASCII. */
export function writeCodeObject(parts: ObjectParts): Uint8Array {
  const { processor, functions, data } = parts, relocations = data?.relocations ?? [];
  const kernels = functions.filter(({ descriptor }) => descriptor !== null);
  const names = [...functions.map(({ symbol }) => symbol), ...kernels.map(({ symbol }) => `${symbol}.kd`)];
  const strings = stringTable(names), count = names.length + 1;
  const metadata: Uint8Array = new Packr({ useRecords: false, variableMapSize: true }).pack(parts.metadata);
  const { ALLOC, WRITE, EXECUTE } = SectionFlag, { PROGBITS } = SectionType, file = new File();

  const note = file.place(".note", SectionType.NOTE, ALLOC, 20 + alignUp(metadata.length, 4), 4);
  const symbols = file.place(".dynsym", SectionType.DYNSYM, ALLOC, count * SYMBOL, 8, SYMBOL);
  const hash = file.place(".hash", HASH, ALLOC, 8 + 8 * count, 4, 4);
  const symbolNames = file.place(".dynstr", STRTAB, ALLOC, strings.bytes.length, 1);
  const rela = file.place(".rela.dyn", SectionType.RELA, ALLOC, relocations.length * RELOCATION, 8, RELOCATION);
  const descriptors = file.place(".rodata", PROGBITS, ALLOC, kernels.length * DESCRIPTOR_SIZE, DESCRIPTOR_SIZE);
  const text = file.place(".text", PROGBITS, ALLOC | EXECUTE, parts.textBytes, PAGE);
  const tags = [
    [Tag.SYMTAB, symbols.at],
    [Tag.SYMENT, SYMBOL],
    [Tag.STRTAB, symbolNames.at],
    [Tag.STRSZ, symbolNames.size],
    [Tag.HASH, hash.at],
    ...rela.size > 0 ? [[Tag.RELA, rela.at], [Tag.RELASZ, rela.size], [Tag.RELAENT, RELOCATION]] : [],
  ];
  const dynamic = file.place(".dynamic", DYNAMIC, ALLOC | WRITE, (tags.length + 1) * TAG, PAGE, TAG);
  const variables = file.place(".data", PROGBITS, ALLOC | (data?.writable ? WRITE : 0), data?.bytes.length ?? 0, 256);
  const sectionNames = stringTable([...file.sections.map(({ name }) => name), ".shstrtab"]);
  const sectionStrings = file.place(".shstrtab", STRTAB, 0, sectionNames.bytes.length, 1);
  const headers = file.allocate(), { bytes } = file;

  bytes.set(utf8.encode("\x7fELF"));
  file.put(4, "11111", 2, 1, 1, OSABI_HSA, CODE_OBJECT_VERSION - 2);
  const flags = processorNumber(processor) | (/^gfx(9|101)/.test(processor) ? XNACK_EITHER : 0);
  file.put(16, "2248884", FileType.SHARED, EM_AMDGPU, 1, 0, HEADER, headers, flags);
  file.put(
    52,
    "222222",
    HEADER,
    SEGMENT_HEADER,
    SEGMENTS,
    SECTION_HEADER,
    sectionStrings.index + 1,
    sectionStrings.index,
  );
  [
    [Segment.LOAD, Access.READ, 0, descriptors.at + descriptors.size, PAGE],
    [Segment.LOAD, Access.EXECUTE, text.at, text.size, PAGE],
    [Segment.LOAD, Access.WRITE, dynamic.at, variables.at + variables.size - dynamic.at, PAGE],
    [Segment.DYNAMIC, Access.WRITE, dynamic.at, dynamic.size, 8],
    [Segment.NOTE, Access.READ, note.at, note.size, 4],
  ].forEach(([type, access, at, size, alignment], index) =>
    file.put(HEADER + index * SEGMENT_HEADER, "44888888", type, access, at, at, at, size, size, alignment)
  );
  for (const section of file.sections) {
    const { index, type, flags, at, size, alignment, entrySize } = section, header = headers + index * SECTION_HEADER;
    const link = section === hash || section === rela
      ? symbols
      : section === symbols || section === dynamic
      ? symbolNames
      : null;
    file.put(header, "448888", sectionNames.offsets[index - 1], type, flags, flags & ALLOC ? at : 0, at, size);
    file.put(header + 40, "4488", link?.index ?? 0, section === symbols ? 1 : 0, alignment, entrySize);
  }

  file.put(note.at, "444", "AMDGPU\0".length, metadata.length, NT_AMDGPU_METADATA);
  bytes.set(utf8.encode("AMDGPU"), note.at + 12);
  bytes.set(metadata, note.at + 20);
  const putSymbol = (index: number, type: number, section: Placed, at: number, size: number): void =>
    file.put(
      symbols.at + (index + 1) * SYMBOL,
      "411288",
      strings.offsets[index],
      GLOBAL | type,
      PROTECTED,
      section.index,
      at,
      size,
    );
  functions.forEach(({ offset, size }, index) => putSymbol(index, SymbolType.FUNC, text, text.at + offset, size));
  kernels.forEach(({ offset, descriptor }, index) => {
    const at = descriptors.at + index * DESCRIPTOR_SIZE;
    putSymbol(functions.length + index, SymbolType.OBJECT, descriptors, at, DESCRIPTOR_SIZE);
    bytes.set(descriptor!, at);
    file.put(at + 16, "8", text.at + offset - at);
  });
  const buckets = new Uint32Array(count), chains = new Uint32Array(count);
  names.forEach((name, index) => {
    chains[index + 1] = buckets[elfHash(name) % count];
    buckets[elfHash(name) % count] = index + 1;
  });
  [count, count, ...buckets, ...chains].forEach((word, index) => file.put(hash.at + 4 * index, "4", word));
  relocations.forEach(({ offset, target }, index) =>
    file.put(rela.at + index * RELOCATION, "888", variables.at + offset, R_AMDGPU_RELATIVE64, variables.at + target)
  );
  tags.forEach(([tag, value], index) => file.put(dynamic.at + index * TAG, "88", tag, value));
  bytes.set(strings.bytes, symbolNames.at);
  bytes.set(parts.text(variables.at - text.at), text.at);
  bytes.set(data?.bytes ?? [], variables.at);
  bytes.set(sectionNames.bytes, sectionStrings.at);
  return bytes;
}
