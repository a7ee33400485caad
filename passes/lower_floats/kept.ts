/** The rest of the ops that keep denormals on any host, to nearest even. `ir/formulas/denormals.ts` has the method. */
import type { Builder } from "../../ir/builder.ts";
import { lift, lifted, liftedNormal, liftOf, lowered, normalBits, powerBits } from "../../ir/formulas/denormals.ts";
import { bitsOf, layoutOf, signOf, sizeOf } from "../../ir/formulas/float_format.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { sine } from "./turns.ts";

const isBelow = (b: Builder, x: Inst, exponent: number): Inst => b.ult(sizeOf(b, x), powerBits(b, x.type, exponent));
const isTiny = (b: Builder, x: Inst): Inst => b.ult(sizeOf(b, x), normalBits(b, x.type));

/** The bits of two factors' sizes, and of their product's sign. */
function factors(b: Builder, x: Inst, y: Inst): [smaller: Inst, larger: Inst, sign: Inst] {
  const sizeX = sizeOf(b, x), sizeY = sizeOf(b, y);
  return [b.binary(Op.umin, sizeX, sizeY), b.binary(Op.umax, sizeX, sizeY), b.xor(signOf(b, x), signOf(b, y))];
}

/** `x * y`, on a host whose `fma` is fused. */
export function keptProduct(b: Builder, x: Inst, y: Inst): Inst {
  const { type } = x, [smaller, larger, sign] = factors(b, x, y), base = liftedNormal(b, type);
  // If the larger factor is a denormal too, the product is zero whatever the host makes of it.
  const p = b.bitcast(lift(b, type, smaller), type), q = b.bitcast(larger, type), product = b.binary(Op.fmul, p, q);
  const denormal = b.sub(bitsOf(b, b.emit(Op.fma, type, p, q, base)), bitsOf(b, base));
  const normal = bitsOf(b, b.binary(Op.fmul, product, 2 ** -liftOf(type)));
  const size = b.select(b.binary(Op.flt, product, base), denormal, normal);
  const small = b.ult(smaller, powerBits(b, type, (1 - layoutOf(type).bias) / 2));
  return b.select(small, b.bitcast(b.or(size, sign), type), b.binary(Op.fmul, x, y));
}

/** `x * y + z`, on a host whose `fma` is fused. */
export function keptFused(b: Builder, x: Inst, y: Inst, z: Inst): Inst {
  const { type } = x, { bias, fractionBits } = layoutOf(type), margin = liftOf(type) + 2;
  const [smaller, larger, sign] = factors(b, x, y), normal = normalBits(b, type), base = liftedNormal(b, type);
  // Otherwise one term is so large that the result is no denormal, and a denormal in the other term can only break a tie
  // or meet an infinity. A lifted one does the same.
  const small = b.and(b.ult(smaller, powerBits(b, type, -margin)), isBelow(b, z, bias - margin));
  const operand = (size: Inst): Inst => b.select(b.or(small, b.ult(size, normal)), lift(b, type, size), size);
  const p = b.bitcast(operand(smaller), type), q = b.bitcast(b.or(b.binary(Op.umax, larger, normal), sign), type);
  const addendSize = operand(sizeOf(b, z)), addend = b.bitcast(b.or(addendSize, signOf(b, z)), type);
  const sum = b.emit(Op.fma, type, p, q, addend);
  // For a denormal, the sum is made again with an offset that puts it between one and two `base`, and so rounds at the
  // right place. Opposing the addend, the offset joins it exactly; against too large an addend the first sum was exact.
  const rounds = b.and(
    b.binary(Op.flt, b.bitcast(sizeOf(b, sum), type), base),
    b.binary(
      Op.ule,
      addendSize,
      powerBits(b, type, 2 - bias + liftOf(type) + fractionBits),
    ),
  );
  const opposing = b.select(b.eq(signOf(b, sum), signOf(b, z)), bitsOf(b, b.binary(Op.fmul, base, 2)), bitsOf(b, base));
  const offset = b.bitcast(b.or(b.select(rounds, opposing, 0), signOf(b, z)), type);
  const rounded = b.binary(Op.fadd, b.emit(Op.fma, type, p, q, b.binary(Op.fsub, addend, offset)), offset);
  return b.select(small, lowered(b, rounded, sum), sum);
}

/** `floor` or `ceil`, which take a denormal where they take a small normal number. */
export function keptRounding(b: Builder, op: OpInfo, x: Inst): Inst {
  const bits = bitsOf(b, x), normal = normalBits(b, x.type);
  const denormal = b.ult(b.sub(sizeOf(b, x), 1), b.sub(normal, 1));
  return b.unary(op, b.bitcast(b.select(denormal, b.or(bits, normal), bits), x.type));
}

/** An f32 as an f64, or the reverse. The denormals of an f32 count units of `2 ** -149`. */
export function keptConversion(b: Builder, type: Type, x: Inst): Inst {
  const plain = b.emit(Op.fconvert, type, x);
  if (type === Type.f64) {
    const size = b.binary(Op.fmul, b.emit(Op.stof, type, sizeOf(b, x)), 2 ** -149);
    return b.select(isTiny(b, x), b.bitcast(b.or(bitsOf(b, size), b.pack(b.i32(0), signOf(b, x))), type), plain);
  }
  const units = b.low(bitsOf(b, b.binary(Op.fadd, b.bitcast(sizeOf(b, x), x.type), 2 ** (52 - 149))));
  return b.select(isBelow(b, x, -126), b.bitcast(b.or(units, b.high(signOf(b, x))), type), plain);
}

/** `rcp`, whose result is a denormal for the largest numbers. */
export function keptReciprocal(b: Builder, x: Inst): Inst {
  const { type } = x, tiny = isTiny(b, x), ordinary = isBelow(b, x, layoutOf(type).bias - 2), step = 2 ** liftOf(type);
  const result = b.unary(Op.rcp, b.select(tiny, lifted(b, x), b.select(ordinary, x, b.binary(Op.fmul, x, 1 / step))));
  return b.select(tiny, b.binary(Op.fmul, result, step), b.select(ordinary, result, lowered(b, result)));
}

/** `sqrt`, `rsqrt` or `log2`, whose results are never denormals. */
export function keptRootOrLogarithm(b: Builder, op: OpInfo, x: Inst): Inst {
  const tiny = isTiny(b, x), power = liftOf(x.type), result = b.unary(op, b.select(tiny, lifted(b, x), x));
  const corrected = op === Op.log2
    ? b.binary(Op.fsub, result, power)
    : b.binary(Op.fmul, result, 2 ** (op === Op.sqrt ? -power / 2 : power / 2));
  return b.select(tiny, corrected, result);
}

/** `exp2` of an f32. */
export function keptExponential(b: Builder, x: Inst): Inst {
  const small = b.binary(Op.flt, x, 2 - layoutOf(x.type).bias);
  const power = b.unary(Op.exp2, b.select(small, b.binary(Op.fadd, x, liftOf(x.type)), x));
  return b.select(small, lowered(b, power), power);
}

/** `sin` of an f32. */
export function keptSine(b: Builder, x: Inst): Inst {
  const angle = b.binary(Op.fmul, b.bitcast(lift(b, x.type, sizeOf(b, x)), x.type), 2 * Math.PI);
  return b.select(isTiny(b, x), lowered(b, angle, x), sine(b, x));
}
