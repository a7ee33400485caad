/** Moves, integer arithmetic and logic. */
import { Kind } from "../instruction.ts";
import { choice, condition, flag, immediate, type OperandField, predicate, register, type Row } from "../row.ts";
import {
  always,
  arithmetic,
  assemblers,
  both,
  d,
  invertible,
  nak,
  nbas,
  negatable,
  onUniformSide,
  p,
  plain,
  q,
  s,
  sign,
  single,
  unconfirmed,
  uniform,
  uniformGuard,
} from "./forms.ts";

const carryOut = predicate(81, { optional: true }),
  carryIn = condition(87, { optional: "X" }),
  extended = flag(74, "X");
const wrap = flag(75, "W"), three = { d, a: plain, b: plain, c: plain }, two = { d, a: plain, b: plain };
const word = (name: string): OperandField => ({ kind: Kind.word, part: always(name) });

function moveRows(): Row[] {
  const masks = Array.from({ length: 16 }, (_, mask) => mask === 15 ? "(0xf)" : `0x${mask.toString(16)}`).join(" ");
  const quadLanes: OperandField = { kind: Kind.word, part: choice("lanes", [72, 4], masks), optional: true };
  const onWarp = { meaning: "MOV", since: 75, guard: uniformGuard }, byte = choice("byte", [76, 2], "(B0) B1 B2 B3");
  return [
    ...arithmetic("MOV", 0x002, both, [], { d, b: plain, e: quadLanes }),
    single("UMOV", 0x882, nak, [], { d: uniform(16), b: immediate([32, 32]) }, onWarp),
    single("UMOV", 0xc82, nak, [], { d: uniform(16), b: uniform(32) }, { ...onWarp, fixed: [91, 1, 1] }),
    ...arithmetic("SEL", 0x007, both, [], { ...two, s }, { twin: 0x087 }),
    ...arithmetic("PRMT", 0x016, both, [choice("mode", [72, 3], "(IDX) F4E B4E RC8 ECL ECR RC16")], three, {
      twin: 0x096,
    }),
    ...[
      ...arithmetic("P2R", 0x003, unconfirmed, [byte], { d, e: word("PR"), a: plain, b: plain }),
      ...arithmetic("R2P", 0x004, unconfirmed, [], { e: word("PR"), a: register(24, { part: byte }), b: plain }),
    ].map((row) => row.operands.b!.kind === Kind.immediate ? { ...row, references: assemblers } : row),
  ];
}

function sumRows(): Row[] {
  const product = { d, p: carryOut, a: plain, b: { signed: true }, c: negatable, s: carryIn }, invertsWith = "X";
  const shift = immediate([75, 5]), low = { d, p: carryOut, a: negatable, b: negatable };
  const compare = choice("compare", [76, 3], "F LT EQ LE GT NE GE T"),
    combine = choice("combine", [74, 2], "AND OR XOR");
  return [
    ...arithmetic("IADD3", 0x010, both, [extended], {
      d,
      p: carryOut,
      q: predicate(84, { optional: true }),
      a: negatable,
      b: negatable,
      c: negatable,
      s: carryIn,
      t: condition(77, { optional: "X" }),
    }, { twin: 0x090, invertsWith }),
    ...arithmetic("IMAD", 0x024, both, [sign, extended], product, { twin: 0x0a4, invertsWith }),
    ...arithmetic("IMAD", 0x025, both, [always("WIDE"), sign, extended], product, { twin: 0x0a5, invertsWith }),
    ...arithmetic("IMAD", 0x027, nbas, [always("HI"), sign, extended], product, { invertsWith }),
    ...arithmetic("LEA", 0x011, both, [flag(80, "HI"), extended], {
      ...low,
      c: { optional: "HI" },
      e: shift,
      s: carryIn,
    }, { twin: 0x091, invertsWith, registerC: true }),
    ...arithmetic(
      "LEA",
      0x011,
      assemblers,
      [always("HI"), extended, always("SX32")],
      { ...low, e: shift, s: carryIn },
      { twin: 0x091, invertsWith, fixed: [73, 1, 1, 80, 1, 1], ignored: [64, 8] },
    ),
    ...arithmetic("IABS", 0x013, both, [], { d, b: plain }),
    ...arithmetic("IMNMX", 0x017, nak, [sign], { d, a: plain, b: { signed: true }, s }),
    ...arithmetic(
      "IDP",
      0x026,
      nak,
      [always("4A"), choice("a", [73, 1], "U8 S8"), choice("b", [74, 1], "U8 S8")],
      three,
    ),
    ...arithmetic("ISETP", 0x00c, both, [compare, sign, combine, flag(72, "EX")], {
      p,
      q,
      a: plain,
      b: { signed: true },
      s,
      t: condition(68, { optional: "EX" }),
    }, { twin: 0x08c }),
  ];
}

function predicateLogic(): Row[] {
  const tables = { e: immediate([64, 3, 72, 5]), c: immediate([16, 8]) },
    inputs = { p, q, s, t: condition(77), u: condition(68) };
  const moved = Object.fromEntries(Object.entries(inputs).map(([slot, field]) => [slot, onUniformSide(field)]));
  return [
    single("PLOP3", 0x81c, both, [always("LUT")], { ...inputs, ...tables }),
    single("PLOP3", 0x81c, nak, [always("LUT")], { ...inputs, u: moved.u, ...tables }, {
      since: 75,
      fixed: [67, 1, 1],
    }),
    single("UPLOP3", 0x89c, nak, [always("LUT")], { ...moved, ...tables }, {
      since: 75,
      meaning: "PLOP3",
      guard: uniformGuard,
    }),
  ];
}

function bitRows(): Row[] {
  const shift = [choice("direction", [76, 1], "L R"), wrap, choice("type", [73, 2], "S64 U64 S32 U32"), flag(80, "HI")];
  return [
    ...arithmetic("LOP3", 0x012, both, [always("LUT"), flag(80, "PAND")], {
      p: carryOut,
      ...three,
      e: immediate([72, 8]),
      s,
    }, { twin: 0x092 }),
    ...arithmetic("SHF", 0x019, both, shift, three, { twin: 0x099 }),
    ...arithmetic("BMSK", 0x01b, both, [wrap], two, { twin: 0x09b }),
    ...arithmetic("SGXT", 0x01a, both, [wrap, sign], two, { twin: 0x09a }),
    ...arithmetic("BREV", 0x101, both, [], { d, b: plain }, { twin: 0x0be }),
    ...arithmetic("FLO", 0x100, both, [sign, flag(74, "SH")], { d, p: carryOut, b: invertible }, { twin: 0x0bd }),
    ...arithmetic("POPC", 0x109, both, [], { d, b: invertible }, { twin: 0x0bf }),
  ];
}

/** The rows of this family. */
export function integerRows(): Row[] {
  return [...moveRows(), ...sumRows(), ...predicateLogic(), ...bitRows()];
}
