/**
 * Compilers for AMD round a square root correctly by trying the neighbours of an estimate:
 *
 *     s = sqrt(x)    down = fma(-(s - 1 ulp), s, x) <= 0    up = fma(-(s + 1 ulp), s, x) > 0
 *
 * That needs an estimate within one unit, which Vulkan does not promise, and for a normal `x` below 2^-80 the residuals
 * may be denormals.
 */
import type { Builder } from "../../ir/builder.ts";
import { Flush } from "../../ir/evaluate/float.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

const isRootOf = (root: Inst, x: Inst): boolean => (root.op === Op.sqrt || root.op === Op.fsqrt) && root.a === x;

const isSingle = (x: Inst, bits: number): boolean => x.isConstant && x.imm === bits;

/** Whether `x` is `v < 2 ** -96 ? v * 2 ** 32 : v`, whose residuals are never so small as to round to zero. */
function isRaised(x: Inst): boolean {
  if (x.op !== Op.select || x.a.op !== Op.flt || x.b.op !== Op.fmul || x.b.imm !== Flush.none) return false;
  return x.a.a === x.c && x.b.a === x.c && isSingle(x.a.b, 0x0f800000) && isSingle(x.b.b, 0x4f800000);
}

/** Whether a test asks if the exact root, operand `at` of its residual, should be one of its neighbours instead. */
function findsNothing(test: Inst, residual: Inst, at: number): boolean {
  const negated = residual.operand(1 - at), down = test.op === Op.fle;
  if ((residual.imm | test.imm) !== Flush.none || test.operand(down ? 0 : 1) !== residual) return false;
  if (!isRaised(residual.c) || negated.op !== Op.fneg || negated.a.op !== Op.bitcast) return false;
  const bits = negated.a.a;
  return bits.op === Op.add && isSingle(bits.b, down ? -1 : 1) && bits.a.op === Op.bitcast &&
    bits.a.a === residual.operand(at);
}

/**
 * Makes such estimates exact, which settles the tests of the usual sequence. If `scale`, it makes any others test the
 * residuals' signs where they are clear of the denormals.
 */
export function secureRoots(b: Builder, scale: boolean): void {
  const { fn } = b;
  if (fn.find(Op.sqrt).length === 0) return;
  for (const test of fn.find(Op.flt, Op.fle)) {
    const index = test.a.isZero ? 1 : 0, residual = test.operand(index);
    if (!test.operand(1 - index).isZero || residual.op !== Op.fma || residual.type !== Type.f32) continue;
    const x = residual.c, at = isRootOf(residual.a, x) ? 0 : 1, estimate = residual.operand(at);
    if (!isRootOf(estimate, x)) continue;
    if (estimate.op === Op.sqrt) fn.replace(estimate, b.before(estimate).unary(Op.fsqrt, x, estimate.imm & Flush.both));
    if (findsNothing(test, residual, at)) fn.replace(test, fn.false);
    if (test.block === null || !scale || (residual.imm | test.imm) !== Flush.none) continue;
    const factor = b.before(test).select(b.binary(Op.flt, x, 1), b.constant(x.type, 2 ** 32), 1);
    const root = b.binary(Op.fmul, residual.operand(at), factor), square = b.binary(Op.fmul, x, factor);
    const scaled = b.emit(Op.fma, x.type, residual.operand(1 - at), root, square);
    fn.replace(test, index === 0 ? b.binary(test.op, scaled, test.b) : b.binary(test.op, test.a, scaled));
  }
}
