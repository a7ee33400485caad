/** The encodings of integer arithmetic, logic, shifts, moves and predicates. */
import { Kind } from "../instruction.ts";
import { choice, condition, flag, immediate, predicate, register, type Row } from "../row.ts";
import {
  a,
  always,
  b,
  By,
  c,
  combine,
  d,
  dcc,
  flagTests,
  forms,
  longCc,
  orders,
  part,
  row,
  secondRange,
  twoSources,
  withPlusOne,
  word,
} from "./forms.ts";

/** The rows of sums, products and comparisons. */
export function arithmeticRows(): Row[] {
  const signed = choice("type", [48, 1], "U32 (S32)"), compare = choice("compare", [49, 3], orders);
  const signs = (first: number, second: number) =>
    choice("signs", [first, 1, second, 1], "U32.U32 S32.U32 U32.S32 (S32.S32)");
  const half = (position: number) => part(position, 2, "- H0 H1"),
    high = (position: number) => part(position, 1, "- H1");
  const shorts = choice("signs", [48, 2], "(U16.U16) S16.U16 U16.S16 S16.S16");
  const addend = (width: number) => choice("addend", [50, width], "- CLO CHI CSFU CBCC");
  const xmad = [shorts, flag(36, "PSL"), flag(37, "MRG"), addend(3), flag(38, "X")], xmadA = a({ part: high(53) });
  const sum = { d: dcc, a: a({ negated: 49 }), b: b({ negated: 48 }) }, p = predicate(48, { optional: true });
  const s = condition(39), spans = "U32 S32 U24 S24 U16H0 S16H0";
  return [
    withPlusOne(48, forms("IADD", twoSources(0x10), By.all, [flag(50, "SAT"), flag(43, "X")], sum)),
    withPlusOne(
      55,
      forms("IADD32I", { int32: 0x1c00 }, By.all, [flag(54, "SAT"), flag(53, "X")], {
        d: longCc,
        a: a({ negated: 56 }),
        b: b({ negated: 55 }),
      }, { meaning: "IADD" }),
    ),
    row("IADD3", 0x5cc0, By.emulators, [choice("shift", [37, 2], "- RS LS"), flag(48, "X")], {
      d: dcc,
      a: a({ negated: 51, part: half(35) }),
      b: b({ negated: 50, part: half(33) }),
      c: c({ negated: 49, part: half(31) }),
    }),
    forms("IADD3", { bank: 0x4cc0, int: 0x38c0 }, By.emulators, [flag(48, "X")], {
      d: dcc,
      a: a({ negated: 51 }),
      b: b({ negated: 50 }),
      c: c({ negated: 49 }),
    }),
    withPlusOne(48, forms("ISCADD", twoSources(0x18), By.emulators, [], { ...sum, e: immediate([39, 5]) })),
    forms("ISCADD32I", { int32: 0x1400 }, By.emulators, [], { d: longCc, a: a(), b: b(), e: immediate([53, 5]) }, {
      meaning: "ISCADD",
    }),
    forms("LEA", secondRange(0xd0), By.emulators, [flag(46, "X")], {
      p,
      d: dcc,
      a: a({ negated: 45 }),
      b: b(),
      e: immediate([39, 5]),
    }),
    row("LEA", 0x5bd8, By.emulators, [always("HI"), flag(38, "X")], {
      p,
      d: dcc,
      a: a({ negated: 37 }),
      b: b(),
      c: c(),
      e: immediate([28, 5]),
    }),
    forms("LEA", { bank: 0x1800 }, By.emulators, [always("HI"), flag(57, "X")], {
      p,
      d: dcc,
      a: a({ negated: 56 }),
      b: b(),
      c: c(),
      e: immediate([51, 5]),
    }),
    forms("IMUL", twoSources(0x38), By.nakRyujinx, [signs(40, 41), flag(39, "HI")], { d: dcc, a: a(), b: b() }),
    forms("IMUL32I", { int32: 0x1f00 }, By.nakRyujinx, [signs(54, 55), flag(53, "HI")], { d: longCc, a: a(), b: b() }, {
      meaning: "IMUL",
    }),
    withPlusOne(
      51,
      forms("IMAD", { reg: 0x5a00, bank: 0x4a00, swapped: 0x5200, int: 0x3400 }, By.nakRyujinx, [
        signs(48, 53),
        flag(54, "HI"),
        flag(50, "SAT"),
        flag(49, "X"),
      ], { d: dcc, a: a({ negated: 52 }), b: b(), c: c({ negated: 51 }) }),
    ),
    withPlusOne(
      55,
      forms("IMAD32I", { int32: 0x1000 }, By.ryujinx, [signs(54, 57), flag(53, "HI")], {
        d: longCc,
        a: a({ negated: 56 }),
        b: b(),
        c: register(0, { negated: 55 }),
      }, { meaning: "IMAD" }),
    ),
    forms("IMADSP", { reg: 0x5a80, bank: 0x4a80, swapped: 0x5280, int: 0x3480 }, By.ryujinx, [
      choice("a", [48, 3], `${spans} U16H1 S16H1`),
      choice("b", [53, 2], "U24 S24 U16H0 S16H0"),
      choice("c", [48, 1, 51, 2], spans),
    ], { d: dcc, a: a(), b: b(), c: c() }),
    row("XMAD", 0x5b00, By.emulators, xmad, { d: dcc, a: xmadA, b: b({ part: high(35) }), c: c() }),
    row("XMAD", 0x3600, By.emulators, xmad, { d: dcc, a: xmadA, b: immediate([20, 16]), c: c() }),
    forms(
      "XMAD",
      { bank: 0x4e00 },
      By.emulators,
      [shorts, flag(55, "PSL"), flag(56, "MRG"), addend(2), flag(54, "X")],
      { d: dcc, a: xmadA, b: b({ part: high(52) }), c: c() },
    ),
    forms("XMAD", { swapped: 0x5100 }, By.emulators, [shorts, addend(2), flag(54, "X")], {
      d: dcc,
      a: xmadA,
      b: b({ part: high(52) }),
      c: c(),
    }),
    forms(
      "IDP",
      { reg: 0x53f8, bank: 0x53d8 },
      By.ryujinx,
      [choice("a", [48, 3], "4A.U8 2A.LO.U16 4A.S8 2A.LO.S16 ? 2A.HI.U16 ? 2A.HI.S16"), choice("b", [47, 1], "U8 S8")],
      { d, a: a(), b: b(), c: c() },
      { since: 61 },
    ),
    forms("IMNMX", twoSources(0x20), By.all, [signed, choice("chain", [43, 2], "- XLO XMED XHI")], {
      d: dcc,
      a: a(),
      b: b(),
      s,
    }),
    forms("ICMP", secondRange(0x40, "int", true), By.emulators, [compare, signed], { d, a: a(), b: b(), c: c() }),
    forms("ISET", secondRange(0x50), By.emulators, [flag(44, "BF"), compare, signed, flag(43, "X"), combine], {
      d: dcc,
      a: a(),
      b: b(),
      s,
    }),
    forms("ISETP", secondRange(0x60), By.all, [compare, signed, flag(43, "X"), combine], {
      p: predicate(3),
      q: predicate(0),
      a: a(),
      b: b(),
      s,
    }),
  ].flat();
}

/** The rows of logic, shifts and bit fields. */
export function bitRows(): Row[] {
  const signed = choice("type", [48, 1], "U32 (S32)"), p = predicate(48, { optional: true }), lut = always("LUT");
  const logic = (position: number) => choice("logic", [position, 2], "AND OR XOR PASS_B");
  const report = (position: number) => choice("report", [position, 2], "(F) T Z NZ");
  const two = { d: dcc, a: a(), b: b() }, three = { ...two, c: c() }, table = { ...three, e: immediate([48, 8]) };
  const funnel = (way: string, reg: number, short: number): Row[] => {
    const modifiers = [
      always(way),
      flag(50, "W"),
      choice("type", [37, 2], "(U32) ? U64 S64"),
      flag(49, "X"),
      flag(48, "HI"),
    ];
    return [
      row("SHF", reg, By.all, modifiers, three),
      row("SHF", short, By.all, modifiers, { ...three, b: immediate([20, 6]) }),
    ];
  };
  return [
    forms("LOP", twoSources(0x40), By.all, [logic(41), flag(43, "X"), report(44)], {
      p,
      d: dcc,
      a: a({ inverted: 39 }),
      b: b({ inverted: 40 }),
    }),
    forms("LOP32I", { int32: 0x0400 }, By.all, [logic(53), flag(57, "X")], {
      d: longCc,
      a: a({ inverted: 55 }),
      b: b({ inverted: 56 }),
    }, { meaning: "LOP" }),
    row("LOP3", 0x5be0, By.emulators, [lut, flag(38, "X"), report(36)], { p, ...three, e: immediate([28, 8]) }),
    forms("LOP3", { bank: 0x0200 }, By.emulators, [lut, flag(56, "X")], table),
    forms("LOP3", { int: 0x3c00 }, By.emulators, [lut, flag(57, "X")], table),
    forms("SHL", twoSources(0x48), By.all, [flag(39, "W"), flag(43, "X")], two),
    forms("SHR", twoSources(0x28), By.all, [
      signed,
      flag(39, "W"),
      choice("chain", [43, 2], "- ? X XHI"),
      flag(40, "BREV"),
    ], two),
    funnel("L", 0x5bf8, 0x36f8),
    funnel("R", 0x5cf8, 0x38f8),
    forms("BFE", twoSources(0x00), By.all, [signed, flag(40, "BREV")], two),
    forms("BFI", secondRange(0xf0, "int", true), By.emulators, [], three),
    forms("FLO", twoSources(0x30), By.all, [signed, flag(41, "SH")], { d: dcc, b: b({ inverted: 40 }) }),
    forms("POPC", twoSources(0x08), By.all, [], { d, b: b({ inverted: 40 }) }),
    forms("PRMT", secondRange(0xc0, "int", true), By.nakRyujinx, [
      choice("mode", [48, 4], "(IDX) F4E B4E RC8 ECL ECR RC16"),
    ], { ...three, d }),
  ].flat();
}

/** The rows of moves, and of logic on predicates and condition codes. */
export function moveRows(): Row[] {
  const masks = Array.from({ length: 15 }, (_, mask) => `0x${mask.toString(16)}`).join(" ");
  const lanes = (position: number) => word(part(position, 4, `${masks} (0xf)`), { optional: true });
  const file = word(part(40, 1, "PR CC")), bytes = "(B0) B1 B2 B3", special = { kind: Kind.special, index: [20, 8] };
  const s = condition(39), results = { p: predicate(3), q: predicate(0) };
  const inner = choice("inner", [24, 2], "AND OR XOR"), predicates = { t: condition(12), u: condition(29), s };
  const test = choice("test", [8, 5], flagTests), codes = { e: word(always("CC")), s };
  return [
    forms("MOV", twoSources(0x98), By.all, [], { d, b: b(), e: lanes(39) }),
    forms("MOV32I", { int32: 0x0100 }, By.all, [], { d, b: b(), e: lanes(12) }, { meaning: "MOV" }),
    forms("SEL", twoSources(0xa0), By.all, [], { d, a: a(), b: b(), s }),
    forms("P2R", twoSources(0xe8), By.emulators, [choice("byte", [41, 2], bytes)], { d, e: file, a: a(), b: b() }),
    forms("R2P", twoSources(0xf0), By.emulators, [], { e: file, a: a({ part: part(41, 2, bytes) }), b: b() }),
    row("PSET", 0x5088, By.emulators, [flag(44, "BF"), inner, combine], { d: dcc, ...predicates }),
    row("PSETP", 0x5090, By.all, [inner, combine], { ...results, ...predicates }),
    row("CSET", 0x5098, By.emulators, [flag(44, "BF"), test, combine], { d: dcc, ...codes }),
    row("CSETP", 0x50a0, By.emulators, [test, combine], { ...results, ...codes }),
    row("S2R", 0xf0c8, By.all, [], { d, a: special }),
    row("CS2R", 0x50c8, By.nak, [], { d, a: special }),
    row("LEPC", 0x50d0, By.ryujinx, [], { d }),
  ].flat();
}
