/** Integer and boolean ops, with whatever SPIR-V needs to give the op table's result for every input. */
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { Glsl, Spv } from "./enums.ts";
import type { FunctionWriter, Printer, Printers } from "./function_writer.ts";

const { i1, i32, i64 } = Type;

function wrapping(opcode: number): Printer {
  return (w, { type, a, b }) => w.cut(type, w.op2(opcode, type, w.value(a), w.value(b)));
}

function bitwise(opcode: number, logical: number): Printer {
  return (w, { type, a, b }) => w.op2(type === i1 ? logical : opcode, type, w.value(a), w.value(b));
}

/** An op whose result is right as it comes, such as a comparison of unsigned integers or of floats. */
export function direct(opcode: number): Printer {
  return (w, { type, a, b }) => w.op2(opcode, type, w.value(a), w.value(b));
}

function signedComparison(opcode: number): Printer {
  return (w, { a, b }) => w.op2(opcode, i1, w.signed(a), w.signed(b));
}

function unsignedExtreme(instruction: number): Printer {
  return (w, { type, a, b }) => w.glsl(instruction, type, w.value(a), w.value(b));
}

function signedExtreme(instruction: number): Printer {
  return (w, { type, a, b }) => w.cut(type, w.glsl(instruction, type, w.signed(a), w.signed(b)));
}

function highProduct(opcode: number): Printer {
  return (w, { a, b }) => w.extract(i32, w.typed2(opcode, w.module.wordPair(), w.value(a), w.value(b)), 1);
}

/** A shift's count modulo the width: SPIR-V leaves larger ones undefined. */
function shiftCount(w: FunctionWriter, { type, b }: Inst): number {
  const most = bitWidth(type) - 1;
  if (b.isConstant) return w.word(b.imm & most);
  if (b.op === Op.and && b.b.isConstant && (b.b.imm & ~most) === 0) return w.value(b);
  return w.op2(Spv.BitwiseAnd, i32, w.value(b), w.word(most));
}

function unsignedDivision(opcode: number): Printer {
  return (w, { type, a, b }) => {
    const x = w.value(a), y = w.value(b);
    if (b.isConstant && !b.isZero) return w.op2(opcode, type, x, y);
    const byZero = w.op2(Spv.IEqual, i1, y, w.integer(type, 0));
    const result = w.op2(opcode, type, x, w.select(type, byZero, w.integer(type, 1), y));
    return w.select(type, byZero, opcode === Spv.UMod ? x : w.integer(type, -1), result);
  };
}

/** The signed quotient, not yet cut to its type. */
function signedQuotient(w: FunctionWriter, { type, a, b }: Inst): number {
  const x = w.signed(a), y = w.signed(b), held = type === i64 ? i64 : i32;
  if (b.isConstant && !b.isZero && !b.isAllOnes) return w.op2(Spv.SDiv, held, x, y);
  // Zero is undefined as a divisor, and so is -1 under the lowest integer. They are the two with `y + 1 <= 1`.
  const zero = w.integer(held, 0), one = w.integer(held, 1);
  const special = w.op2(Spv.ULessThanEqual, i1, w.op2(Spv.IAdd, held, y, one), one);
  const quotient = w.op2(Spv.SDiv, held, x, w.select(held, special, one, y));
  const byZero = w.op2(Spv.IEqual, i1, y, zero);
  return w.select(held, special, w.select(held, byZero, w.integer(held, -1), w.op2(Spv.ISub, held, zero, x)), quotient);
}

type WordCount = (w: FunctionWriter, word: number) => number;

// Both searches give -1 for zero.
const leadingZeros: WordCount = (w, word) => w.op2(Spv.ISub, i32, w.word(31), w.glsl(Glsl.FindUMsb, i32, word));
const trailingZeros: WordCount = (w, word) => w.glsl(Glsl.UMin, i32, w.glsl(Glsl.FindILsb, i32, word), w.word(32));

/** Vulkan's bit ops take 32 bits only, so an i64 is counted by halves, from the one at index `first`. */
function zeros(count: WordCount, first: number): Printer {
  return (w, { a }) => {
    if (a.type === i32) return count(w, w.value(a));
    const halves = w.split(w.value(a)), near = w.extract(i32, halves, first);
    const beyond = w.op2(Spv.IAdd, i32, count(w, w.extract(i32, halves, 1 - first)), w.word(32));
    return w.select(i32, w.op2(Spv.IEqual, i1, near, w.word(0)), beyond, count(w, near));
  };
}

function onHalf(w: FunctionWriter, opcode: number, halves: number, index: number): number {
  return w.op1(opcode, i32, w.extract(i32, halves, index));
}

/** The printers of the integer and boolean ops. */
export const integerPrinters: Printers = {
  select: (w, { type, a, b, c }) => w.select(type, w.value(a), w.value(b), w.value(c)),
  add: wrapping(Spv.IAdd),
  sub: wrapping(Spv.ISub),
  mul: wrapping(Spv.IMul),
  umulh: highProduct(Spv.UMulExtended),
  smulh: highProduct(Spv.SMulExtended),
  udiv: unsignedDivision(Spv.UDiv),
  urem: unsignedDivision(Spv.UMod),
  sdiv: (w, inst) => w.cut(inst.type, signedQuotient(w, inst)),
  srem(w, inst) {
    // Vulkan leaves OpSRem undefined for negative operands.
    const { type, a, b } = inst, whole = w.op2(Spv.IMul, type, signedQuotient(w, inst), w.value(b));
    return w.cut(type, w.op2(Spv.ISub, type, w.value(a), whole));
  },
  and: bitwise(Spv.BitwiseAnd, Spv.LogicalAnd),
  or: bitwise(Spv.BitwiseOr, Spv.LogicalOr),
  xor: bitwise(Spv.BitwiseXor, Spv.LogicalNotEqual),
  not: (w, { type, a }) =>
    type === i1 ? w.op1(Spv.LogicalNot, i1, w.value(a)) : w.cut(type, w.op1(Spv.Not, type, w.value(a))),
  shl: (w, inst) => w.cut(inst.type, w.op2(Spv.ShiftLeftLogical, inst.type, w.value(inst.a), shiftCount(w, inst))),
  lshr: (w, inst) => w.op2(Spv.ShiftRightLogical, inst.type, w.value(inst.a), shiftCount(w, inst)),
  ashr: (w, inst) =>
    w.cut(inst.type, w.op2(Spv.ShiftRightArithmetic, inst.type, w.signed(inst.a), shiftCount(w, inst))),
  umin: unsignedExtreme(Glsl.UMin),
  umax: unsignedExtreme(Glsl.UMax),
  smin: signedExtreme(Glsl.SMin),
  smax: signedExtreme(Glsl.SMax),
  popcount(w, { a }) {
    if (a.type === i32) return w.op1(Spv.BitCount, i32, w.value(a));
    const halves = w.split(w.value(a));
    return w.op2(Spv.IAdd, i32, onHalf(w, Spv.BitCount, halves, 0), onHalf(w, Spv.BitCount, halves, 1));
  },
  clz: zeros(leadingZeros, 1),
  ctz: zeros(trailingZeros, 0),
  bitreverse(w, { a }) {
    if (a.type === i32) return w.op1(Spv.BitReverse, i32, w.value(a));
    const halves = w.split(w.value(a));
    return w.pack(onHalf(w, Spv.BitReverse, halves, 1), onHalf(w, Spv.BitReverse, halves, 0));
  },
  eq: direct(Spv.IEqual),
  ne: direct(Spv.INotEqual),
  ult: direct(Spv.ULessThan),
  ule: direct(Spv.ULessThanEqual),
  slt: signedComparison(Spv.SLessThan),
  sle: signedComparison(Spv.SLessThanEqual),
  zext(w, { type, a }) {
    if (a.type === i1) return w.select(type, w.value(a), w.integer(type, 1), w.integer(type, 0));
    return type === i64 ? w.op1(Spv.UConvert, i64, w.value(a)) : w.value(a);
  },
  sext(w, { type, a }) {
    if (a.type === i1) return w.select(type, w.value(a), w.integer(type, -1), w.integer(type, 0));
    return type === i64 ? w.op1(Spv.SConvert, i64, w.signed(a)) : w.cut(type, w.signed(a));
  },
  trunc(w, { type, a }) {
    const low = a.type === i64 ? w.op1(Spv.UConvert, i32, w.value(a)) : w.value(a);
    if (type !== i1) return w.cut(type, low);
    return w.op2(Spv.INotEqual, i1, w.op2(Spv.BitwiseAnd, i32, low, w.word(1)), w.word(0));
  },
  pack: (w, { a, b }) => w.pack(w.value(a), w.value(b)),
  high: (w, { a }) => w.extract(i32, w.split(w.value(a)), 1),
};
