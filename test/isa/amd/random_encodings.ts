/** Makes random instructions of every form, and compares what the decoder says of them with what llvm-mc says. */
import { decode } from "../../../isa/amd/decoder.ts";
import { blankWords, positionsOf, setRawField } from "../../../isa/amd/encoding.ts";
import type { Instruction, WaveSize } from "../../../isa/amd/instruction.ts";
import { Flag, Select } from "../../../isa/amd/instruction.ts";
import { LITERAL, VGPR0 } from "../../../isa/amd/operand.ts";
import { printInstruction } from "../../../isa/amd/printer.ts";
import type { Form, Table } from "../../../isa/amd/table.ts";
import type { Disassembler } from "../../../scripts/amd_tables/llvm_mc.ts";
import type { Random } from "../../random.ts";

const LONGEST = 5;
/** Follows what the decoder rejects, in case llvm-mc takes it for something longer. */
const PADDING = [0xbf800000, 0xbf800000, 0xbf800000];
const OPERANDS = [
  0,
  104,
  106,
  107,
  108,
  120,
  124,
  125,
  126,
  127,
  128,
  193,
  235,
  240,
  242,
  248,
  251,
  253,
  255,
  255,
  511,
];
const LITERALS = [
  0,
  1,
  64,
  65,
  -1,
  -16,
  -17,
  0xffff,
  0x3c00,
  0x3118,
  0x13c00,
  0x3f800000,
  0x3e22f983,
  0x3ff00000,
  0x3fc45f30,
];

/** An instance of `form`, mostly valid, with a few bits flipped in one case of four. */
export function randomInstance({ number, usage: { encoding, layout } }: Form, random: Random): number[] {
  const words = blankWords(encoding, number);
  words.forEach((_, index) => {
    const noise = random.chance(0.5) ? random.word() : random.word() & random.word() & random.word();
    words[index] |= noise & layout.used[index] | layout.fixedValue[index];
  });
  if (encoding.markers) words[0] = words[0] & ~0x1ff | random.pick(encoding.markers);
  const tame = random.chance(0.3);
  for (const { field, info } of layout.operands) {
    const aligned = random.below(2 ** positionsOf(field).length) & ~3;
    if (tame) {
      setRawField(
        field,
        words,
        ((info.file === "vector" ? VGPR0 : 0) + random.pick([0, 16]) ^ field.flip) >> field.scale,
      );
    } else if (random.chance(0.7)) setRawField(field, words, random.chance(0.5) ? random.pick(OPERANDS) : aligned);
  }
  if (encoding.fields.nsa && random.chance(0.5)) setRawField(encoding.fields.nsa, words, 0);
  while (random.chance(0.25)) words[random.below(words.length)] ^= 1 << random.below(32);
  while (words.length < LONGEST) words.push(random.chance(0.5) ? random.pick(LITERALS) : random.word());
  return words;
}

/** Words with no structure at all. */
export function randomWords(random: Random): number[] {
  return Array.from({ length: LONGEST }, () => random.word());
}

/** What came of one case. Only `disagree` is a failure. */
export interface Outcome {
  readonly verdict: string;
  readonly words: string;
  readonly ours: string;
  readonly theirs: string;
}

/** llvm-mc crashes on an SDWA select of 7, and on DPP8 selects that look like the code of a literal. */
function crashesLlvm({ variant, dppControl, dstSel, src0Sel, src1Sel }: Instruction): boolean {
  return Math.max(dstSel, src0Sel, src1Sel) > Select.DWORD || variant === "dpp8" && dppControl === LITERAL;
}

const COMPLAINT = /\/\*.*?\*\//g;

/** The known ways in which llvm-mc and the decoder differ, or nothing if this is not one of them. */
function knownDifference(instruction: Instruction, theirs: string): string | undefined {
  const { opcode, variant, flags, dppControl } = instruction;
  if (instruction.invalid !== "") {
    if (theirs.includes("Invalid immediate")) return "both object to a constant, spelt differently";
    if (theirs.includes("src_flat_scratch_base")) return "llvm-mc names a register that gfx10 lacks";
    if (opcode.format === "invalid" && theirs.startsWith("v_fma_mix")) {
      return "llvm-mc takes the gfx9 encoding of v_fma_mix";
    }
    if (opcode.name === "v_nop" && theirs === "v_nop") return "llvm-mc ignores a damaged DPP word after v_nop";
    if (opcode.format === "mimg") return "an impossible image instruction, which llvm-mc drops or gives other widths";
  } else if (theirs.includes("Invalid immediate") && opcode.src2.type === "mask") {
    return "a constant lane mask, which the hardware takes";
  }
  const immediate = variant === "dpp8" ? dppControl : /^v_fma[am]k/.test(opcode.name) ? instruction.literal : 0;
  if (immediate >= 128 && immediate <= 255) return "llvm-mc reads DPP8 selects or the K of v_fmamk as an operand code";
  const packedWithStatus = Flag.D16 | Flag.TFE;
  if (opcode.name.includes("gather4") && (flags & packedWithStatus) === packedWithStatus) {
    return "llvm-mc has no gather of three dwords";
  }
}

function verdictOf(instruction: Instruction, ours: string, lines: string[]): string {
  const [theirs = ""] = lines;
  if (instruction.malformed && theirs === "") return "both reject";
  if (lines.length === 1 && !instruction.malformed && ours.replace(COMPLAINT, "") === theirs.replace(COMPLAINT, "")) {
    if (instruction.invalid !== "") return "same text, refused";
    if (!/\/\*|invalid/.test(theirs)) return "same text";
    if (/_XEXEC|_XM0/.test(theirs)) return "EXEC or M0 where only LLVM's register classes forbid it";
  }
  return knownDifference(instruction, theirs) ?? "disagree";
}

/** Decodes each case, and gives llvm-mc just the words that the decoder took, so that lengths are compared too. */
export function compare(table: Table, waveSize: WaveSize, cases: number[][], disassemble: Disassembler): Outcome[] {
  const decoded = cases
    .map((words) => ({ words, instruction: decode(table, Int32Array.from(words), 0, 0, waveSize) }))
    .filter(({ instruction }) => !crashesLlvm(instruction))
    .map(({ words, instruction }) => ({
      instruction,
      words: [...words.slice(0, instruction.size / 4), ...instruction.malformed ? PADDING : []],
    }));
  return disassemble(decoded.map(({ words }) => words)).map((lines, index) => {
    const { instruction, words } = decoded[index];
    const ours = printInstruction(instruction, waveSize);
    return {
      verdict: verdictOf(instruction, ours, lines),
      words: words.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join(" "),
      ours: instruction.invalid === "" ? ours : `${ours} ; ${instruction.invalid}`,
      theirs: lines.join(" ; "),
    };
  });
}
