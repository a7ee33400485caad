/** What the four threads of a quad do together. */
import { field } from "../../../ir/formulas/fields.ts";
import { derivative } from "../../../ir/graphics/ports.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction } from "../../../isa/sass/instruction.ts";
import type { Machine } from "../machine.ts";
import { sum } from "../shared/float.ts";

/** The `codes` with which the difference from a neighbour is a derivative, along x and along y. */
const differences = [0b10_01_10_01, 0b10_10_01_01];

const bitsOf = (x: Inst): Inst => x.op === Op.bitcast ? x.a : x;

/**
 * `FSWZADD`.
 *
 * @param codes Two bits for each lane of a quad, the first lane's lowest: `a + b`, `a - b`, `b - a` or `zero + b`.
 */
export function swizzledSum(m: Machine, i: Instruction, codes: number, zero: number): void {
  const { b } = m, x = m.float(i.a), y = m.float(i.b), swap = bitsOf(x);
  if (swap.op === Op.quadSwap && bitsOf(swap.a) === bitsOf(y) && codes === differences[swap.imm] && i.has("RN")) {
    // It stands where the swap does, in case the quad has parted since.
    const { block, origin } = b, at = b.position;
    const result = derivative(b.before(swap), b.bitcast(swap.a, y.type), swap.imm, false);
    (at === null ? b.atEnd(block) : b.before(at)).origin = origin;
    return m.write(i.d, result);
  }
  const how = field(b, b.lshr(b.i32(codes), b.shl(b.and(m.fact(Op.laneId), 3), 1)), 0, 2);
  const left = b.select(b.eq(how, 3), zero, b.select(b.eq(how, 2), b.unary(Op.fneg, x), x));
  m.write(i.d, sum(b, i, left, b.select(b.eq(how, 1), b.unary(Op.fneg, y), y)));
}
