/** The video instructions. Each takes a byte, a half or all of two sources, and works on them without overflow. */
import type { Builder } from "../../../ir/builder.ts";
import { field } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { compareIntegers, setPredicates } from "../shared/compare.ts";
import { asNumber } from "../shared/integer.ts";
import { writesFlags } from "./flags.ts";

const isSigned = (i: Instruction, slot: "a" | "b"): boolean => i.get(slot)[0] === "S";
const widthOf = (i: Instruction, slot: "a" | "b"): number => Number(i.get(slot).slice(1));

/** A source's part, widened to a type. */
function source(m: Machine, i: Instruction, slot: "a" | "b", type: Type): Inst {
  const width = widthOf(i, slot), signed = isSigned(i, slot), offset = width * Number(i[slot].part.slice(1));
  return m.b.resize(field(m.b, m.word(i[slot]), offset, width, signed), type, signed);
}

/** Both sources, in a signed type that holds their sum. */
function sources(m: Machine, i: Instruction): [Inst, Inst] {
  const type = widthOf(i, "a") === 32 || widthOf(i, "b") === 32 ? Type.i64 : Type.i32;
  return [source(m, i, "a", type), source(m, i, "b", type)];
}

/** The nearest number of some width to a signed value. */
function clamp(b: Builder, x: Inst, width: number, signed: boolean): Inst {
  const limit = 2 ** (width - +signed), above = b.binary(Op.smax, x, signed ? -limit : 0);
  return x.type === Type.i32 && width === 32 ? above : b.binary(Op.smin, above, limit - 1);
}

const distance = (b: Builder, x: Inst, y: Inst): Inst => b.sub(b.binary(Op.smax, x, y), b.binary(Op.smin, x, y));

function write(m: Machine, i: Instruction, value: Inst): void {
  if (writesFlags(i)) m.refuse("the condition codes of a video instruction are not known");
  m.write(i.d, value);
}

/** The offset and width of the part of `c` that each merge replaces. */
const merges: Readonly<Record<string, readonly [number, number] | undefined>> = {
  MRG_16H: [16, 16],
  MRG_16L: [0, 16],
  MRG_8B0: [0, 8],
  MRG_8B2: [16, 8],
};

/** Saturates a result to the width that it is to fill, then does the second operation with `c`. */
const finished = (first: (m: Machine, i: Instruction) => Inst): Semantics => (m, i) => {
  const { b } = m, second = i.get("second"), signed = i.has("SD"), [offset, width] = merges[second] ?? [0, 32];
  const exact = first(m, i), x = b.resize(i.has("SAT") ? clamp(b, exact, width, signed) : exact, Type.i32);
  if (second === "") return write(m, i, x);
  const z = m.word(i.c), mask = 2 ** width - 1 << offset;
  if (width < 32) write(m, i, b.or(b.and(z, ~mask), b.and(b.shl(x, offset), mask)));
  else if (second === "ACC") write(m, i, b.add(x, z));
  else write(m, i, b.binary(second === "MIN" ? (signed ? Op.smin : Op.umin) : signed ? Op.smax : Op.umax, x, z));
};

function count(m: Machine, i: Instruction): Inst {
  return m.b.binary(i.has("W") ? Op.and : Op.umin, source(m, i, "b", Type.i32), i.has("W") ? 31 : 32);
}

const compared = (m: Machine, i: Instruction): Inst => compareIntegers(m.b, i.get("compare"), true, ...sources(m, i));

/** The meanings of this family. */
export const videoMeanings = {
  VADD: finished((m, i) => {
    const [x, y] = sources(m, i);
    return m.b.add(m.b.add(m.modified(i.a, x), m.modified(i.b, y)), +i.has("PO"));
  }),
  VABSDIFF: finished((m, i) => distance(m.b, ...sources(m, i))),
  VMNMX: finished((m, i) => m.b.binary(i.has("MX") ? Op.smax : Op.smin, ...sources(m, i))),
  VSHL: finished((m, i) => {
    // A word shifted by 32 would reach the sign, so the last step is taken from a value that is known to be smaller.
    const { b } = m, by = count(m, i), most = b.shl(source(m, i, "a", Type.i64), b.binary(Op.umin, by, 31));
    return b.shl(i.has("SAT") ? b.select(b.eq(by, 32), clamp(b, most, 40, true), most) : most, b.lshr(by, 5));
  }),
  VSHR: finished((m, i) => m.b.ashr(source(m, i, "a", Type.i64), count(m, i))),
  VSET: finished((m, i) => asNumber(m.b, compared(m, i))),
  VSETP: (m, i) => setPredicates(m, i, compared(m, i)),
  /** The sum is signed if a source is signed or negated. */
  VMAD(m, i) {
    const { b } = m, shift = Number(i.get("shift").slice(4)), saturates = i.has("SAT");
    const type = saturates || shift > 0 ? Type.i64 : Type.i32, signedProduct = isSigned(i, "a") || isSigned(i, "b");
    const signed = signedProduct || i.a.negated || i.c.negated;
    let product = b.mul(source(m, i, "a", type), source(m, i, "b", type));
    // Any product this large saturates, and a larger one would seem negative.
    if (saturates && !signedProduct) product = b.binary(Op.umin, product, 2 ** 52);
    if (saturates && signedProduct) product = clamp(b, product, 52, true);
    const z = m.modified(i.c, b.resize(m.word(i.c), type, signed));
    const sum = b.ashr(b.add(b.add(m.modified(i.a, product), z), +i.has("PO")), shift);
    write(m, i, b.resize(saturates ? clamp(b, sum, 32, signed) : sum, Type.i32));
  },
  /** Each digit of a source's part names a byte of `b:a`, the highest first. Bytes outside the mask come from `c`. */
  VABSDIFF4(m, i) {
    const { b } = m, words = [m.word(i.a), m.word(i.b)], adds = i.has("ACC");
    let result = m.word(i.c);
    for (const letter of i.get("bytes")) {
      const n = "XYZW".indexOf(letter),
        byte = (slot: "a" | "b"): Inst => {
          const picked = Number(i[slot].part[3 - n]);
          return field(b, words[picked >> 2], 8 * (picked & 3), 8, isSigned(i, slot));
        };
      const exact = distance(b, byte("a"), byte("b")), x = i.has("SAT") ? clamp(b, exact, 8, i.has("SD")) : exact;
      result = adds ? b.add(result, x) : b.or(b.and(result, ~(0xff << 8 * n)), b.shl(b.and(x, 0xff), 8 * n));
    }
    write(m, i, result);
  },
} satisfies Record<string, Semantics>;
