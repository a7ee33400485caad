/** AMD's samplers take a cube's coordinates already projected on a face. A host's take the direction. */
import type { Builder } from "../builder.ts";
import type { ImageAccess } from "../graphics/images.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";

const { i32, f32 } = Type;

/** The vector that goes `s` and `t` along a face, and `out` from the centre toward it. */
function onFace(b: Builder, face: Inst, s: Inst, t: Inst, out: Inst): Inst[] {
  const negative = b.ne(b.and(face, 1), 0), isX = b.ult(face, 2), isY = b.eq(b.lshr(face, 1), 1);
  const negated = (x: Inst): Inst => b.unary(Op.fneg, x), signed = (x: Inst): Inst => b.select(negative, negated(x), x);
  const major = signed(out), across = signed(s);
  return [
    b.select(isX, major, b.select(isY, s, across)),
    b.select(isY, major, negated(t)),
    b.select(isX, negated(across), b.select(isY, signed(t), major)),
  ];
}

/**
 * The direction, layer and gradients for an access to a cube. Drop the layer if the image is no array.
 *
 * @param at `s` and `t`, which run from 1 to 2, and the float `8 * layer + face`.
 * @param gradients Those of `s` and `t` along x, and along y.
 */
export function unprojectCube(
  b: Builder,
  [s, t, slice]: readonly Inst[],
  gradients?: readonly [readonly Inst[], readonly Inst[]],
): Pick<ImageAccess, "at" | "layer" | "dx" | "dy"> {
  const index = b.emit(Op.ftou, i32, b.unary(Op.rint, slice)), face = b.and(index, 7);
  const doubled = (x: Inst): Inst => b.binary(Op.fadd, x, x);
  const centred = (x: Inst): Inst => doubled(b.binary(Op.fsub, x, 1.5));
  const [dx, dy] = (gradients ?? []).map(([u, v]) => onFace(b, face, doubled(u), doubled(v), b.constant(f32, 0)));
  const at = onFace(b, face, centred(s), centred(t), b.constant(f32, 1));
  return { at, layer: b.emit(Op.utof, f32, b.lshr(index, 3)), dx, dy };
}
