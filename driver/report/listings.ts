/** The two ends of a report as lines of text: the guest's code, and what the back end made. */
import { Spv } from "../../backends/spirv/enums.ts";
import type { Place } from "../../ir/module.ts";

/** An offset such as `+0x1a4`, or a line and column, as one number to sort by. */
function rankOf({ where }: Place): number {
  const [, sign, offset, line, column = 0] = /(-?)(0x[\da-f]+)|(\d+)(?::(\d+))?/i.exec(where) ?? [];
  return offset !== undefined ? Number(offset) * (sign ? -1 : 1) : Number(line ?? 0) + Number(column) / 2 ** 24;
}

/** The lines of a disassembly that have an address in a comment, as both vendors' do. */
function instructionsOf(disassembly: string): { address: number; text: string }[] {
  return disassembly.split("\n").flatMap((line) => {
    const address = /(?:\/\/|\/\*)\s*([\da-f]{4,16})\b/i.exec(line)?.[1];
    const text = line.replace(/\/\*.*?\*\/|\/\/.*/g, "").trim().replace(/ ;$/, "");
    return address === undefined ? [] : [{ address: parseInt(address, 16), text }];
  });
}

/** The places that IR came from, in the input's order, and among them the machine instructions that gave none. */
export function guestListing(places: readonly Place[], disassembly = ""): Place[] {
  const lines = instructionsOf(disassembly), known = new Map(places.map(({ where, text }) => [where, text]));
  // An address counts from the kernel's start in one listing, and from the file's in another.
  const [listed] = [0, lines[0]?.address ?? 0]
    .map((base) => lines.map(({ address, text }) => ({ where: `+0x${(address - base).toString(16)}`, text })))
    .map((all) => ({ all, matches: all.filter(({ where, text }) => known.get(where) === text).length }))
    .sort((a, b) => b.matches - a.matches);
  const silent = listed.matches === 0 ? [] : listed.all.filter(({ where }) => !known.has(where));
  return [...places, ...silent].map((place) => ({ place, rank: rankOf(place) })).sort((a, b) => a.rank - b.rank)
    .map(({ place }) => place);
}

const spirvMagic = 0x07230203, spirvHeaderWords = 5, bytesPerLine = 16;

function spirvLines(view: DataView): string[] {
  const names = new Map<number, string>(Object.entries(Spv).map(([name, code]) => [code, name]));
  const words = Array.from({ length: view.byteLength >> 2 }, (_, index) => view.getUint32(index * 4, true));
  const lines = [`; SPIR-V, ${view.byteLength} bytes; operands are shown as words`];
  for (let at = spirvHeaderWords, count; at < words.length; at += count) {
    count = Math.max(words[at] >>> 16, 1);
    const opcode = words[at] & 0xffff;
    lines.push(`Op${names.get(opcode) ?? opcode} ${words.slice(at + 1, at + count).join(" ")}`);
  }
  return lines;
}

/** A back end's output. An executor that takes IR has none. */
export function outputListing(output: unknown): string[] | undefined {
  const { code } = (output ?? {}) as { code?: unknown };
  if (typeof code === "string") return code.trimEnd().split("\n");
  if (!(code instanceof Uint8Array)) return undefined;
  const view = new DataView(code.buffer, code.byteOffset, code.length);
  if (code.length >= 4 && view.getUint32(0, true) === spirvMagic) return spirvLines(view);
  return Array.from({ length: Math.ceil(code.length / bytesPerLine) }, (_, line) => {
    const start = line * bytesPerLine, bytes = [...code.subarray(start, start + bytesPerLine)];
    return `${start.toString(16).padStart(6, "0")}  ${bytes.map((x) => x.toString(16).padStart(2, "0")).join(" ")}`;
  });
}
