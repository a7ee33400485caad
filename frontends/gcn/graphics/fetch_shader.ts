/**
 * A vertex shader may start by calling code that loads its attributes, whose address is in user data. That code is read
 * from the guest, so each of its words is an assumption of the plan, and is laid after the shader's own.
 */
import { decode } from "../../../isa/amd/decoder.ts";
import { sectionAt } from "../../../isa/amd/image.ts";
import { alignUp } from "../../../isa/elf.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { type EntryPoint, type Executable, registersOf, type UserData } from "../entry_point.ts";
import type { Wanted } from "../load.ts";
import { Flow, meaningsOf } from "../meanings.ts";
import { placeOf } from "../places.ts";
import type { Resources } from "./resources.ts";

/** The most words that a fetch shader may have, and the most instructions that may come before its call. */
const maxWords = 4096, maxBeforeCall = 64;

/** The call, and the index in `userData` of its target's low word. */
function findCall(executable: Executable, entry: EntryPoint): { address: number; index: number } | undefined {
  const { table } = executable, words = executable.words(sectionAt(executable.sections, entry.address)!);
  const holders: (number | undefined)[] = [];
  entry.userData.forEach(({ holds }, index) => {
    if (holds === "guest") holders[registersOf(entry.userData.slice(0, index))] = index;
  });
  for (let address = entry.address, count = 0; count < maxBeforeCall && address < 4 * words.length; count++) {
    const { opcode, dst, dstDwords, src0, size } = decode(table, words, address >>> 2, address, entry.waveSize);
    if (opcode.format === "invalid") break;
    const { flow } = meaningsOf(table)[opcode.id], index = holders[src0];
    if (flow === Flow.indirectCall && index !== undefined && holders[src0 + 1] === index + 1) return { address, index };
    if (flow !== Flow.next) break;
    const moved = /^s_mov_b/.test(opcode.meaning) ? [index, holders[src0 + 1]] : [];
    for (let k = 0; k < dstDwords; k++) holders[dst + k] = moved[k];
    address += size;
  }
  return undefined;
}

/** The code at an address of the plan, up to its return; undefined if the guest lacks some. */
function readCode(
  { table }: Executable,
  entry: EntryPoint,
  resources: Resources,
  address: number,
): Int32Array | undefined {
  const { planner } = resources, words = new Int32Array(maxWords + 8);
  for (let start = 0, end = 0, furthest = 0; start < maxWords; start = end) {
    let instruction;
    do {
      const word = planner.assume(planner.load(address, 4 * end));
      if (word === undefined) return undefined;
      words[end++] = word;
      instruction = decode(table, words, start, 4 * start, entry.waveSize);
    } while (end - start < instruction.size / 4);
    const flow = instruction.opcode.format === "invalid" ? Flow.end : meaningsOf(table)[instruction.opcode.id].flow;
    if (flow === Flow.branch || flow === Flow.jump) furthest = Math.max(furthest, instruction.branchTarget / 4);
    if ((flow === Flow.indirectJump || flow === Flow.end) && end > furthest) return words.slice(0, end);
  }
  return undefined;
}

/** The same kernel, with its fetch shader if it calls one. */
export function withFetchShader(wanted: Wanted, resources: Resources): Wanted {
  const { executable, entry } = wanted, call = entry.stage?.kind === "vertex" ? findCall(executable, entry) : undefined;
  if (call === undefined) return wanted;
  const halves = entry.userData.slice(call.index, call.index + 2) as Extract<UserData, { holds: "guest" }>[];
  const words = readCode(
    executable,
    entry,
    resources,
    resources.address(halves.map(({ index }) => resources.planner.userData(index))),
  );
  if (words === undefined) {
    throw new Refusal({
      message: `this calls a fetch shader, and the guest does not have one there that returns within ${maxWords} words`,
      place: placeOf(executable, entry, call.address),
    });
  }
  const last = executable.sections.at(-1)!, address = alignUp(last.address + last.size + 4, 256);
  const bytes = new Uint8Array(words.buffer),
    section = { ...last, address, size: bytes.length, bytes, fileBytes: bytes };
  return {
    ...wanted,
    executable: {
      ...executable,
      sections: [...executable.sections, section],
      words: (each) => each === section ? words : executable.words(each),
    },
    entry: { ...entry, userData: entry.userData.toSpliced(call.index, 2, { holds: "code", offset: address }) },
  };
}
