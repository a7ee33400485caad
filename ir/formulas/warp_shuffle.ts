/** Which lane NVIDIA's shuffle reads. */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { field } from "./fields.ts";

/**
 * The lane to read, and whether it is in range; if it is not, a lane reads itself.
 *
 * @param mode `up`, `down`, `bfly` or `idx`.
 * @param control A limit in the lowest five bits, and from bit 8 the bits of the lane number that stay.
 */
export function shuffleSource(
  b: Builder,
  mode: string,
  lane: Inst,
  operand: Inst,
  control: Inst,
): [Inst, inRange: Inst] {
  const by = b.and(operand, 31), fixed = field(b, control, 8, 5), up = mode === "up", down = mode === "down";
  const within = (place: Inst): Inst => b.or(b.and(lane, fixed), b.and(place, b.xor(fixed, 31)));
  const wanted = up ? b.sub(lane, by) : down ? b.add(lane, by) : mode === "bfly" ? b.xor(lane, by) : within(by);
  const limit = within(control), unlimited = !up && !down && limit === b.i32(31);
  const inRange = unlimited ? b.fn.true : up ? b.binary(Op.sle, limit, wanted) : b.binary(Op.sle, wanted, limit);
  return [b.select(inRange, wanted, lane), inRange];
}
