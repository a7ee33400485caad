/** Lists whole code objects and raw code, line for line as `llvm-objdump -d` does. */
import { ContainerError } from "../elf.ts";
import { type CodeObject, type LoadedSymbol, wordsOf } from "./code_object.ts";
import { decode } from "./decoder.ts";
import { lastAtOrBefore, type LoadedSection } from "./image.ts";
import { hasBranchTarget } from "./immediate_text.ts";
import type { Instruction, WaveSize } from "./instruction.ts";
import { dataWordText, printInstruction } from "./printer.ts";
import { supportedProcessors, type Table, tableFor } from "./table.ts";

const TEXT_COLUMNS = 59;
/** A run of at least this many zero words is shown as `...`. */
const ELIDED_ZEROS = 2;
const ELF_FLAGS_OFFSET = 48;

/**
 * The listing of every executable section. Like `llvm-objdump`, it shows lane masks as in wave 32 unless `waveSize`
 * says otherwise, whatever the kernels use. Throws `ContainerError` for a processor that is not supported.
 */
export function listCodeObject(object: CodeObject, fileName: string, waveSize: WaveSize = 32): string {
  const table = tableFor(object.processor);
  if (table === undefined) {
    const message = `the code is for ${object.processor}; supported are ${supportedProcessors.join(", ")}`;
    throw new ContainerError(message, ELF_FLAGS_OFFSET);
  }
  const lines = ["", `${fileName}:\tfile format elf64-amdgpu`];
  for (const section of object.sections.filter(({ executable }) => executable)) {
    // The sections of a relocatable file are each shown from address 0.
    const shift = object.relocatable ? section.address : 0;
    const headings = headingsOf(section, object.symbols).map((symbol) => ({
      ...symbol,
      address: symbol.address - shift,
    }));
    const listing = new Listing(table, waveSize, headings, lines);
    const start = section.address - shift;
    lines.push("", `Disassembly of section ${section.name}:`);
    const words = wordsOf(section.fileBytes);
    let offset = 0;
    headings.forEach(({ name, address }, index) => {
      lines.push("", `${address.toString(16).padStart(16, "0")} <${name}>:`);
      const end = index + 1 < headings.length ? headings[index + 1].address - start : section.size;
      offset = listing.addCode(words, address - start, end, start);
    });
    listing.addBytes(section.fileBytes.subarray(offset), start + offset);
  }
  return `${lines.join("\n")}\n`;
}

/** The listing of bare machine code that begins at address 0. */
export function listRawCode(table: Table, bytes: Uint8Array, waveSize: WaveSize): string {
  const lines: string[] = [];
  const listing = new Listing(table, waveSize, [], lines);
  const end = listing.addCode(wordsOf(bytes), 0, bytes.length, 0);
  listing.addBytes(bytes.subarray(end), end);
  return `${lines.join("\n")}\n`;
}

/** One symbol for each place that has any: the last by name. The section's own name stands in at its start. */
function headingsOf(section: LoadedSection, symbols: readonly LoadedSymbol[]): LoadedSymbol[] {
  const first = lastAtOrBefore(symbols, section.address - 1) + 1;
  const last = lastAtOrBefore(symbols, section.address + section.size - 1);
  const headings: LoadedSymbol[] = [];
  for (const symbol of symbols.slice(first, last + 1)) {
    const previous = headings.at(-1);
    if (previous?.address !== symbol.address) headings.push(symbol);
    else if (symbol.name > previous.name) headings[headings.length - 1] = symbol;
  }
  if (headings[0]?.address === section.address) return headings;
  return [{ name: section.name, address: section.address, size: 0, kind: "function" }, ...headings];
}

function upperHex(value: number, digits: number): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

/** Appends the lines for the code of one section. */
class Listing {
  readonly #table: Table;
  readonly #waveSize: WaveSize;
  readonly #symbols: readonly LoadedSymbol[];
  readonly #lines: string[];

  constructor(table: Table, waveSize: WaveSize, symbols: readonly LoadedSymbol[], lines: string[]) {
    this.#table = table;
    this.#waveSize = waveSize;
    this.#symbols = symbols;
    this.#lines = lines;
  }

  /** Lists the instructions that begin between two byte offsets, and returns the offset after the last. */
  addCode(words: Int32Array, from: number, to: number, base: number): number {
    const end = Math.min(Math.ceil(to / 4), words.length);
    let index = Math.ceil(from / 4);
    while (index < end) {
      let zeros = 0;
      while (index + zeros < end && words[index + zeros] === 0) zeros++;
      if (zeros >= ELIDED_ZEROS) {
        this.#lines.push("\t\t...");
        index += zeros;
      } else index += this.#addInstruction(words, index, base + 4 * index);
    }
    return 4 * index;
  }

  /** Lists the bytes that are left after the last whole word. */
  addBytes(bytes: Uint8Array, address: number): void {
    if (bytes.length === 0) return;
    const text = `.byte ${Array.from(bytes, (byte) => `0x${byte.toString(16).padStart(2, "0")}`).join(", ")}`;
    this.#addLine(text, address, Array.from(bytes, (byte) => ` ${upperHex(byte, 2)}`).join(""));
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
    const symbol: LoadedSymbol | undefined = this.#symbols[lastAtOrBefore(this.#symbols, branchTarget)];
    if (symbol?.address === branchTarget && symbol.kind === "label") {
      this.#addLine(text.slice(0, text.lastIndexOf(" ") + 1) + symbol.name, address, encoding);
    } else if (symbol === undefined || instruction.opcode.format !== "sopp") this.#addLine(text, address, encoding);
    else {
      const distance = branchTarget === symbol.address ? "" : `+0x${(branchTarget - symbol.address).toString(16)}`;
      this.#addLine(text, address, `${encoding} <${symbol.name}${distance}>`);
    }
  }

  #addLine(text: string, address: number, comment: string): void {
    this.#lines.push(`\t${text.padEnd(TEXT_COLUMNS)}// ${upperHex(address, 12)}:${comment}`);
  }
}
