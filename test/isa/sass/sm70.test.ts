/** The decoder of sm_70 and later: against NAK's listings, on its own tables, and on random words. */
import { expect, test } from "vitest";
import { Form, wordsOf } from "../../../isa/sass/decoder.ts";
import { hex, listCode, printInstruction } from "../../../isa/sass/printer.ts";
import { sm70 } from "../../../isa/sass/sm70/mod.ts";
import { decoderOf, encode } from "../../frontends/sass/assemble.ts";
import { buildsFor } from "../../frontends/sass/corpus.ts";
import { Random } from "../../random.ts";
import { nakText } from "./nak_text.ts";

const decode = (word: bigint, sm = 86) =>
  decoderOf(sm70, sm).decode(new Int32Array(BigUint64Array.of(word, word >> 64n).buffer), 0);

/** Each instruction of a listing: its address, and its text with addresses for labels. */
function listed(listing: string): [number, string][] {
  const labels: Record<string, string> = {}, lines: [number, string][] = [];
  for (const line of listing.split("\n")) {
    const label = /^block\S* \d+ (L\d+)|nop (L\d+)/.exec(line),
      text = /^ {2}\w+ {2}\w+ {2}(.*?)( \/\/.*)?$/.exec(line)?.[1];
    if (label !== null) labels[label[1] ?? label[2]] = hex(16 * lines.length);
    if (text !== undefined) {
      lines.push([16 * lines.length, text.replace(/(\d)\.\.\d+/g, "$1").replace(/nop L\d+/, "nop")]);
    }
  }
  return lines.map(([address, text]) => [address, text.replace(/\bL\d+/, (label) => labels[label])]);
}

test("agrees with NAK's listing on every instruction of the corpus", () => {
  const wrong = new Map<string, string>();
  let count = 0;
  for (const build of buildsFor("sm_70", "sm_75", "sm_86").filter((build) => build.has(`${build.arch}.txt`))) {
    const decoder = decoderOf(sm70, Number(build.arch.slice(3))), words = wordsOf(build.source.bytes);
    const lines = listed(build.text(`${build.arch}.txt`));
    expect(lines.length * 4).toBe(words.length);
    for (const [address, text] of lines) {
      const instruction = decoder.decode(words, address), ours = instruction.invalid || nakText(instruction);
      if (ours !== text) {
        wrong.set(instruction.row?.name ?? text, `${build.name} ${hex(address)}: ${ours}, not ${text}`);
      }
      count++;
    }
  }
  expect([...wrong.values()]).toEqual([]);
  expect(count).toBeGreaterThan(5000);
});

test.each([
  [0x000fcc00007fe4ff0001c50002057a10n, "IADD3.X R5, R2, c[0x0][0x714], RZ, P0, !PT"],
  [0x000fc800000010ff0001c80000027a11n, "LEA R2, P0, R0, c[0x0][0x720], 0x2"],
  [0x000fca00000f14010001c90000037a11n, "LEA.HI.X R3, R0, c[0x0][0x724], R1, 0x2, P0"],
  [0x000fc20003f211000000000b0900720cn, "ISETP.LT.U32.AND.EX P1, PT, R9, R11, PT, P0"],
  [0x000fc80008011e01000000013f007899n, "USHF.R.W.U32.HI UR0, URZ, 0x1, UR1"],
  [0x000fd80003f0f50a000000000000781cn, "PLOP3.LUT P0, PT, PT, PT, UP0, 0xaa, 0x0"],
  [0x000fc200004120ff3ec00000020d7820n, "FMUL.FTZ.SAT R13, R2, 0.375"],
  [0x000fcc00000020003000300006047832n, "HMUL2.SAT R4, R6, 0.125, 0.125"],
  [0x001fcc00000008004000000302047232n, "HMUL2 R4, R2.H0_H0, |R3|"],
  [0x003e020000000c08000000000a0c7229n, "DADD R12, R10, -|R8|"],
  [0x000e04000021d0000000000100017305n, "F2I.FTZ.U32.TRUNC R1, R1"],
  [0x0001c40000008a000000400400007388n, "STS.64 [R0.X8+0x40], R4"],
  [0x000e0400001f410500001803060573a9n, "ATOMG.E.CAS.STRONG.SYS PT, R5, [R6+0x18], R3, R5"],
  [0x000fc2000b8000000000011108007547n, "BRA.U !UP0, 0x120"],
  [0x001fc20003800000000000000000894dn, "@!P0 EXIT"],
])("prints %#: $1", (word, text) => {
  expect(printInstruction(decode(word))).toBe(text);
});

test("names a bit, a value and an opcode that it does not understand", () => {
  expect(decode(0x7918n | 1n << 70n).invalid).toBe("bit 70 is not understood");
  expect(decode(0x7984n | 7n << 73n).invalid).toBe("the value 7 of the field `size` is not understood");
  expect(decode(0x7fffn).invalid).toBe("this is not a known sm_86 instruction");
  expect(decode(0x73c4n, 75).invalid).toBe("this is not a known sm_75 instruction");
  expect(listCode(decoderOf(sm70, 86), Int32Array.of(0x7fff, 0, 0, 0))).toMatch(
    /INVALID ;.*7fff \*\/ \/\/ this is not/,
  );
});

test.each([70, 75, 89])("each row of sm_%i is found, and what it prints assembles to the same instruction", (sm) => {
  const decoder = decoderOf(sm70, sm), random = new Random(sm);
  for (const row of decoder.rows.filter((_, n) => sm === 89 || n % 3 === 0)) {
    const { mask, match, known } = new Form(row, sm70);
    const draw = () =>
      decoder.decode(Int32Array.from(known, (bits, n) => random.word() & bits & ~mask[n] | match[n]), 0);
    let instruction = draw();
    for (let tries = 0; tries < 500 && (instruction.row !== row || instruction.invalid !== ""); tries++) {
      instruction = draw();
    }
    expect(instruction.row === row && instruction.invalid, row.name).toBe("");
    const text = printInstruction(instruction), fields = Object.values(row.operands);
    // The assembler reads neither attributes nor every way to write a float.
    if (/a\[/.test(text) || fields.some(({ format }) => format !== undefined)) continue;
    expect(printInstruction(decode(encode(decoder, text), sm))).toBe(text);
  }
});

test("decodes and prints any words", () => {
  const random = new Random(1), decoder = decoderOf(sm70, 86);
  const words = Int32Array.from(
    { length: 20_000 },
    (_, n) => n % 4 ? random.word() : random.word() << 12 | random.pick(decoder.rows).fixed[2],
  );
  expect(listCode(decoder, words).match(/undefined|NaN|null/)).toBe(null);
});
