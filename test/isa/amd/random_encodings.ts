/** Makes random instructions of every form, and compares what the decoder says of them with what llvm-mc says. */
import { decode } from "../../../isa/amd/decoder.ts";
import { blankWords, positionsOf, rawField, setRawField } from "../../../isa/amd/encoding.ts";
import type { Instruction, WaveSize } from "../../../isa/amd/instruction.ts";
import { Dpp, Flag, Select } from "../../../isa/amd/instruction.ts";
import { LITERAL, TTMP0, VGPR0 } from "../../../isa/amd/operand.ts";
import { printInstruction } from "../../../isa/amd/printer.ts";
import type { Form, Table } from "../../../isa/amd/table.ts";
import type { Assembler, Disassembler } from "../../../scripts/amd_tables/llvm_mc.ts";
import type { Random } from "../../random.ts";

const LONGEST = 5;
/** Follows what the decoder rejects, in case llvm-mc takes it for something longer. */
const PADDING = [0xbf800000, 0xbf800000, 0xbf800000];
const OPERANDS = [
  0,
  100,
  102,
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
  // A bit that is wrongly thought idle shows when the assembler sets it again.
  const stray = random.chance(0.1);
  words.forEach((_, index) => {
    const noise = random.chance(0.5) ? random.word() : random.word() & random.word() & random.word();
    words[index] |= noise & (layout.used[index] | (stray ? layout.idle[index] : 0)) | layout.fixedValue[index];
  });
  const at = encoding.family.markerWord ?? 0;
  if (encoding.markers) words[at] = words[at] & ~0x1ff | random.pick(encoding.markers);
  if (encoding.variant === "dual") {
    // The other half is a move, a sum or a product with a constant.
    const [opcode, source] = encoding.family.second ? [22, 0] : [17, 1];
    words[0] |= random.pick([8, 4, 1]) << opcode;
    words[source] |= random.pick(OPERANDS);
    words[1] |= random.word() & (encoding.family.second ? 0xff000000 : 0xfe0000);
  }
  const tame = random.chance(0.3);
  for (const { field, file } of layout.operands) {
    const aligned = random.below(2 ** positionsOf(field).length) & ~3;
    if (tame) {
      setRawField(
        field,
        words,
        ((file === "vector" ? VGPR0 : 0) + random.pick([0, 16]) ^ field.flip) >> field.scale,
      );
    } else if (random.chance(0.7)) setRawField(field, words, random.chance(0.5) ? random.pick(OPERANDS) : aligned);
  }
  const { offset, dmask, dppControl } = encoding.fields;
  if (encoding.variant === "dpp16" && random.chance(0.2)) {
    setRawField(dppControl!, words, Dpp.ROW_SHARE + random.below(16));
  }
  if (offset && random.chance(0.4)) setRawField(offset, words, 0);
  if (dmask && tame) {
    setRawField(
      dmask,
      words,
      random.pick([1, 3, 15]) & rawField(dmask, layout.used[0], 0, 0) | rawField(dmask, layout.fixedValue[0], 0, 0),
    );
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

/**
 * llvm-mc crashes on an SDWA select of 7, on DPP8 selects that look like the code of a literal, and before gfx10 on a
 * literal after two words.
 */
function crashesLlvm(instruction: Instruction): boolean {
  const { opcode, variant, dppControl, dstSel, src0Sel, src1Sel, src0, src1, src2, soffset, sdst, dst } = instruction;
  const misplaced = opcode.generation.major < 10 &&
    (instruction.long || !/^(sop|vop[12c])/.test(opcode.format) || variant === "sdwa");
  return Math.max(dstSel, src0Sel, src1Sel) > Select.DWORD || variant === "dpp8" && dppControl === LITERAL ||
    /barrier|vgpr/.test(opcode.name) && src0 === LITERAL ||
    misplaced && [src0, src1, src2, soffset, sdst, dst].includes(LITERAL);
}

const COMPLAINT = /\/\*.*?\*\//g;

/** The known ways in which llvm-mc and the decoder differ, or nothing if this is not one of them. */
function knownDifference(instruction: Instruction, theirs: string): string | undefined {
  const { opcode, variant, flags, dppControl } = instruction;
  const hasHalves = [opcode.dst, opcode.src0, opcode.src1, opcode.src2].some(({ half }) => half);
  const needsHalves = instruction.opSel !== 0 && !theirs.includes("op_sel") || /^v_(mov|swap)_b16/.test(opcode.name);
  if (hasHalves && needsHalves && opcode.generation.major === 12) {
    return "by default, llvm-mc does not know the high halves of gfx12";
  }
  if (instruction.invalid !== "") {
    if (theirs === "" || theirs.includes("/*")) return "both object, in different ways";
    if (theirs.includes("src_flat_scratch_base")) return "llvm-mc names a register that gfx10 lacks";
    if (opcode.format === "invalid" && theirs.startsWith("v_fma_mix")) {
      return "llvm-mc takes the gfx9 encoding of v_fma_mix";
    }
    if (opcode.name === "v_nop" && theirs === "v_nop") return "llvm-mc ignores a damaged DPP word after v_nop";
    if (/ nv|scale_offset/.test(theirs)) return "llvm-mc prints a bit that only gfx1250 has";
    if (opcode.generation.accumulators !== "unified" && / a[\d[]/.test(theirs)) {
      return "llvm-mc names an AGPR where there are none";
    }
    if (/wmma/.test(opcode.name) && theirs.includes("0.15915494309")) return "llvm-mc takes the constant for a double";
    if (opcode.format === "vinterp") return "llvm-mc takes any source of an interpolation for a vector register";
    if (instruction.invalid.includes("takes no literal")) return "llvm-mc reads a literal after DPP";
    if (hasHalves && !/\.[lh]/.test(theirs)) return "llvm-mc falls back to a reading that has no halves";
    if (opcode.format === "mimg") return "an impossible image instruction, which llvm-mc drops or gives other widths";
  } else if (theirs.includes("Invalid immediate") && opcode.src2.type === "mask") {
    return "a constant lane mask, which the hardware takes";
  }
  const immediate = variant === "dpp8" ? dppControl : /^v_fma[am]k/.test(opcode.name) ? instruction.literal : 0;
  if (immediate >= 128 && immediate <= 255) return "llvm-mc reads DPP8 selects or the K of v_fmamk as an operand code";
  if (variant === "dpp16" && /_mix|^v_cvt_pk_..8/.test(opcode.name)) {
    return "llvm-mc spoils the DPP control of these";
  }
  if (variant !== "e64" && /_mix|^v_dot4_f32/.test(opcode.name) && theirs.includes("/*")) return "llvm-mc wants a VGPR";
  if (/[am]k_.*::.*[am]k_/.test(theirs) && instruction.second?.src0 === LITERAL) {
    return "llvm-mc drops lit() where both halves have a constant";
  }
  if (/vcc(_lo)?\|/.test(theirs) && opcode.name === "v_cndmask_b32") return "llvm-mc closes the bars after the mask";
  if (/_atomic_m.._f64/.test(opcode.name) && flags & Flag.ACC && flags & Flag.SCC) return "llvm-mc lacks this form";
  if (opcode.format === "smem" && opcode.dst.dwords === 3 && instruction.dst >= TTMP0) {
    return "llvm-mc has no group of three trap temporaries";
  }
  if (opcode.name.startsWith("v_fmac") && instruction.long && variant !== "e64" && instruction.src1 < VGPR0) {
    return "llvm-mc prints the code of this constant";
  }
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
    if (ours === theirs && instruction.opcode.name === "s_delay_alu" || !/\/\*|invalid/.test(theirs)) {
      return "same text";
    }
    if (/_XEXEC|_XM0/.test(theirs)) return "EXEC or M0 where only LLVM's register classes forbid it";
  }
  return knownDifference(instruction, theirs) ?? "disagree";
}

function hexWords(words: number[]): string {
  return words.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join(" ");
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
      words: hexWords(words),
      ours: instruction.invalid === "" ? ours : `${ours} ; ${instruction.invalid}`,
      theirs: lines.join(" ; "),
    };
  });
}

/** Where the text of a sound instruction differs once it has been assembled and decoded again. */
export function roundTrip(table: Table, cases: number[][], assemble: Assembler): Outcome[] {
  const [waveSize] = table.generation.waveSizes;
  const decodeWords = (words: number[]) => decode(table, Int32Array.from(words), 0, 0, waveSize);
  const sound = cases.map((words) => ({ words, instruction: decodeWords(words) }))
    .filter(({ instruction }) => instruction.invalid === "")
    .map(({ words, instruction }) => ({
      words: hexWords(words.slice(0, instruction.size / 4)),
      ours: printInstruction(instruction, waveSize),
    }));
  return assemble(sound.map(({ ours }) => ours)).map((again, index) => {
    const { words, ours } = sound[index];
    if (again === undefined) return { verdict: "not assembled", words, ours, theirs: "" };
    const instruction = decodeWords(again);
    const text = instruction.invalid || printInstruction(instruction, waveSize);
    // The syntax for these has no way to say some bits.
    const differs = /BITMASK_PERM| compr/.test(ours) ? "lossy syntax" : "disagree";
    const verdict = hexWords(again) === words ? "same words" : text === ours ? "same text" : differs;
    return { verdict, words, ours, theirs: `${hexWords(again)} ${text}` };
  });
}

/** The assembler lets these through, though no hardware could do them. */
const NONSENSE = new RegExp(
  [
    "multisampled|dmask of an image atomic|destination is not a register|must be a scalar register",
    "no DPP control but row_newbcast| nv\\b|scale_offset|_dpp .*takes no literal",
  ].join("|"),
);

/** Assembles the lines, and lists those whose words the decoder refuses or takes another number of. */
export function refusedOutput(table: Table, waveSize: WaveSize, lines: string[], assemble: Assembler) {
  const encoded = assemble(lines).flatMap((words, index) => words ? [{ words, text: lines[index] }] : []);
  const refused = encoded.flatMap(({ text, words }) => {
    const { invalid, size } = decode(table, Int32Array.from(words), 0, 0, waveSize);
    const accepted = size === 4 * words.length && (invalid === "" || NONSENSE.test(`${text} ${invalid}`));
    return accepted ? [] : [`${text}: ${hexWords(words)}: ${invalid}`];
  });
  return { assembled: encoded.length, refused };
}
