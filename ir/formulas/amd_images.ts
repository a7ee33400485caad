/** What AMD's samplers do and a host's do not, from what a host's can. */
import type { Builder } from "../builder.ts";
import { type ImageAccess, readImage } from "../graphics/images.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";

const { i32, f32 } = Type;

/** The size of one level of a sampled image along each axis, as floats. `level` is an i32. */
export function extentOf(b: Builder, image: number, level: Inst = b.i32(0)): Inst[] {
  return readImage(b, Op.imageSize, i32, { image, level }).slice(0, 3).map((size) => b.emit(Op.utof, f32, size));
}

/** Distances in texels as parts of the image. */
export function inImage(b: Builder, texels: readonly Inst[], extent: readonly Inst[]): Inst[] {
  return texels.map((distance, axis) => b.binary(Op.fdiv, distance, extent[axis]));
}

/** Coordinates moved by so many texels, which are floats. */
export function movedBy(b: Builder, at: readonly Inst[], texels: readonly Inst[], extent: readonly Inst[]): Inst[] {
  return inImage(b, texels, extent).map((step, axis) => b.binary(Op.fadd, at[axis], step));
}

/** The level that is nearest to a float, among those that an image has. */
export function nearestLevel(b: Builder, image: number, level: Inst): Inst {
  const levels = readImage(b, Op.imageSize, i32, { image, level: b.i32(0) })[3];
  return b.binary(Op.umin, b.emit(Op.ftou, i32, b.binary(Op.fadd, level, 0.5)), b.sub(levels, 1));
}

/** The texels of a gather, from the corner that is lowest in both axes. */
const corners = [[0, 1], [1, 1], [1, 0], [0, 0]];

/**
 * A gather from any level, as four samples at the centres of texels, where no filter changes anything.
 *
 * @param access With two coordinates, and a `level` that is an i32.
 * @param place Gives the access for a point, in case the coordinates are those on a cube's face.
 */
export function gatherAtLevel(
  b: Builder,
  type: Type,
  { channel = 0, offset, ...access }: ImageAccess,
  place: (at: Inst[]) => Partial<ImageAccess>,
): Inst[] {
  const extent = extentOf(b, access.image, access.level), level = b.emit(Op.utof, f32, access.level!);
  const lowest = access.at!.map((coordinate, axis) => {
    const texel = b.unary(Op.floor, b.emit(Op.fma, f32, coordinate, extent[axis], b.constant(f32, -0.5)));
    return offset === undefined ? texel : b.binary(Op.fadd, texel, b.emit(Op.stof, f32, offset[axis]));
  });
  return corners.map((corner) => {
    const at = inImage(b, lowest.map((texel, axis) => b.binary(Op.fadd, texel, corner[axis] + 0.5)), extent);
    return readImage(b, Op.sampleAt, type, { ...access, level, ...place(at) })[access.compare ? 0 : channel];
  });
}
