/** The encodings of float arithmetic and conversions. */
import { type Choice, choice, condition, flag, immediate, predicate, register, type Row } from "../row.ts";
import {
  a,
  always,
  b,
  By,
  c,
  combine,
  d,
  dcc,
  floatOrders,
  forms,
  longCc,
  part,
  row,
  secondRange,
  twoSources,
} from "./forms.ts";

const round = (position: number): Choice => choice("round", [position, 2], "(RN) RM RP RZ");
const flush = (position: number): Choice => choice("flush", [position, 2], "- FTZ FMZ");
const compare = (position: number): Choice => choice("compare", [position, 4], floatOrders);
const ftz = (position: number): Choice => flag(position, "FTZ"),
  sat = (position: number): Choice => flag(position, "SAT");

/** The rows of f32 and f64. */
export function floatRows(): Row[] {
  const s = condition(39), signedB = b({ negated: 45, absolute: 49 }), signedA = a({ negated: 48, absolute: 46 });
  const sum = { d: dcc, a: signedA, b: signedB }, product = { d: dcc, a: a(), b: b({ negated: 48 }) };
  const fused = { ...product, c: c({ negated: 49 }) };
  const set = { d: dcc, a: a({ negated: 43, absolute: 54 }), b: b({ negated: 53, absolute: 44 }), s };
  const test = {
    p: predicate(3),
    q: predicate(0),
    a: a({ negated: 43, absolute: 7 }),
    b: b({ negated: 6, absolute: 44 }),
    s,
  };
  return [
    forms("FADD", twoSources(0x58, "f32"), By.all, [ftz(44), round(39), sat(50)], sum),
    forms("FADD32I", { float32: 0x0800 }, By.all, [ftz(55)], {
      d: longCc,
      a: a({ negated: 56, absolute: 54 }),
      b: b({ negated: 53, absolute: 57 }),
    }, { meaning: "FADD" }),
    forms("FMUL", twoSources(0x68, "f32"), By.all, [
      flush(44),
      choice("scale", [41, 3], "- D2 D4 D8 M8 M4 M2"),
      round(39),
      sat(50),
    ], product),
    forms("FMUL32I", { float32: 0x1e00 }, By.all, [flush(53), sat(55)], { d: longCc, a: a(), b: b() }, {
      meaning: "FMUL",
    }),
    forms(
      "FFMA",
      { reg: 0x5980, bank: 0x4980, swapped: 0x5180, f32: 0x3280 },
      By.all,
      [flush(53), round(51), sat(50)],
      fused,
    ),
    forms("FFMA32I", { float32: 0x0c00 }, By.emulators, [flush(53), sat(55)], {
      d: longCc,
      a: a({ negated: 56 }),
      b: b(),
      c: register(0, { negated: 57 }),
    }, { meaning: "FFMA" }),
    forms("FMNMX", twoSources(0x60, "f32"), By.all, [ftz(44)], { ...sum, s }),
    forms("FCMP", secondRange(0xa0, "f32", true), By.emulators, [compare(48), ftz(47)], { d, a: a(), b: b(), c: c() }),
    forms(
      "FSET",
      { reg: 0x5800, bank: 0x4800, f32: 0x3000 },
      By.all,
      [flag(52, "BF"), compare(48), ftz(55), combine],
      set,
    ),
    forms("FSETP", secondRange(0xb0, "f32"), By.all, [compare(48), ftz(47), combine], test),
    forms("FCHK", twoSources(0x88, "f32"), By.ryujinx, [always("DIVIDE")], { p: predicate(3), a: signedA, b: signedB }),
    row("FSWZADD", 0x50f8, By.all, [ftz(44), round(39), flag(38, "NDV")], {
      d: dcc,
      a: a(),
      b: b(),
      e: immediate([28, 8]),
    }),
    forms("RRO", twoSources(0x90, "f32"), By.all, [choice("function", [39, 1], "SINCOS EX2")], { d, b: signedB }),
    ...[{ until: 50 }, { since: 52 }].map((range) => {
      const names = `COS SIN EX2 LG2 RCP RSQ RCP64H RSQ64H ${range.since ? "SQRT" : "?"}`;
      return row("MUFU", 0x5080, By.all, [choice("function", [20, 4], names), sat(50)], { d, b: signedA }, range);
    }),
    forms("DADD", twoSources(0x70, "f64"), By.all, [round(39)], sum),
    forms("DMUL", twoSources(0x80, "f64"), By.all, [round(39)], product),
    forms("DFMA", secondRange(0x70, "f64", true), By.all, [round(50)], fused),
    forms("DMNMX", twoSources(0x50, "f64"), By.all, [], { ...sum, s }),
    forms(
      "DSET",
      { reg: 0x5900, bank: 0x4900, f64: 0x3200 },
      By.emulators,
      [flag(52, "BF"), compare(48), combine],
      set,
    ),
    forms("DSETP", secondRange(0x80, "f64"), By.all, [compare(48), combine], test),
  ].flat();
}

/** The rows of conversions. Those from a float have a row for each source type, as an immediate is printed by it. */
export function conversionRows(): Row[] {
  const integers = "U8 U16 U32 U64 S8 S16 S32 S64", narrow = integers.replace(/.64/g, "?");
  const toFloat = choice("to", [8, 2], "? F16 F32 F64");
  const to = (list: string) => choice("to", [8, 2, 12, 1], list),
    from = (list: string) => choice("from", [10, 2, 13, 1], list);
  const whole = { d: dcc, b: b({ negated: 45, absolute: 49 }) };
  const picked = (width: number, list: string) => ({ d: dcc, b: { ...whole.b, part: part(41, width, list) } });
  const fromFloat = (name: string, low: number, result: Choice, ...after: Choice[]): Row[] =>
    ["F16", "F32", "F64"].flatMap((type, n) => {
      // The references disagree on where an f16 lies in an immediate.
      const tops = n === 0 ? { reg: 0x5c00 | low, bank: 0x4c00 | low } : twoSources(low, n === 1 ? "f32" : "f64");
      const modifiers = [ftz(44), result, always(type, "from"), ...after];
      return forms(name, tops, By.all, modifiers, n === 0 ? picked(1, "(H0) H1") : whole, { fixed: [10, 2, n + 1] });
    });
  const bytes = picked(2, "- B1 B2 B3");
  return [
    fromFloat("F2F", 0xa8, toFloat, choice("round", [39, 2, 42, 1], "(RN) RM RP RZ ROUND FLOOR CEIL TRUNC"), sat(50)),
    fromFloat("F2I", 0xb0, to(integers), choice("round", [39, 2], "(ROUND) FLOOR CEIL TRUNC")),
    forms("I2F", twoSources(0xb8), By.all, [toFloat, from(integers), round(39)], bytes),
    forms("I2I", twoSources(0xe0), By.all, [to(narrow), from(narrow), sat(50)], bytes),
  ].flat();
}

/** The rows of packed halves. A constant is one f32 for both halves. */
export function halfRows(): Row[] {
  const swizzle = (position: number) => part(position, 2, "(H1_H0) F32 H0_H0 H1_H1"), single = always("(F32)", "part");
  const output = choice("output", [49, 2], "(F16_V2) F32 MRG_H0 MRG_H1"), s = condition(39);
  const plainA = a({ part: swizzle(47) }),
    signedA = { ...plainA, negated: 43, absolute: 44 },
    longA = a({ part: swizzle(53) });
  const signedB = b({ negated: 31, absolute: 30, part: swizzle(28) }),
    bankB = b({ negated: 56, absolute: 54, part: single });
  const negatedBank = b({ negated: 56, part: single }), shortC = c({ negated: 51, part: swizzle(53) });
  const add = [output, ftz(39), sat(52)], multiply = [output, flush(39), sat(52)], fuse = [output, flush(57), sat(52)];
  const set = [flag(53, "BF"), compare(49), ftz(54), combine], test = [compare(49), flag(53, "H_AND"), ftz(6), combine];
  const results = { p: predicate(3), q: predicate(0), a: signedA }, by = By.emulators;
  return [
    row("HADD2", 0x5d10, by, [output, ftz(39), sat(32)], { d, a: signedA, b: signedB }),
    forms("HADD2", { bank: 0x7a80 }, by, add, { d, a: signedA, b: bankB }),
    forms("HADD2", { f16x2: 0x7a00 }, by, add, { d, a: signedA, b: b() }),
    forms("HADD2_32I", { halves32: 0x2c00 }, by, [ftz(55), sat(52)], { d, a: { ...longA, negated: 56 }, b: b() }, {
      meaning: "HADD2",
    }),
    row("HMUL2", 0x5d08, by, [output, flush(39), sat(32)], { d, a: { ...plainA, absolute: 44 }, b: signedB }),
    forms("HMUL2", { bank: 0x7880 }, by, multiply, { d, a: signedA, b: b({ absolute: 54, part: single }) }),
    forms("HMUL2", { f16x2: 0x7800 }, by, multiply, { d, a: signedA, b: b() }),
    forms("HMUL2_32I", { halves32: 0x2a00 }, by, [flush(55), sat(52)], { d, a: longA, b: b() }, { meaning: "HMUL2" }),
    row("HFMA2", 0x5d00, by, [output, flush(37), sat(32)], {
      d,
      a: plainA,
      b: b({ negated: 31, part: swizzle(28) }),
      c: c({ negated: 30, part: swizzle(35) }),
    }),
    forms("HFMA2", { bank: 0x7080 }, by, fuse, { d, a: plainA, b: negatedBank, c: shortC }),
    forms("HFMA2", { swapped: 0x6080 }, by, fuse, {
      d,
      a: plainA,
      b: b({ negated: 56, part: swizzle(53) }),
      c: c({ negated: 51, part: single }),
    }),
    forms("HFMA2", { f16x2: 0x7000 }, by, fuse, { d, a: plainA, b: b(), c: shortC }),
    forms(
      "HFMA2_32I",
      { halves32: 0x2800 },
      by,
      [flush(55)],
      { d, a: longA, b: b(), c: register(0, { negated: 52 }) },
      { meaning: "HFMA2" },
    ),
    row("HSET2", 0x5d18, by, [flag(49, "BF"), compare(35), ftz(50), combine], { d, a: signedA, b: signedB, s }),
    forms("HSET2", { bank: 0x7c80 }, by, set, { d, a: signedA, b: negatedBank, s }),
    forms("HSET2", { f16x2: 0x7c00 }, by, set, { d, a: signedA, b: b(), s }),
    row("HSETP2", 0x5d20, by, [compare(35), flag(49, "H_AND"), ftz(6), combine], { ...results, b: signedB, s }),
    forms("HSETP2", { bank: 0x7e80 }, by, test, { ...results, b: bankB, s }),
    forms("HSETP2", { f16x2: 0x7e00 }, by, test, { ...results, b: b(), s }),
  ].flat().map((form) => ({ ...form, since: 53 }));
}
