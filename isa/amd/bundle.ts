/**
 * Finds the AMD code in what clang packs for several processors: offload bundles, plain or compressed, LLVM's offload
 * binaries, and the host libraries, executables and object files that embed them.
 */
import { unzlibSync } from "fflate/browser";
import { decompress as unzstd } from "fzstd";
import { ContainerError, ElfFile, isElf } from "../elf.ts";

/** The code of one translation unit for one processor. */
export interface BundledCode {
  /** A processor and its features, such as `gfx90a:xnack-`. */
  readonly target: string;
  readonly bytes: Uint8Array;
  /** The file offset of `bytes`, or of the compressed bundle that they came from. */
  readonly offset: number;
  readonly compressed: boolean;
}

const BUNDLE_MAGIC = "__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_MAGIC = "CCOB";
const BINARY_MAGIC = "\x10\xff\x10\xad";
const SECTIONS = [".hip_fatbin", ".llvm.offloading"];
const ZLIB = 0, ZSTD = 1;

/** By method, the most that a bundle may expand to. `fzstd` misreads a match that lies further back than 64 MiB. */
const expansionLimits = { [ZLIB]: 1 << 30, [ZSTD]: 1 << 26 };

/** The length of a target id or a key, well above any real one. */
const MAX_TEXT_BYTES = 4096;

const utf8 = new TextDecoder();

function beginsWith(bytes: Uint8Array, magic: string): boolean {
  return [...magic].every((character, i) => bytes[i] === character.charCodeAt(0));
}

/** Whether the bytes begin as a bundle of any of the three forms does. */
export function isBundle(bytes: Uint8Array): boolean {
  return [BUNDLE_MAGIC, COMPRESSED_MAGIC, BINARY_MAGIC].some((magic) => beginsWith(bytes, magic));
}

/** Bytes that are read with bounds checks, and their place in the file. */
class Span {
  constructor(readonly bytes: Uint8Array, readonly offset: number, readonly compressed = false) {}

  error(fault: string, at: number): ContainerError {
    return new ContainerError(`the offload bundle ${fault}`, this.compressed ? this.offset : this.offset + at);
  }

  /** `field` is where the start or the size was read. */
  part(start: number, size: number, field = start): Span {
    if (size < 0 || start + size > this.bytes.length) throw this.error("is truncated or damaged", field);
    const { bytes, offset, compressed } = this;
    return new Span(bytes.subarray(start, start + size), compressed ? offset : offset + start, compressed);
  }

  number(at: number, size: number): number {
    return this.part(at, size).bytes.reduceRight((value, byte) => value * 256 + byte, 0);
  }

  text(at: number, size: number): string {
    if (size > MAX_TEXT_BYTES) throw this.error(`has a name of ${size} bytes`, at);
    return utf8.decode(this.part(at, size).bytes);
  }

  /** The text whose offset is at `field`. */
  terminatedText(field: number): string {
    const at = this.number(field, 8);
    return this.text(at, this.bytes.subarray(at, at + MAX_TEXT_BYTES).indexOf(0));
  }
}

/** Each reader yields a bundle's AMD code and returns the bundle's length. */
type Reading = Generator<BundledCode, number>;

function* readPlain(span: Span): Reading {
  let at = BUNDLE_MAGIC.length + 8, end = at, total = 0;
  for (let count = span.number(BUNDLE_MAGIC.length, 8); count > 0; count--) {
    const start = span.number(at, 8), code = span.part(start, span.number(at + 8, 8), at);
    if ((total += code.bytes.length) > span.bytes.length) throw span.error("has entries that overlap", at);
    // An id is `kind-triple-target`, and a triple has three parts or four.
    const length = span.number(at + 16, 8), target = /^\w+-amdgcn-.*?-(gfx.*)$/s.exec(span.text(at + 24, length))?.[1];
    if (target !== undefined && code.bytes.length > 0) yield { ...code, target };
    at += 24 + length;
    end = Math.max(end, at, start + code.bytes.length);
  }
  return end;
}

function* readCompressed(span: Span): Reading {
  const version = span.number(4, 2), method = span.number(6, 2), width = version === 3 ? 8 : 4, hashBytes = 8;
  if (version !== 2 && version !== 3) throw span.error(`is compressed in version ${version}, not 2 or 3`, 4);
  if (method !== ZLIB && method !== ZSTD) throw span.error(`is compressed by the unknown method ${method}`, 6);
  const length = span.number(8, width), size = span.number(8 + width, width), header = 8 + 2 * width + hashBytes;
  const { bytes } = span.part(header, length - header, 8);
  if (size > expansionLimits[method]) {
    const limit = `${expansionLimits[method] >> 20} MiB`;
    throw span.error(`expands to more than ${limit}; unpack it with clang-offload-bundler`, 8 + width);
  }
  let expanded: Uint8Array;
  try {
    expanded = method === ZLIB ? unzlibSync(bytes, { out: new Uint8Array(size) }) : unzstd(bytes);
  } catch {
    throw span.error("has damaged compressed data", header);
  }
  if (expanded.length !== size || !beginsWith(expanded, BUNDLE_MAGIC)) {
    throw span.error("has damaged compressed data", header);
  }
  yield* readPlain(new Span(expanded, span.offset, true));
  return length;
}

/** An offload binary is one image with a table of strings that describe it. */
function* readBinary(whole: Span): Reading {
  const version = whole.number(4, 4);
  if (version !== 1) throw whole.error(`is an offload binary of version ${version}, not 1`, 4);
  const span = whole.part(0, whole.number(8, 8), 8), entry = span.number(16, 8);
  const first = span.number(entry + 8, 8), strings = new Map<string, string>();
  for (let i = span.number(entry + 16, 8) - 1; i >= 0; i--) {
    strings.set(span.terminatedText(first + 16 * i), span.terminatedText(first + 16 * i + 8));
  }
  const code = span.part(span.number(entry + 24, 8), span.number(entry + 32, 8), entry + 24);
  if (strings.get("triple")?.startsWith("amdgcn")) yield { ...code, target: strings.get("arch") ?? "" };
  return span.bytes.length;
}

/** A linker puts one bundle after another, with zeros between. */
function* readRow(row: Span): Generator<BundledCode> {
  for (let at = 0; at < row.bytes.length;) {
    const span = row.part(at, row.bytes.length - at);
    if (beginsWith(span.bytes, BUNDLE_MAGIC)) at += yield* readPlain(span);
    else if (beginsWith(span.bytes, COMPRESSED_MAGIC)) at += yield* readCompressed(span);
    else if (beginsWith(span.bytes, BINARY_MAGIC)) at += yield* readBinary(span);
    else throw span.error("is damaged: no bundle starts here", 0);
    while (row.bytes[at] === 0) at++;
  }
}

/** All the AMD code in a bundle or in a host's ELF file, in order. Throws `ContainerError`. */
export function* bundledCode(bytes: Uint8Array): Generator<BundledCode> {
  if (!isElf(bytes)) return yield* readRow(new Span(bytes, 0));
  for (const section of new ElfFile(bytes).sections) {
    if (SECTIONS.includes(section.name)) yield* readRow(new Span(section.bytes, section.offset));
  }
}

/** Whether code for `target` serves a request for `arch`. A feature that either leaves out may be on or off. */
export function targetServes(target: string, arch: string): boolean {
  const [processor, ...features] = target.split(":"), [wanted, ...wantedFeatures] = arch.split(":");
  const opposite = (feature: string): string => feature.slice(0, -1) + (feature.endsWith("+") ? "-" : "+");
  return processor === wanted && !wantedFeatures.some((feature) => features.includes(opposite(feature)));
}
