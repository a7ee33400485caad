/** Lists whole code objects and raw code, line for line as `llvm-objdump -d` does. */
import { ContainerError } from "../elf.ts";
import { type CodeObject, type Kernel, type LoadedSymbol, wordsOf } from "./code_object.ts";
import { decode } from "./decoder.ts";
import { lastAtOrBefore, type LoadedSection, sectionAt } from "./image.ts";
import { hasBranchTarget } from "./immediate_text.ts";
import type { Instruction, WaveSize } from "./instruction.ts";
import { dataWordText, printInstruction } from "./printer.ts";
import { supportedProcessors, type Table, tableFor } from "./table.ts";

const TEXT_COLUMNS = 59;
/** A run of at least this many zero words is shown as `...`. */
const ELIDED_ZEROS = 2;
const DATA_COLUMNS = 8;
const ELF_FLAGS_OFFSET = 48;

/** What to list, and how. */
export interface ListingOptions {
  /** Only this kernel: from the symbol at its entry to the next function or object. */
  readonly kernel?: Kernel;
  /** From gfx10 on, lane masks are shown as in wave 32 unless this says otherwise, whatever the kernels use, as LLVM does. */
  readonly waveSize?: WaveSize;
}

/** The listing of the executable sections. Throws `ContainerError` for a processor that is not supported. */
export function listCodeObject(
  object: CodeObject,
  fileName: string,
  { kernel, waveSize }: ListingOptions = {},
): string {
  const table = tableFor(object.processor);
  if (table === undefined) {
    const message = `the code is for ${object.processor}; supported are ${supportedProcessors.join(", ")}`;
    throw new ContainerError(message, ELF_FLAGS_OFFSET);
  }
  const { waveSizes } = table.generation;
  const shownWaveSize = waveSizes.find((size) => size === waveSize) ?? waveSizes[0];
  const lines = ["", `${fileName}:\tfile format elf64-amdgpu`];
  const entry = kernel?.descriptor.entry;
  const sections = entry === undefined ? object.sections : [sectionAt(object.sections, entry)!];
  for (const section of sections.filter(({ executable }) => executable)) {
    // The sections of a relocatable file are each shown from address 0.
    const start = object.relocatable ? 0 : section.address;
    const headings = headingsOf(section, object.symbols, start);
    const listing = new Listing(table, shownWaveSize, section.fileBytes, start, headings, lines);
    lines.push("", `Disassembly of section ${section.name}:`);
    const first = entry === undefined ? 0 : lastAtOrBefore(headings, entry - section.address + start);
    for (let index = first; index < headings.length; index++) {
      const { name, address, kind } = headings[index];
      if (entry !== undefined && index > first && kind !== "label") break;
      lines.push("", `${address.toString(16).padStart(16, "0")} <${name}>:`);
      const end = Math.min(
        index + 1 < headings.length ? headings[index + 1].address - start : Infinity,
        section.fileBytes.length,
      );
      if (kind === "object") listing.addData(address - start, end);
      else listing.addCode(address - start, end);
    }
  }
  return `${lines.join("\n")}\n`;
}

/** The listing of bare machine code that begins at address 0. */
export function listRawCode(table: Table, bytes: Uint8Array, waveSize: WaveSize): string {
  const lines: string[] = [];
  new Listing(table, waveSize, bytes, 0, [], lines).addCode(0, bytes.length);
  return `${lines.join("\n")}\n`;
}

/** A place that has symbols. Among several, the last by name heads it, and the first label is what branches name. */
interface Heading {
  readonly address: number;
  name: string;
  label: string | undefined;
  kind: LoadedSymbol["kind"];
}

/** The headings of a section shown at `start`. Its own name stands in where it does not begin with a symbol. */
function headingsOf(section: LoadedSection, symbols: readonly LoadedSymbol[], start: number): Heading[] {
  const first = lastAtOrBefore(symbols, section.address - 1) + 1;
  const last = lastAtOrBefore(symbols, section.address + section.size - 1);
  const headings: Heading[] = [{ address: start, name: section.name, label: undefined, kind: "label" }];
  const own = symbols.slice(first, last + 1).sort((a, b) => a.address - b.address || (a.name < b.name ? -1 : 1));
  for (const { name, address: loaded, kind } of own) {
    const address = loaded - section.address + start;
    if (headings.at(-1)!.address !== address) headings.push({ address, name, label: undefined, kind });
    const heading = headings.at(-1)!;
    heading.name = name;
    if (kind !== "label") heading.kind = kind;
    if (kind === "label") heading.label ??= name;
  }
  return headings;
}

function lowerHex(byte: number): string {
  return byte.toString(16).padStart(2, "0");
}

function upperHex(value: number, digits: number): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

/** Appends the lines for the parts of one section, each given by the offsets of its first byte and of its end. */
class Listing {
  readonly #table: Table;
  readonly #waveSize: WaveSize;
  readonly #bytes: Uint8Array;
  readonly #words: Int32Array;
  readonly #start: number;
  readonly #headings: readonly Heading[];
  readonly #lines: string[];

  constructor(
    table: Table,
    waveSize: WaveSize,
    bytes: Uint8Array,
    start: number,
    headings: readonly Heading[],
    lines: string[],
  ) {
    this.#table = table;
    this.#waveSize = waveSize;
    this.#bytes = bytes;
    this.#words = wordsOf(bytes);
    this.#start = start;
    this.#headings = headings;
    this.#lines = lines;
  }

  addCode(from: number, to: number): void {
    const words = this.#words;
    const end = Math.min(Math.ceil(to / 4), words.length);
    let index = Math.ceil(from / 4);
    while (index < end) {
      let zeros = 0;
      while (index + zeros < end && words[index + zeros] === 0) zeros++;
      if (zeros >= ELIDED_ZEROS) {
        this.#lines.push("\t\t...");
        index += zeros;
      } else index += this.#addInstruction(words, index, this.#start + 4 * index);
    }
    const rest = Array.from(this.#bytes.subarray(4 * index, to));
    if (rest.length === 0) return;
    const text = `.byte ${rest.map((byte) => `0x${lowerHex(byte)}`).join(", ")}`;
    this.#addLine(text, this.#start + 4 * index, rest.map((byte) => ` ${upperHex(byte, 2)}`).join(""));
  }

  addData(from: number, to: number): void {
    for (let at = from; at < to; at += DATA_COLUMNS) {
      const row = Array.from(this.#bytes.subarray(at, Math.min(at + DATA_COLUMNS, to)));
      const address = (this.#start + at).toString(16).padStart(8);
      const characters = String.fromCharCode(...row).replace(/[^ -~]/g, ".");
      this.#lines.push(`${address}: ${row.map(lowerHex).join(" ").padEnd(4 * DATA_COLUMNS)}${characters}`);
    }
  }

  #addInstruction(words: Int32Array, index: number, address: number): number {
    const instruction = decode(this.#table, words, index, address, this.#waveSize);
    const dwords = instruction.malformed ? 1 : instruction.size / 4;
    let encoding = "";
    for (let i = 0; i < dwords; i++) encoding += ` ${upperHex(words[index + i] >>> 0, 8)}`;
    if (instruction.malformed) this.#addLine(dataWordText(words[index]), address, encoding);
    else if (hasBranchTarget(instruction)) this.#addBranch(instruction, encoding);
    else this.#addLine(printInstruction(instruction, this.#waveSize), address, encoding);
    return dwords;
  }

  /** A branch to a label names it as its operand; any other says in the comment where it goes. */
  #addBranch(instruction: Instruction, encoding: string): void {
    const { address, branchTarget } = instruction;
    const text = printInstruction(instruction, this.#waveSize);
    const symbol: Heading | undefined = this.#headings[lastAtOrBefore(this.#headings, branchTarget)];
    if (symbol?.address === branchTarget && symbol.label !== undefined) {
      this.#addLine(text.slice(0, text.lastIndexOf(" ") + 1) + symbol.label, address, encoding);
    } else if (symbol === undefined || instruction.opcode.name.startsWith("s_call")) {
      this.#addLine(text, address, encoding);
    } else {
      const distance = branchTarget === symbol.address ? "" : `+0x${(branchTarget - symbol.address).toString(16)}`;
      this.#addLine(text, address, `${encoding} <${symbol.name}${distance}>`);
    }
  }

  #addLine(text: string, address: number, comment: string): void {
    this.#lines.push(`\t${text.padEnd(TEXT_COLUMNS)}// ${upperHex(address, 12)}:${comment}`);
  }
}
