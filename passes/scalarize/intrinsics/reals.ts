/** Float arithmetic of one type, for formulas with many steps: on single floats, and on pairs with twice the digits. */
import type { Builder, Operand } from "../../../ir/builder.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Call } from "./row.ts";

/** The unrounded sum of a float and a much smaller one. */
export type Pair = readonly [high: Inst, low: Inst];

/** Builds arithmetic on f32 or f64. A number stands for the nearest float. */
export class Reals {
  readonly c: Call;
  readonly b: Builder;
  readonly type: Type;
  readonly isDouble: boolean;

  constructor(c: Call, type: Type) {
    this.c = c;
    this.b = c.b;
    this.type = type;
    this.isDouble = type === Type.f64;
  }

  of(x: Operand): Inst {
    return typeof x === "number" ? this.b.constant(this.type, x) : x;
  }

  unary(op: OpInfo, x: Inst): Inst {
    return this.b.unary(op, x, this.c.flush(this.type));
  }

  binary(op: OpInfo, x: Operand, y: Operand): Inst {
    return this.b.binary(op, this.of(x), y, this.c.flush(this.type));
  }

  add(x: Operand, y: Operand): Inst {
    return this.binary(Op.fadd, x, y);
  }

  sub(x: Operand, y: Operand): Inst {
    return this.binary(Op.fsub, x, y);
  }

  mul(x: Operand, y: Operand): Inst {
    return this.binary(Op.fmul, x, y);
  }

  div(x: Operand, y: Operand): Inst {
    return this.binary(Op.fdiv, x, y);
  }

  fma(x: Operand, y: Operand, z: Operand): Inst {
    return this.b.emit(Op.fma, this.type, this.of(x), this.of(y), this.of(z), this.c.flush(this.type));
  }

  neg(x: Inst): Inst {
    return this.b.unary(Op.fneg, x);
  }

  abs(x: Inst): Inst {
    return this.b.unary(Op.fabs, x);
  }

  less(x: Operand, y: Operand): Inst {
    return this.binary(Op.flt, x, y);
  }

  equal(x: Operand, y: Operand): Inst {
    return this.binary(Op.feq, x, y);
  }

  isNaN(x: Inst, y: Inst = x): Inst {
    return this.b.binary(Op.unordered, x, y);
  }

  select(condition: Inst, x: Operand, y: Operand): Inst {
    return this.b.select(condition, this.of(x), this.of(y));
  }

  negateIf(condition: Inst, x: Inst): Inst {
    return this.select(condition, this.neg(x), x);
  }

  /** The first terms of a power series: as many as this type needs, of the two counts for f32 and f64. */
  series(x: Inst, counts: readonly [number, number], coefficient: (power: number) => number): Inst {
    let power = counts[+this.isDouble] - 1, sum = this.of(coefficient(power));
    while (power-- > 0) sum = this.fma(sum, x, coefficient(power));
    return sum;
  }

  /** A constant that is the sum of some doubles, as three floats of this type. */
  parts([high, low, lowest = 0]: readonly number[]): [Inst, Inst, Inst] {
    if (this.isDouble) return [this.of(high), this.of(low), this.of(lowest)];
    const rest = high - Math.fround(high) + low;
    return [this.of(high), this.of(rest), this.of(rest - Math.fround(rest))];
  }

  /** The same as a pair. */
  pair(constant: readonly number[]): Pair {
    const [high, low] = this.parts(constant);
    return [high, low];
  }

  /** The exact sum, where `x` is zero or has no smaller an exponent than `y`. */
  orderedSum(x: Operand, y: Inst): Pair {
    const sum = this.add(x, y);
    return [sum, this.add(this.sub(x, sum), y)];
  }

  /** The exact sum. */
  sum(x: Inst, y: Inst): Pair {
    const sum = this.add(x, y), fromY = this.sub(sum, x);
    return [sum, this.add(this.sub(x, this.sub(sum, fromY)), this.sub(y, fromY))];
  }

  /** The sum of two pairs, of which the first is the larger or zero. */
  plus(x: Pair, y: Pair): Pair {
    const [high, low] = this.orderedSum(x[0], y[0]);
    return this.orderedSum(high, this.add(low, this.add(x[1], y[1])));
  }

  /** The product of two floats or pairs. */
  times(x: Inst | Pair, y: Inst | Pair): Pair {
    const [xHigh, xLow] = "op" in x ? [x] : x, [yHigh, yLow] = "op" in y ? [y] : y, high = this.mul(xHigh, yHigh);
    let low = this.fma(xHigh, yHigh, this.neg(high));
    if (yLow !== undefined) low = this.fma(xHigh, yLow, low);
    return [high, xLow === undefined ? low : this.fma(xLow, yHigh, low)];
  }
}

/** `n!`. */
export function factorial(n: number): number {
  return n < 2 ? 1 : n * factorial(n - 1);
}
