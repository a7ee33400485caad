/** Float arithmetic and conversions. */
import { type Choice, choice, flag, immediate, register, type Row } from "../row.ts";
import {
  always,
  arithmetic,
  both,
  d,
  f16x2,
  f32,
  f64,
  ftz,
  nak,
  p,
  q,
  round,
  s,
  single,
  type Source,
  unconfirmed,
} from "./forms.ts";

const sat = flag(77, "SAT"), flushes = choice("flush", [80, 1, 76, 1], "- FTZ FMZ FMZ");
const compare = choice("compare", [76, 4], "F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T");
const combineAt = (position: number): Choice => choice("combine", [position, 2], "AND OR XOR");
/** NAK puts RZ in the place of a third source that is not there. */
const noThird = { ignored: [64, 8] };

function wholeRows(): Row[] {
  const singles = { a: f32, b: f32 }, doubles = { a: f64, b: f64 }, combine = combineAt(74);
  const scale = choice("scale", [84, 3], "? D8 D4 D2 - M2 M4 M8");
  const functions = choice("function", [74, 6], "COS SIN EX2 LG2 RCP RSQ RCP64H RSQ64H SQRT TANH");
  return [
    ...arithmetic("FADD", 0x021, both, [ftz, round, sat], { d, ...singles }, { late: true, ...noThird }),
    ...arithmetic("FMUL", 0x020, both, [flushes, scale, round, sat], { d, ...singles }, noThird),
    ...arithmetic("FFMA", 0x023, both, [flushes, round, sat], { d, ...singles, c: f32 }),
    ...arithmetic("FMNMX", 0x009, both, [ftz], { d, ...singles, s }, noThird),
    ...arithmetic("FSET", 0x00a, both, [always("BF"), compare, ftz, combine], { d, ...singles, s }),
    ...arithmetic("FSETP", 0x00b, both, [compare, ftz, combine], { p, q, ...singles, s }),
    single("FSWZADD", 0x822, both, [ftz, round, flag(77, "NDV")], {
      d,
      a: register(24),
      b: register(64),
      e: immediate([32, 8]),
    }),
    ...arithmetic("MUFU", 0x108, both, [functions], { d, b: f32 }),
    ...arithmetic("MUFU", 0x108, nak, [functions, always("F16")], { d, b: floatSource(1) }, {
      fixed: [73, 1, 1],
      since: 75,
    }),
    ...arithmetic("DADD", 0x029, both, [round], { d, ...doubles }, { late: true }).map((row, n) =>
      // Its register form has the second source in the third place.
      n > 0 ? row : { ...row, operands: { ...row.operands, b: register(64, { absolute: 74, negated: 75 }) } }
    ),
    ...arithmetic("DMUL", 0x028, both, [round], { d, ...doubles }),
    ...arithmetic("DFMA", 0x02b, both, [round], { d, ...doubles, c: f64 }),
    ...arithmetic("DSETP", 0x02a, both, [compare, combine], { p, q, ...doubles, s }, { late: true }),
  ];
}

function halfRows(): Row[] {
  const halves = { a: f16x2, b: f16x2 }, output = choice("output", [78, 1], "(F16_V2) F32"), combine = combineAt(69);
  const late = { late: true }, three = { d, ...halves, c: f16x2 };
  return [
    ...arithmetic("HADD2", 0x030, nak, [output, ftz, sat], { d, ...halves }, late),
    ...arithmetic("HMUL2", 0x032, nak, [output, flushes, sat], { d, ...halves }),
    ...arithmetic("HFMA2", 0x031, nak, [output, flushes, sat], three),
    ...arithmetic("HFMA2", 0x031, nak, [flushes, always("RELU")], three, { fixed: [79, 1, 1], since: 80 }),
    ...arithmetic("HFMA2", 0x035, unconfirmed, [always("MMA"), flushes, sat], three, { since: 80 }),
    ...arithmetic("HSET2", 0x033, nak, [flag(71, "BF"), compare, ftz, combine], { d, ...halves, s }, late),
    ...arithmetic("HSETP2", 0x034, nak, [compare, flag(71, "H_AND"), ftz, combine], { p, q, ...halves, s }, late),
    ...arithmetic("HMNMX2", 0x040, nak, [ftz, flag(81, "NAN")], { d, ...halves, s }, { since: 80 }),
  ];
}

/** A float source of `2 ** size` bytes. */
function floatSource(size: number): Source {
  return size === 3 ? f64 : size === 2 ? f32 : { float: true, part: choice("half", [60, 2], "(H0) H1") };
}

function integerSource(size: number): Source {
  return size > 1 ? {} : { part: choice("part", [60, 2], size === 0 ? "(B0) B1 B2 B3" : "(H0) H1") };
}

/** Each pair of sizes has its own rows, as the source's size says how it is written, and 64 bits have their own opcodes. */
function conversionRows(): Row[] {
  const rows: Row[] = [], integral = choice("round", [78, 2], "(ROUND) FLOOR CEIL TRUNC");
  const float = (key: string, size: number): Choice => always(size === 2 ? "(F32)" : `F${8 << size}`, key);
  const integer = (key: string, size: number, position: number): Choice =>
    choice(key, [position, 1], size === 2 ? "U32 (S32)" : `U${8 << size} S${8 << size}`);
  for (let to = 0; to < 4; to++) {
    for (let from = 0; from < 4; from++) {
      const add = (name: string, opcode: number, modifiers: Choice[], b: Source): number =>
        rows.push(
          ...arithmetic(name, opcode + (to === 3 || from === 3 ? 12 : 0), both, modifiers, { d, b }, {
            fixed: [75, 2, to, 84, 2, from],
          }),
        );
      const types = [always(`F${8 << to}`, "to"), always(`F${8 << from}`, "from")], source = floatSource(from);
      if (to > 0 && from > 0) add("F2F", 0x104, [ftz, ...types, round], source);
      if (to > 0 && from === to) {
        add("FRND", 0x107, [float("to", to), always(`(F${8 << from})`, "from"), ftz, integral], source);
      }
      if (from > 0) {
        add("F2I", 0x105, [ftz, integer("to", to, 72), float("from", from), integral, flag(77, "NTZ")], source);
      }
      if (to > 0) add("I2F", 0x106, [float("to", to), integer("from", from, 74), round], integerSource(from));
    }
  }
  const packRound = choice("round", [79, 2], "(RN) RM RP RZ"),
    kept = register(64, { part: choice("half", [72, 1], "(H0) H1") });
  return [
    ...rows,
    ...arithmetic("I2FP", 0x045, unconfirmed, [always("F32", "to"), choice("from", [74, 1], "U32 S32"), round], {
      d,
      b: {},
    }, { meaning: "I2F", fixed: [75, 2, 2, 84, 2, 2], since: 86 }),
    ...arithmetic("F2FP", 0x03e, nak, [always("PACK_AB"), packRound], { d, a: f32, b: f32 }, { ...noThird, since: 75 }),
    ...arithmetic("F2FP", 0x03e, nak, [always("MERGE_C"), packRound], { d, b: f32, c: kept }, {
      fixed: [78, 1, 1],
      ignored: [24, 8],
      registerC: true,
      since: 75,
    }),
  ];
}

/** The rows of this family. */
export function floatRows(): Row[] {
  return [...wholeRows(), ...halfRows(), ...conversionRows()];
}
