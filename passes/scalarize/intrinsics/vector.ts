/** LLVM's intrinsics across the elements of a vector: reductions, and masked accesses. */
import { subtractUnsigned } from "../../../ir/formulas/saturation.ts";
import { shapeOf } from "../../../ir/general/types.ts";
import { Op } from "../../../ir/ops.ts";
import { choose } from "../control.ts";
import { narrow, widen } from "../floats.ts";
import type { Int } from "../integers.ts";
import { load, store } from "../memory.ts";
import type { Pieces } from "../pieces.ts";
import { propagating } from "./float.ts";
import { extrema } from "./integer.ts";
import { binary, type Call, type Formula, type Row, type Rows, rowsFor } from "./row.ts";

const reduceIntegers = (combine: (c: Call, x: Int, y: Int) => Int): Row => (c) =>
  c.cx.elements(c.value(0)).map((x) => c.cx.int(x)).reduce((x, y) => combine(c, x, y)).pieces;

/** From left to right, beginning with the start value if there is one. */
const reduceFloats = (combine: Formula): Row => (c) => {
  const { cx } = c, start = c.count > 1 ? [c.value(0)] : [];
  return [...start, ...cx.elements(c.value(c.count - 1))].reduce((x, y) => ({
    type: x.type,
    pieces: [narrow(cx, combine(c, widen(cx, x), widen(cx, y)), x.type)],
  })).pieces;
};

const reductions: Rows = {
  ...Object.fromEntries((["add", "mul", "and", "or", "xor"] as const).map((name) => [
    name,
    reduceIntegers(({ cx }, x, y) => cx.ints[name](x, y)),
  ])),
  ...rowsFor(extrema, (name, extremum) => ({ [name]: reduceIntegers(extremum) })),
  fadd: reduceFloats(binary(Op.fadd)),
  fmul: reduceFloats(binary(Op.fmul)),
  fmin: reduceFloats(binary(Op.fmin)),
  fmax: reduceFloats(binary(Op.fmax)),
  fminimum: reduceFloats(propagating(Op.fmin)),
  fmaximum: reduceFloats(propagating(Op.fmax)),
};

/**
 * An access of the elements whose bit of the mask is set: at a vector of pointers, in a row from one pointer, or if
 * `packed` in a row that has only those elements. Before LLVM 22 the alignment was an argument, after the pointer.
 */
const masked = (stores: boolean, packed = false): Row => (c) => {
  const { b, cx } = c, at = +stores, pointers = cx.elements(c.value(at));
  const data = cx.elements(c.value(stores ? 0 : c.count - 1)), mask = c.value(c.count - (stores ? 1 : 2)).pieces;
  const stated = c.count === 4 ? c.immediate(at + 1) : c.inst.detail!.call!.arguments[at].align;
  const bits = cx.flattener.bitsOf(data[0].type), inRow = pointers.length === 1;
  if (mask.length !== data.length || (!inRow && pointers.length !== data.length)) {
    c.refuse("its vectors differ in length");
  }
  if (inRow && bits % 8 !== 0) c.refuse("its elements must be whole bytes");
  const shape = shapeOf(data[0].type),
    stride = (shape.kind === "pointer" ? cx.target.layout.pointerBits(shape.space) : bits) / 8;
  const align = inRow ? Math.min(stated || 1, stride & -stride) : stated || 1;
  let address = pointers[0].pieces[0];
  return data.flatMap((element, place) => {
    const pointer = inRow ? { type: pointers[0].type, pieces: [address] } : pointers[place];
    if (inRow) address = b.add(address, packed ? b.select(mask[place], b.constant(address.type, stride), 0) : stride);
    if (stores) return choose(b, mask[place], () => (store(cx, element, pointer, { align }), []), () => []);
    return choose(b, mask[place], () => load(cx, element.type, pointer, { align }), () => element.pieces);
  });
};

const reverse: Row = (c) => c.cx.elements(c.value(0)).reverse().flatMap(({ pieces }) => pieces);

const elementsOf = (c: Call, index: number): Pieces[] => c.cx.elements(c.value(index)).map(({ pieces }) => pieces);

const interleave: Row = (c) => c.columns(c.count).flat().flatMap(({ pieces }) => pieces);

const deinterleave: Row = (c) => {
  const elements = elementsOf(c, 0), ways = Number(/\d/.exec(c.name));
  return Array.from({ length: ways }, (_, way) => elements.filter((_, place) => place % ways === way)).flat(2);
};

/** One vector's worth of two in a row. A negative start counts back from the end of the first. */
const splice = (sign: number): Row => (c) => {
  const first = elementsOf(c, 0), offset = sign * c.immediate(2);
  const start = offset < 0 || sign < 0 ? first.length + offset : offset;
  return [...first, ...elementsOf(c, 1)].slice(start, start + first.length).flat();
};

/** How many pieces come before the element whose index is the last argument. */
const piecesBefore = (c: Call): number => c.immediate(c.count - 1) * c.cx.piecesOf(c.element).length;

/** The rows of this family. */
export const vectorRows: Rows = {
  ...rowsFor(
    reductions,
    (name, row) => ({ [`{vector.reduce,experimental.vector.reduce{,.v2}}.${name}`]: row }),
  ),
  "{vector.reverse,experimental.vector.reverse}": reverse,
  "{masked.load,masked.gather}": masked(false),
  "{masked.store,masked.scatter}": masked(true),
  "{,experimental.}vector.interleave{2,3,4,5,6,7,8}": interleave,
  "{,experimental.}vector.deinterleave{2,3,4,5,6,7,8}": deinterleave,
  "{,experimental.}vector.splice{,.left}": splice(1),
  "vector.splice.right": splice(-1),
  "{,experimental.}vector.extract": (c) =>
    c.value(0).pieces.slice(piecesBefore(c)).slice(0, c.cx.piecesOf(c.inst.type).length),
  "{,experimental.}vector.insert"(c) {
    const whole = c.value(0).pieces, part = c.value(1).pieces, start = piecesBefore(c);
    return whole.map((piece, place) => part[place - start] ?? piece);
  },
  "{,experimental.}stepvector": (c) => c.cx.piecesOf(c.inst.type).map((type, place) => c.b.constant(type, place)),
  "get.active.lane.mask"(c) {
    const { b } = c, base = c.scalar(0), left = subtractUnsigned(b, c.scalar(1), base);
    return c.cx.piecesOf(c.inst.type).map((_, place) => b.ult(b.constant(base.type, place), left));
  },
  "masked.expandload": masked(false, true),
  "masked.compressstore": masked(true, true),
};
