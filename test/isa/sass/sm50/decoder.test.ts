import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Decoder, Form, wordsOf } from "../../../../isa/sass/decoder.ts";
import { printInstruction } from "../../../../isa/sass/printer.ts";
import { sm50 } from "../../../../isa/sass/sm50/mod.ts";
import { Random } from "../../../random.ts";
import { inNakSyntax, readListing } from "./nak_syntax.ts";

const corpus = new URL("../../../sass_corpus/", import.meta.url);
const decoders = new Map([50, 53, 61].map((sm) => [sm, new Decoder(sm50, sm)]));

function decoded(word: bigint, sm = 61) {
  return decoders.get(sm)!.decode(new Int32Array(BigUint64Array.of(0n, word).buffer), 8);
}

describe("the Maxwell decoder", () => {
  it("agrees with NAK's listing on every instruction of the corpus", () => {
    const differences: string[] = [];
    let count = 0;
    for (const folder of readdirSync(corpus).filter((name) => existsSync(new URL(`${name}/sm_53.txt`, corpus)))) {
      const words = wordsOf(readFileSync(new URL(`${folder}/sm_53.bin`, corpus)));
      const listing = readListing(readFileSync(new URL(`${folder}/sm_53.txt`, corpus), "utf8"));
      expect(listing.size).toBe(words.length / 8 * 3);
      for (const [address, said] of listing) {
        const instruction = decoders.get(53)!.decode(words, address),
          ours = instruction.invalid || inNakSyntax(instruction);
        if (ours !== said) differences.push(`${folder}+${address}: ${said} <> ${ours}`);
        count++;
      }
    }
    expect(differences).toEqual([]);
    expect(count).toBeGreaterThan(5000);
  });

  it.each([
    [0x5b007f8000570404n, "XMAD R4, R4, R5, RZ"],
    [0x5b007fa800570406n, "XMAD.MRG R6, R4, R5.H1, RZ"],
    [0x5b30021800670400n, "XMAD.PSL.CBCC R0, R4.H1, R6.H1, R4"],
    [0x4f107f8000270203n, "XMAD.MRG R3, R2, c[0x0][0x8].H1, RZ"],
    [0x5107010000270100n, "XMAD.S16.S16.CLO R0, R1, R2, c[0x0][0x8]"],
    [0x5c13000000270100n, "IADD.PO R0, R1, R2"],
    [0x3910807ffff70505n, "IADD R5.CC, R5, -0x1"],
    [0x5cc001a000270100n, "IADD3.RS R0, R1, R2, R3"],
    [0x1a17018005170203n, "LEA.HI.X R3, R2, c[0x0][0x144], R3, 0x2"],
    [0x5be7018ca0270100n, "LOP3.LUT R0, R1, R2, R3, 0xca"],
    [0x5c403000002701ffn, "LOP.AND.NZ P0, RZ, R1, R2"],
    [0x38f0010000f70100n, "R2P CC, R1, 0xf"],
    [0x50a0038000070d07n, "CSETP.NEU.AND P0, PT, CC, PT"],
    [0x5d1308000007ff00n, "HADD2.F32 R0, -RZ.H0_H0, R0"],
    [0x7b00003c0f070100n, "HADD2 R0, R1, -1, 1"],
    [0x3870003ff8070402n, "DADD R2, R4, 1.5"],
    [0x3b7c01e060270100n, "VMNMX.U32.U32.MX R0, R1, R2, R3"],
    [0xf0a81b8000070000n, "BAR.SYNC 0x0"],
    [0xe24000000107000dn, "BRA CC.NEU, 0x20"],
    [0xe2500fffff07000fn, "BRX R0, -0x10"],
    [0xe260000001000040n, "CAL 0x20"],
    [0xe290000001000000n, "SSY 0x20"],
    [0xef9400180007ff00n, "LDC R0, c[0x1][0x8000]"],
    [0xeed52fffff870200n, "LDG.E.64 R0, [R2+-0x8]"],
  ])("prints case %# in the usual syntax", (word, text) => {
    expect([decoded(word).invalid, printInstruction(decoded(word))]).toEqual(["", text]);
  });

  it.each([
    ["a stray bit", 0x5c10000040270100n, 61, /bit 30/],
    ["a reserved value", 0x5b60638000270107n, 61, /combine/],
    ["packed halves before sm_53", 0x5d10000000270100n, 50, /not a known sm_50/],
    ["a square root before sm_52", 0x5080000000870100n, 50, /function/],
    ["a dot product before sm_61", 0x53f8018000270100n, 53, /not a known sm_53/],
    ["zeros", 0n, 61, /not a known/],
  ])("does not accept %s", (_, word, sm, reason) => expect(decoded(word, sm).invalid).toMatch(reason));

  it("has no two rows that one word can match equally well", () => {
    const forms = decoders.get(61)!.rows.map((row) => new Form(row, sm50)), clashes: string[] = [];
    forms.forEach((x, n) => {
      for (const y of forms.slice(0, n)) {
        const overlap = [0, 1].every((word) => ((x.match[word] ^ y.match[word]) & x.mask[word] & y.mask[word]) === 0);
        if (overlap && (x.row.name !== y.row.name || x.fixedBits === y.fixedBits)) {
          clashes.push(`${x.row.name} ${y.row.name}`);
        }
      }
    });
    expect(clashes).toEqual([]);
  });

  it("reaches every row, and decodes and prints any word", () => {
    const random = new Random(50), decoder = decoders.get(61)!, words = new Int32Array(4), reached = new Set();
    for (const row of decoder.rows) {
      const { known, mask, match } = new Form(row, sm50);
      for (let round = 0; round < 80; round++) {
        for (const n of [0, 1]) {
          words[2 + n] = round < 60 ? random.word() & known[n] & ~mask[n] | match[n] : random.word();
        }
        const instruction = decoder.decode(words, 8);
        if (instruction.invalid === "") reached.add(instruction.row);
        if (/undefined|NaN|null/.test(printInstruction(instruction))) expect.fail(printInstruction(instruction));
      }
    }
    expect(decoder.rows.filter((row) => !reached.has(row)).map(({ name }) => name)).toEqual([]);
  });
});
