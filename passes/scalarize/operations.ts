/** The instructions that compute a value from their operands alone. A constant expression is lowered as one of them. */
import type { Detail } from "../../ir/general/detail.ts";
import { byGeneralOp } from "../../ir/general/ops.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { bitcast } from "./bits.ts";
import { castDescriptor } from "./buffer_pointers.ts";
import { approximateQuotient, bfloat, floatToInt, intToFloat, narrow, remainder, widen } from "./floats.ts";
import type { Lowering } from "./lowering.ts";
import { elementOf, type Pieces, type Value } from "./pieces.ts";
import { castPointer, distanceInData, elementAddress } from "./pointers.ts";

/** Gives the pieces of a result of `type`. */
export type Operation = (cx: Lowering, type: Type, operands: readonly Value[], detail: Detail) => Pieces;

/** Lifts an operation on scalars to vectors. An operand that is not a vector serves for every element. */
function elementwise(operation: Operation): Operation {
  function onVectors(cx: Lowering, element: Type, count: number, operands: readonly Value[], detail: Detail): Pieces {
    const columns = operands.map((operand) => cx.elements(operand)), pieces: Inst[] = [];
    for (let i = 0; i < count; i++) {
      pieces.push(...operation(cx, element, columns.map((column) => column[i] ?? column[0]), detail));
    }
    return pieces;
  }
  return (cx, type, operands, detail) => {
    const shape = shapeOf(type);
    if (shape.kind !== "vector") return operation(cx, type, operands, detail);
    return onVectors(cx, shape.element, shape.count, operands, detail);
  };
}

/** Whether a type is one of the two that most integers have, on which LLVM's ops are the core's. */
const isNative = (type: Type): boolean => type === Type.i32 || type === Type.i64;

function integer(name: "add" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "and" | "or" | "xor"): Operation {
  const general = elementwise((cx, _type, [x, y]) => cx.ints[name](cx.int(x), cx.int(y)).pieces), op = Op[name];
  return (cx, type, operands, detail) =>
    isNative(type)
      ? [cx.b.binary(op, operands[0].pieces[0], operands[1].pieces[0])]
      : general(cx, type, operands, detail);
}

function shift(name: "shl" | "lshr" | "ashr"): Operation {
  const general = elementwise((cx, _type, [x, count]) => cx.ints[name](cx.int(x), asWord(cx, count)).pieces);
  const op = Op[name];
  return (cx, type, operands, detail) =>
    isNative(type)
      ? [cx.b.binary(op, operands[0].pieces[0], asWord(cx, operands[1]))]
      : general(cx, type, operands, detail);
}

function resize(signed: boolean): Operation {
  const general = elementwise((cx, type, [x]) => cx.ints.resize(cx.int(x), cx.flattener.bitsOf(type), signed).pieces);
  return (cx, type, operands, detail) =>
    isNative(type) && isNative(operands[0].type)
      ? [cx.b.resize(operands[0].pieces[0], type, signed)]
      : general(cx, type, operands, detail);
}

/** A count or an index, which gives poison long before it needs more than 32 bits. */
function asWord(cx: Lowering, value: Value): Inst {
  return cx.b.resize(value.pieces[0], Type.i32);
}

/** bfloat has under half the digits of the f32 that it is worked out in, so rounding twice is harmless. */
function float(compute: (cx: Lowering, x: Inst, y: Inst, flush: number, detail: Detail) => Inst): Operation {
  return elementwise((cx, type, [x, y], detail) => [
    narrow(cx, compute(cx, widen(cx, x), widen(cx, y), cx.flush(type), detail), type),
  ]);
}

const rounded = (op: OpInfo): Operation => float((cx, x, y, flush) => cx.b.binary(op, x, y, flush));
const convert = elementwise((cx, type, [x]) => [narrow(cx, widen(cx, x), type)]);
const fromInteger = (signed: boolean): Operation =>
  elementwise((cx, type, [x]) => [intToFloat(cx, cx.int(x), type, signed)]);
const toInteger = (signed: boolean): Operation =>
  elementwise((cx, type, [x]) => floatToInt(cx, widen(cx, x), cx.flattener.bitsOf(type), signed).pieces);

/** An unordered predicate is the negation of the opposite ordered one. */
const floatPredicates: Record<string, readonly [op: OpInfo, swapped: boolean, negated: boolean]> = {
  oeq: [Op.feq, false, false],
  one: [Op.fne, false, false],
  olt: [Op.flt, false, false],
  ole: [Op.fle, false, false],
  ogt: [Op.flt, true, false],
  oge: [Op.fle, true, false],
  ord: [Op.unordered, false, true],
  ueq: [Op.fne, false, true],
  une: [Op.feq, false, true],
  ult: [Op.fle, true, true],
  ule: [Op.flt, true, true],
  ugt: [Op.fle, false, true],
  uge: [Op.flt, false, true],
  uno: [Op.unordered, false, false],
};

function compareFloats(cx: Lowering, predicate: string, x: Value, y: Value): Inst {
  const { b } = cx;
  if (predicate === "true" || predicate === "false") return b.fn[predicate];
  const [op, swapped, negated] = floatPredicates[predicate], flush = op.attribute === "flush" ? cx.flush(x.type) : 0;
  const holds = b.binary(op, widen(cx, swapped ? y : x), widen(cx, swapped ? x : y), flush);
  return negated ? b.not(holds) : holds;
}

const selectWhole: Operation = (cx, _type, [condition, x, y]) =>
  x.pieces.map((piece, i) => cx.b.select(condition.pieces[0], piece, y.pieces[i]));
const selectEach = elementwise(selectWhole);

/** The index of the first piece of an aggregate's member. */
function startOf(cx: Lowering, type: Type, indices: readonly number[]): number {
  let start = 0;
  for (const index of indices) {
    const shape = shapeOf(type);
    if (shape.kind === "struct") {
      start += cx.flattener.of(type).starts[index];
      type = shape.fields![index];
    } else if (shape.kind === "array") {
      start += index * cx.piecesOf(type = shape.element).length;
    }
  }
  return start;
}

/** By op id. */
export const operations: readonly (Operation | undefined)[] = byGeneralOp<Operation>({
  add: integer("add"),
  sub: elementwise((cx, _type, [x, y]) => distanceInData(cx, x, y) ?? cx.ints.sub(cx.int(x), cx.int(y)).pieces),
  mul: integer("mul"),
  udiv: integer("udiv"),
  sdiv: integer("sdiv"),
  urem: integer("urem"),
  srem: integer("srem"),
  and: integer("and"),
  or: integer("or"),
  xor: integer("xor"),
  shl: shift("shl"),
  lshr: shift("lshr"),
  ashr: shift("ashr"),
  icmp: elementwise((cx, _type, [x, y], { predicate }) => [cx.ints.compare(predicate, cx.int(x), cx.int(y))]),

  fneg: elementwise((
    cx,
    type,
    [x],
  ) => [type === bfloat ? cx.b.xor(x.pieces[0], 0x8000) : cx.b.unary(Op.fneg, widen(cx, x))]),
  fadd: rounded(Op.fadd),
  fsub: rounded(Op.fsub),
  fmul: rounded(Op.fmul),
  fdiv: float((cx, x, y, flush, detail) =>
    x.type === Type.f32 && cx.mayApproximate({ detail })
      ? approximateQuotient(cx, x, y)
      : cx.b.binary(Op.fdiv, x, y, flush)
  ),
  frem: float(remainder),
  fcmp: elementwise((cx, _type, [x, y], { predicate }) => [compareFloats(cx, predicate, x, y)]),

  trunc: resize(false),
  zext: resize(false),
  sext: resize(true),
  ptrtoint: resize(false),
  ptrtoaddr: resize(false),
  inttoptr: resize(false),
  fptrunc: convert,
  fpext: convert,
  fptoui: toInteger(false),
  fptosi: toInteger(true),
  uitofp: fromInteger(false),
  sitofp: fromInteger(true),
  bitcast: (cx, type, [x]) => bitcast(cx, x, type),
  addrspacecast: elementwise((cx, type, [x]) => castDescriptor(cx, x, type) ?? [castPointer(cx, x, type)]),
  getelementptr: elementwise((cx, _type, operands, { elementType }) => {
    const address = elementAddress(cx, elementType, operands), { pieces } = operands[0];
    return pieces.length === 1 ? [address] : pieces.with(0, address);
  }),

  select: (cx, type, operands, detail) =>
    (operands[0].type === Type.i1 ? selectWhole : selectEach)(cx, type, operands, detail),
  // Core ops give no poison, and a function that freezes has zeros for `undef`.
  freeze: (_cx, _type, [x]) => x.pieces,

  extractelement(cx, type, [vector, position]) {
    const { b } = cx, index = asWord(cx, position), width = cx.piecesOf(type).length, { pieces } = vector;
    if (index.isConstant && index.imm >>> 0 < pieces.length / width) {
      return pieces.slice(index.imm * width, (index.imm + 1) * width);
    }
    const chosen = pieces.slice(0, width);
    for (let i = width; i < pieces.length; i++) {
      chosen[i % width] = b.select(b.eq(index, Math.floor(i / width)), pieces[i], chosen[i % width]);
    }
    return chosen;
  },
  insertelement(cx, _type, [vector, { pieces }, position]) {
    const { b } = cx, index = asWord(cx, position), width = pieces.length;
    return vector.pieces.map((old, i) => {
      const lane = Math.floor(i / width);
      if (index.isConstant) return index.imm === lane ? pieces[i % width] : old;
      return b.select(b.eq(index, lane), pieces[i % width], old);
    });
  },
  shufflevector(cx, type, [x, y, mask]) {
    const both = x.pieces.concat(y.pieces), width = cx.piecesOf(elementOf(type)).length;
    return cx.piecesOf(type).map((piece, i) => {
      const lane = mask.pieces[Math.floor(i / width)];
      return lane.isConstant ? both[lane.imm * width + i % width] ?? cx.undefined(piece) : cx.undefined(piece);
    });
  },
  extractvalue(cx, type, [whole], { indices }) {
    const start = startOf(cx, whole.type, indices!);
    return whole.pieces.slice(start, start + cx.piecesOf(type).length);
  },
  insertvalue(cx, type, [whole, { pieces }], { indices }) {
    const start = startOf(cx, type, indices!);
    return whole.pieces.slice(0, start).concat(pieces, whole.pieces.slice(start + pieces.length));
  },
});
